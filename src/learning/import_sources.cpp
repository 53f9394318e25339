#include "learning/import_sources.hpp"

#include "clients/client.hpp"
#include "git/checkout.hpp"
#include "util/environment.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

void add_all(Importables& found, std::vector<Memory> memories, Importable origin) {
  for (auto& memory : memories) {
    origin.memory = std::move(memory);
    found.items.push_back(origin);
  }
}

void add_client_file(Importables& found, const store::Project& project, const clients::MemoryFile& kept) {
  const auto text = util::read_text(kept.file, store::k_page_limit);
  if (!text) {
    found.faults.push_back(
        util::replace_all(text.error().message, kept.file.string(), util::abbreviate_home(kept.file)));
    return;
  }
  const std::string name = kept.file.filename().string();
  const bool is_in_project = util::is_within(kept.file, project.root);
  add_all(found, kept.is_list ? read_facts(*text, kept.section) : read_note(name, *text),
          {.owner = std::string(kept.owner),
           .file = is_in_project ? project.display(kept.file) : fmt::format("{} memory/{}", kept.owner, name),
           .is_in_project = is_in_project});
}

void add_mimori_page(Importables& found, const store::Project& project, const store::PageFile& page) {
  const auto text = store::read_page(project, page.path, page.kind);
  if (!text) {
    found.faults.push_back(text.error().message);
    return;
  }
  const Importable origin{.owner = "mimori", .file = page.path, .is_in_project = true};
  if (page.kind == store::Kind::decision) {
    add_all(found, read_decisions(*text), origin);
  } else if (page.kind == store::Kind::memory) {
    add_all(found, read_facts(*text, ""), origin);
  } else {
    add_all(found, read_note(util::file_name_of(page.path), *text), origin);
  }
}

fs::path main_root_of(const store::Project& project) {
  const auto checkout = git::find_checkout(project.root);
  return checkout ? checkout->main_root().value_or(checkout->root) : project.root;
}

}  // namespace

Importables find_importables(const Workspace& workspace, const store::Listing& listing) {
  const store::Project& project = workspace.project();
  auto [files, notes] = clients::find_memories(project.root, main_root_of(project));
  Importables found{.notes = std::move(notes)};
  for (const auto& file : files) add_client_file(found, project, file);
  for (const auto& page : listing.pages) {
    if (util::is_under(page.path, ".mimori") && !page.expired && !store::is_intent(page.kind))
      add_mimori_page(found, project, page);
  }
  for (const auto& cause : listing.skipped) {
    if (cause.starts_with(".mimori")) found.faults.push_back(cause);
  }
  return found;
}

void add_atl_queue(Importables& found, std::string bytes, const std::string& name) {
  const auto text = util::as_text(std::move(bytes), name);
  auto queue = text.and_then(read_atl_queue);
  if (!queue) {
    found.faults.push_back(text ? fmt::format("{}: {}", name, queue.error().message) : text.error().message);
    return;
  }
  add_all(found, std::move(queue->learnings), {.owner = "atl", .file = "atl queue"});
  for (const auto& fault : queue->faults) found.faults.push_back(fmt::format("{}: {}", name, fault));
  if (queue->others > 0)
    found.notes.push_back(fmt::format("left out {} of atl's channels other than learning",
                                      util::counted(queue->others, "item")));
}

}  // namespace bellek::learning
