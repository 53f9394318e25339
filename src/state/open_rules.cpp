#include "state/open_rules.hpp"

#include "util/clock.hpp"

namespace bellek::state {

Result<std::vector<OpenRules::Entry>> OpenRules::of(const Context& context) {
  std::vector<Entry> entries;
  for (const auto& row : TRY(m_database.run(
           "SELECT key, version FROM open_rules WHERE session = ? AND agent = ? ORDER BY at DESC, key",
           {context.session, context.agent}))) {
    entries.push_back({row.text(0), static_cast<std::uint64_t>(row.integer(1))});
  }
  return entries;
}

Result<> OpenRules::set(const Context& context, const Entry& entry) {
  return m_database.execute(
      "INSERT INTO open_rules VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET version = ?4",
      {context.session, context.agent, entry.key, static_cast<std::int64_t>(entry.version), util::now()});
}

Result<> OpenRules::forget(const Context& context) {
  return m_database.execute("DELETE FROM open_rules WHERE session = ? AND agent = ?",
                            {context.session, context.agent});
}

}  // namespace bellek::state
