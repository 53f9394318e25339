#pragma once

#include "learning/import_formats.hpp"
#include "workspace/workspace.hpp"

namespace bellek::learning {

// A memory, and where it was found.
struct Importable {
  Memory memory;
  std::string owner;  // the tool that kept it
  std::string file;   // as a page may cite it: it holds no path of this machine
  bool is_in_project = false;

  std::string source() const { return file + memory.place; }
};

struct Importables {
  std::vector<Importable> items;
  std::vector<std::string> faults;  // what could not be read, each with its cause
  std::vector<std::string> notes;   // what was left out on purpose
};

// From the clients' own memory and from `.mimori/`. A file that cannot be read stops no other.
Importables find_importables(const Workspace& workspace, const store::Listing& listing);

// Adds the bytes that `atl learnings peek --json` printed. `name` is for messages.
void add_atl_queue(Importables& found, std::string bytes, const std::string& name);

}  // namespace bellek::learning
