#include "state/ids.hpp"

#include "util/text.hpp"

namespace bellek::state {

Result<std::string> resolve_id(util::Database& database, std::string_view table, std::string_view noun,
                               std::string_view prefix) {
  const std::string start = util::ascii_lower(util::trim(prefix));
  const auto rows = TRY(database.run(
      fmt::format("SELECT id FROM {} WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 2", table), {start}));
  if (rows.empty() || start.empty())
    return fail(Fault::missing, "no {} has the id '{}'", noun, util::shorten(prefix, 40));
  if (rows.size() > 1)
    return fail(Fault::invalid, "'{}' is ambiguous: it starts both {} and {}", prefix, rows[0].text(0),
                rows[1].text(0));
  return rows.front().text(0);
}

}  // namespace bellek::state
