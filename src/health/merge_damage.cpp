#include <set>

#include <algorithm>

#include <unordered_set>

#include "health/recovery.hpp"
#include "learning/store_writer.hpp"
#include "store/entries.hpp"
#include "util/diff.hpp"
#include "util/text.hpp"

namespace bellek::health {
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

// Only an entry with an id can be known for a copy; a person may write the same words twice.
std::string without_repeats(const store::PageFile& file, std::string_view text) {
  std::unordered_set<std::string_view> seen;
  std::string kept;
  size_t from = 0;
  for (const auto& entry : store::parse_entries(file.path, text, file.kind)) {
    const auto whole = entry.in(text);
    if (!store::holds_entry(whole, entry.marks.id) || seen.insert(whole).second) continue;
    kept += text.substr(from, entry.begin - from);
    from = std::min(text.find_first_not_of('\n', entry.end), text.size());
  }
  return kept.append(text.substr(from));
}

// It spares parsing years of journal.
bool repeats_an_end(std::string_view text) {
  std::unordered_set<std::string_view> ends;
  return std::ranges::any_of(util::lines(text), [&](std::string_view line) {
    return util::contains(line, store::k_entry_end) && !ends.insert(line).second;
  });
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
  const learning::StoreWriter writer = TRY(learning::StoreWriter::open(workspace));
  learning::StoreChange change;
  TRY(change.write(workspace.project(), conflict.path, conflict.marked, *conflict.joined));
  TRY(writer.commit(change));
  return {};
}

bool has_revived(const store::PageFile& file, std::string_view text) {
  return store::without_revived(file.path, text, file.kind) != text;
}

std::vector<store::PageFile> files_with_repeats(const store::Project& project,
                                                const store::Listing& listing) {
  std::vector<store::PageFile> files;
  std::ranges::copy_if(listing.pages, std::back_inserter(files), [&](const store::PageFile& file) {
    if (!store::has_entries(file.kind) || !project.is_in_store(file.path)) return false;
    const std::string text = store::read_page(project, file.path, file.kind).value_or("");
    return (repeats_an_end(text) && without_repeats(file, text) != text) || has_revived(file, text);
  });
  return files;
}

Result<> drop_repeats(const Workspace& workspace, const store::PageFile& file) {
  const learning::StoreWriter writer = TRY(learning::StoreWriter::open(workspace));
  learning::StoreChange change;
  const std::string text = TRY(store::read_page(workspace.project(), file.path, file.kind));
  TRY(change.write(workspace.project(), file.path, text,
                   without_repeats(file, store::without_revived(file.path, text, file.kind))));
  TRY(writer.commit(change));
  return {};
}

}  // namespace bellek::health
