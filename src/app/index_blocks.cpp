#include "app/index_blocks.hpp"

#include "clients/client.hpp"
#include "store/wiki_index.hpp"
#include "util/atomic_file.hpp"

namespace bellek::app {

std::vector<BlockChange> outdated_blocks(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  const auto block = store::wiki_index(project, store::list_pages(project, workspace.config()));
  std::vector<BlockChange> changes;
  for (const auto& file : clients::instruction_files(project.root)) {
    const Result<std::string> before = util::exists(file) ? util::read_file(file) : "";
    auto after = before.and_then([&](const std::string& text) { return store::splice_block(text, block); });
    if (!after)
      after.error().message =
          fmt::format("{} was left as it is: {}", project.display(file), after.error().message);
    if (!after || *after != *before) changes.push_back({file, std::move(after)});
  }
  return changes;
}

Result<> write_block(const BlockChange& change) {
  return change.contents.and_then(
      [&](const std::string& text) { return util::write_file(change.file, text); });
}

}  // namespace bellek::app
