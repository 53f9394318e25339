#include "app/retrieval/staleness.hpp"

#include <algorithm>

#include "code/language.hpp"
#include "code/symbol_tokens.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

std::optional<std::string> read_symbol(std::string_view path, std::string_view source,
                                       std::string_view symbol) {
  if (const auto* language = code::language_of(path)) return code::symbol_tokens(*language, source, symbol);
  // In a language that has no parser, the whole file stands for any name that it holds.
  return util::contains(source, symbol.substr(symbol.rfind('.') + 1)) ? std::optional(std::string(source))
                                                                      : std::nullopt;
}

}  // namespace

learning::ConditionChecker condition_checker(const store::Project& project) {
  return {project.root, read_symbol};
}

std::vector<StalePage> stale_pages(const Workspace& workspace, const recall::Index& index) {
  auto conditions = condition_checker(workspace.project());
  std::vector<StalePage> stale;
  for (const auto& [snapshot, is_current, has_vectors] : index.parts()) {
    for (std::uint32_t id = 0; id < snapshot.pages.size(); ++id) {
      const recall::PageRecord& page = snapshot.pages[id];
      if (!is_current[id] || page.expired || !store::is_truth(page.kind)) continue;
      for (const auto& expiry : store::parse_expiries(snapshot.strings[page.expiries])) {
        std::string reason = conditions.staleness(expiry);
        const bool is_listed = !stale.empty() && stale.back().path == snapshot.paths[id] &&
                               stale.back().line == expiry.first_line;
        if (!reason.empty() && !is_listed)
          stale.push_back({std::string(snapshot.paths[id]), expiry.first_line, std::move(reason)});
      }
    }
  }
  std::ranges::stable_sort(stale, {}, &StalePage::path);
  return stale;
}

std::vector<StalePage> stale_pages(const Workspace& workspace) {
  return stale_pages(workspace, recall::Index::open(workspace.corpus()));
}

}  // namespace bellek::app
