#pragma once

#include <optional>
#include <string>

#include "util/database.hpp"

namespace bellek::state {

// The unusual errors that conversations have met, and whether they got past them. An error and a command are
// kept only as hashes.
class MetErrors {
 public:
  explicit MetErrors(util::Database database) : m_database(std::move(database)) {}

  // An error that returns after its command has passed counts as not passed again.
  Result<> note_met(std::string_view session, std::uint64_t error, std::uint64_t command);
  // Whether the conversation has met an error with this command, and has not got past it.
  Result<bool> is_stuck(std::string_view session, std::uint64_t command);
  Result<> note_passed(std::string_view session, std::uint64_t command);

  struct Passing {
    std::string session;
    std::int64_t at;
  };
  // The latest time that a conversation other than `session` got past the error.
  Result<std::optional<Passing>> latest_passing(std::uint64_t error, std::string_view session);

 private:
  util::Database m_database;
};

}  // namespace bellek::state
