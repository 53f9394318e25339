#include "recall/asks.hpp"

#include "commands/table.hpp"
#include "recall/searcher.hpp"
#include "util/text.hpp"

namespace bellek::commands {
namespace {

Result<Output> list_missing_asks(const Workspace& workspace, const Call& call) {
  const auto missing = recall::pages_missing_asks(workspace);
  const size_t listed = std::min(missing.size(), call.number("--limit", missing.size()));
  Output out{.data = Json::array()};
  for (const auto& [path, has_changed] : std::span(missing).first(listed)) {
    out.data.push_back({{"path", path}, {"reason", has_changed ? "changed" : "none"}});
    out.line("{}{}", path, has_changed ? "  (changed much since its asks were written)" : "");
  }
  if (missing.empty()) out.line("No page needs asks.");
  if (listed < missing.size()) out.line("and {} more", missing.size() - listed);
  return out;
}

Result<Output> add_piped_asks(const Workspace& workspace, const Call& /*call*/) {
  const std::string input = util::with_plain_line_ends(TRY(piped_text()));
  if (util::trim(input).empty()) {
    return fail(Fault::misuse,
                R"(asks add needs a line for each page on standard input: {{"path", "summary", "asks"}})");
  }
  const auto [paths, refusals] = TRY(recall::add_asks(workspace, input));
  Output out{.data = {{"added", paths}, {"refused", refusals}}};
  out.line("Stored the asks of {}.", util::counted(paths.size(), "page"));
  for (const std::string& refusal : refusals) out.add_finding(refusal);
  if (!refusals.empty()) out.warn("those lines were not stored; mend them, and send only them again");
  // If the indexer cannot start now, the next prompt starts it.
  if (!paths.empty()) std::ignore = recall::Searcher(workspace, 0).catch_up_in_background();
  return out;
}

}  // namespace

Operations asks_operations() {
  return {{.name = "asks", .help = "Questions that each page answers, which help to find it"},
          {.name = "asks missing",
           .help = "List the pages that have no asks, or have changed much since",
           .parameters = {number("--limit", "How many; all by default")},
           .run = in_project(list_missing_asks),
           .who = Who::anyone_unasked},
          {.name = "asks add",
           .help = "Store asks from standard input, leaving the pages untouched",
           .run = in_project(add_piped_asks),
           .footer = "Each line is one page:\n"
                     R"(  {"path": "docs/backups.md", "summary": "…", "asks": ["how do I restore?", "…"]})"}};
}

}  // namespace bellek::commands
