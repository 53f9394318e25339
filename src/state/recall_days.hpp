#pragma once

#include <map>
#include <string>

#include "util/database.hpp"

namespace bellek::state {

struct DayCounts {
  std::int64_t prompts = 0;
  std::int64_t recalled = 0;  // of those, the ones that got a passage or a rule
  std::int64_t opened = 0;    // offered pages that were then read
};

// What recall did on each day, by the local clock.
class RecallDays {
 public:
  explicit RecallDays(util::Database database) : m_database(std::move(database)) {}

  Result<> add_to_today(const DayCounts& counts);
  // By date, as 2027-01-02.
  Result<std::map<std::string, DayCounts>> all();

 private:
  util::Database m_database;
};

}  // namespace bellek::state
