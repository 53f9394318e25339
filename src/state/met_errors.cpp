#include "state/met_errors.hpp"

#include "util/clock.hpp"

namespace bellek::state {

Result<> MetErrors::note_met(std::string_view session, std::uint64_t error, std::uint64_t command) {
  return m_database.execute(
      "REPLACE INTO met_errors SELECT ?1, ?2, ?3, 0, ?4 WHERE ?1 NOT IN forgotten",
      {session, static_cast<std::int64_t>(command), static_cast<std::int64_t>(error), util::now()});
}

Result<bool> MetErrors::is_stuck(std::string_view session, std::uint64_t command) {
  const auto rows =
      TRY(m_database.run("SELECT 1 FROM met_errors WHERE session = ? AND command = ? AND NOT passed LIMIT 1",
                         {session, static_cast<std::int64_t>(command)}));
  return !rows.empty();
}

Result<> MetErrors::note_passed(std::string_view session, std::uint64_t command) {
  return m_database.execute(
      "UPDATE met_errors SET passed = 1, at = ? WHERE session = ? AND command = ? AND NOT passed",
      {util::now(), session, static_cast<std::int64_t>(command)});
}

auto MetErrors::latest_passing(std::uint64_t error, std::string_view session)
    -> Result<std::optional<Passing>> {
  const auto rows =
      TRY(m_database.run("SELECT session, at FROM met_errors WHERE error = ? AND passed AND session != ? "
                         "ORDER BY at DESC LIMIT 1",
                         {static_cast<std::int64_t>(error), session}));
  if (rows.empty()) return std::nullopt;
  return Passing{rows.front().text(0), rows.front().integer(1)};
}

}  // namespace bellek::state
