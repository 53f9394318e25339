#pragma once

#include <optional>
#include <string>
#include <vector>

#include "util/files.hpp"

// What the clients, and the tools around them, remember of a project by themselves.
namespace bellek::clients {

struct MemoryFile {
  std::string_view owner;  // the client's title
  fs::path file;
  bool is_list = false;      // many short facts and links to notes, rather than one note
  std::string_view section;  // if not empty, only the facts under this heading are memories
};

struct Memories {
  std::vector<MemoryFile> files;
  std::vector<std::string> notes;  // why a place was not read

  // Adds the Markdown files in a client's folder of memories. MEMORY.md and `list_name` are lists.
  void add_folder(std::string_view owner, const fs::path& folder, std::string_view list_name,
                  const fs::path& project_root);
};

// `main_root` is the repository's first working tree, whose memory all the others share.
// A project's own settings and links lead to nothing outside it.
Memories find_memories(const fs::path& project_root, const fs::path& main_root);

// The settings file that has atl recall pages for each prompt, if one does.
std::optional<fs::path> find_atl_recall_hook(const fs::path& project_root);
// Whether atl's recall also covers this page, whose path is relative to the project.
bool atl_recalls(std::string_view page);

}  // namespace bellek::clients
