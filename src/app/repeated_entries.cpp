#include "app/repeated_entries.hpp"

#include <unordered_set>

#include "app/store_writer.hpp"
#include "store/history.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

// Only an entry with an id can be known for a copy; a person may write the same words twice.
std::string without_repeats(const store::PageFile& file, std::string_view text) {
  std::unordered_set<std::string_view> seen;
  std::string kept;
  size_t from = 0;
  for (const auto& entry : store::entries_of(store::parse_page(file.path, text, file.kind), text)) {
    const auto whole = text.substr(entry.begin, entry.end - entry.begin);
    if (!store::holds_entry(whole, entry.marks.id) || seen.insert(whole).second) continue;
    kept += text.substr(from, entry.begin - from);
    from = std::min(text.find_first_not_of('\n', entry.end), text.size());
  }
  return kept.append(text.substr(from));
}

}  // namespace

std::vector<store::PageFile> files_with_repeats(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  auto files = workspace.list_pages().pages;
  std::erase_if(files, [&](const store::PageFile& file) {
    if (!store::is_history(file.kind) || !file.path.starts_with(project.store_name + "/")) return true;
    const std::string text = store::read_page(project, file.path, file.kind).value_or("");
    return without_repeats(file, text) == text;
  });
  return files;
}

Result<> drop_repeats(const Workspace& workspace, const store::PageFile& file) {
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  StoreChange change;
  change.write(workspace.project(), file.path,
               without_repeats(file, TRY(store::read_page(workspace.project(), file.path, file.kind))));
  TRY(writer.commit(change));
  return {};
}

}  // namespace bellek::app
