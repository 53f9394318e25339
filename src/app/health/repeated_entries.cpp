#include "app/health/repeated_entries.hpp"

#include <unordered_set>

#include "app/review/store_writer.hpp"
#include "store/history.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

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

bool has_revived(const store::PageFile& file, std::string_view text) {
  return store::without_revived(file.path, text, file.kind) != text;
}

std::vector<store::PageFile> files_with_repeats(const store::Project& project,
                                                const store::Listing& listing) {
  std::vector<store::PageFile> files;
  std::ranges::copy_if(listing.pages, std::back_inserter(files), [&](const store::PageFile& file) {
    if (!store::is_history(file.kind) || !project.is_in_store(file.path)) return false;
    const std::string text = store::read_page(project, file.path, file.kind).value_or("");
    return (repeats_an_end(text) && without_repeats(file, text) != text) || has_revived(file, text);
  });
  return files;
}

Result<> drop_repeats(const Workspace& workspace, const store::PageFile& file) {
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  StoreChange change;
  const std::string text = TRY(store::read_page(workspace.project(), file.path, file.kind));
  TRY(change.write(workspace.project(), file.path, text,
                   without_repeats(file, store::without_revived(file.path, text, file.kind))));
  TRY(writer.commit(change));
  return {};
}

}  // namespace bellek::app
