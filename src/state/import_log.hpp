#pragma once

#include <set>
#include <string>

#include "util/database.hpp"

namespace bellek::state {

// What `import` has brought in, by a hash of its words. It outlives the candidate or the learning, so
// that neither returns once it is decided.
class ImportLog {
 public:
  explicit ImportLog(util::Database database) : m_database(std::move(database)) {}

  // False if it was there already.
  Result<bool> add(std::string_view key);
  Result<std::set<std::string>> keys();

 private:
  util::Database m_database;
};

}  // namespace bellek::state
