#include "app/caveats.hpp"

#include <algorithm>

#include "app/symbols.hpp"
#include "git/local_facts.hpp"
#include "state/review_log.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

std::optional<std::string> read_symbol(std::string_view path, std::string_view source,
                                       std::string_view symbol) {
  if (has_symbols(path)) return symbol_tokens(path, source, symbol);
  // In a language that has no parser, the whole file stands for any name that it holds.
  return util::contains(source, symbol.substr(symbol.rfind('.') + 1)) ? std::optional(std::string(source))
                                                                      : std::nullopt;
}

}  // namespace

learning::ConditionChecker condition_checker(const store::Project& project) {
  return {project.root, read_symbol};
}

std::uint64_t content_hash(const fs::path& page) {
  return util::hash(util::read_file(page).value_or(""));
}

Caveats::Caveats(const Workspace& workspace, const recall::Index& index, util::Database* database)
    : m_workspace(workspace),
      m_database(database),
      m_outcomes(index),
      m_conditions(condition_checker(workspace.project())) {}

std::string Caveats::staleness(const recall::Passage& passage) {
  for (const auto& expiry : passage.expiries) {
    if (std::string reason = m_conditions.staleness(expiry); !reason.empty()) return util::printable(reason);
  }
  return {};
}

bool Caveats::is_unreviewed(const recall::Passage& passage) const {
  return m_database != nullptr && app::is_unreviewed(m_workspace.project(), *m_database, passage.path);
}

bool is_unreviewed(const store::Project& project, util::Database& database, const std::string& path) {
  const fs::path page = project.root / path;
  state::ReviewLog log(database);
  const auto hash_before = log.direct_edit(page).value_or(std::nullopt);
  if (!hash_before || *hash_before == content_hash(page)) return false;
  if (!git::seems_committed(page)) return true;
  std::ignore = database.transaction(Sync::no, [&] { return log.forget_direct_edit(page); });
  return false;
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

}  // namespace bellek::app
