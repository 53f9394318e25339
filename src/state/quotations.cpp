#include "state/quotations.hpp"

#include "util/text.hpp"

namespace bellek::state {
namespace {

Result<> rewrite_column(util::Database& database, const char* table, const char* column,
                        const Rewrite& rewrite) {
  for (const auto& row : TRY(database.run(fmt::format("SELECT DISTINCT {} FROM {}", column, table)))) {
    const std::string before = row.text(0);
    if (const std::string after = rewrite(before); after != before)
      TRY(database.execute(fmt::format("UPDATE {0} SET {1} = ? WHERE {1} = ?", table, column),
                           {after, before}));
  }
  return {};
}

}  // namespace

Result<> rewrite_answers(util::Database& database, const Rewrite& rewrite) {
  return rewrite_column(database, "turns", "outcome", rewrite);
}

Result<> rewrite_goals_and_steps(util::Database& database, const Rewrite& rewrite) {
  for (const char* column : {"text", "reason"}) TRY(rewrite_column(database, "goals", column, rewrite));
  return rewrite_column(database, "plans", "steps", [&](std::string_view steps) {
    std::string rewritten;
    for (const auto line : util::lines(steps)) {
      const size_t text_start = line.find('\t') + 1;  // after the step's status and id
      rewritten.append(line.substr(0, text_start)).append(rewrite(line.substr(text_start))) += '\n';
    }
    return rewritten;
  });
}

}  // namespace bellek::state
