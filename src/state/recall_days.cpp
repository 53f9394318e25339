#include "state/recall_days.hpp"

#include "util/clock.hpp"

namespace bellek::state {

Result<> RecallDays::add_to_today(const DayCounts& counts) {
  return m_database.execute(
      "INSERT INTO recall_days VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET prompts = prompts + ?2, "
      "recalled = recalled + ?3, opened = opened + ?4",
      {util::today(), counts.prompts, counts.recalled, counts.opened});
}

Result<std::map<std::string, DayCounts>> RecallDays::all() {
  std::map<std::string, DayCounts> days;
  for (const auto& row : TRY(m_database.run("SELECT day, prompts, recalled, opened FROM recall_days")))
    days[row.text(0)] = {row.integer(1), row.integer(2), row.integer(3)};
  return days;
}

}  // namespace bellek::state
