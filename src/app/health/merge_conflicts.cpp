#include "app/health/merge_conflicts.hpp"

#include <set>

#include "app/review/store_writer.hpp"
#include "util/conflict.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

std::set<std::string_view> statements_in(std::string_view text) {
  std::set<std::string_view> lines;
  for (const auto line : util::lines(text)) {
    if (!util::trim(line).empty() && !util::is_conflict_marker(line)) lines.insert(line);
  }
  return lines;
}

// From the three versions in git's index. merge=union would do it unasked, but would also bring back a line
// that one branch had retired.
std::optional<std::string> both_additions(const Workspace& workspace, const store::PageFile& page,
                                          std::string_view marked) {
  const git::Repository repository = workspace.repository();
  const fs::path path = (workspace.project().root / page.path).lexically_relative(repository.root());
  const auto version = [&](const char* stage) {
    return repository.file_at(stage, path.string()).and_then([&](std::string bytes) {
      return util::as_text(std::move(bytes), path);
    });
  };
  const std::string base = version(":1").value_or("");
  const auto ours = version(":2");
  const auto theirs = version(":3");
  if (!ours || !theirs || !ours->starts_with(base) || !theirs->starts_with(base)) return std::nullopt;
  std::string joined =
      *ours + (base.empty() || !ours->ends_with('\n') ? "\n" : "") + theirs->substr(base.size());
  // The person may have begun to resolve it.
  if (statements_in(joined) != statements_in(marked)) return std::nullopt;
  return joined;
}

}  // namespace

std::vector<Conflict> conflicts(const Workspace& workspace, const store::Listing& listing) {
  const store::Project& project = workspace.project();
  std::vector<Conflict> found;
  for (const auto& page : listing.pages) {
    if (!project.is_in_store(page.path)) continue;
    const std::string text = store::read_page(project, page.path, page.kind).value_or("");
    if (util::conflict_line(text) == 0) continue;
    const bool is_list = page.kind == store::Kind::memory || page.kind == store::Kind::rule;
    found.push_back({page.path, text, is_list ? both_additions(workspace, page, text) : std::nullopt});
  }
  return found;
}

Result<> join_additions(const Workspace& workspace, const Conflict& conflict) {
  if (!conflict.joined)
    return fail(Fault::invalid, "{} has a conflict that only a person can settle", conflict.path);
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  StoreChange change;
  TRY(change.write(workspace.project(), conflict.path, conflict.marked, *conflict.joined));
  TRY(writer.commit(change));
  return {};
}

}  // namespace bellek::app
