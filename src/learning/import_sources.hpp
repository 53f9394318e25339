#pragma once

#include "learning/candidate.hpp"
#include "workspace/workspace.hpp"

// Reads what other tools remembered. Texts have LF line ends, and are redacted when they are stored.
namespace bellek::learning {

struct Memory {
  enum class Form : std::uint8_t {
    fact,  // a sentence or two
    page,
    decision,
  };

  Form form;
  std::string text;
  std::string place;  // follows the file's name in its source: a line, and perhaps a date
  std::string summary;
  std::string category;  // of a page, as its tool named it

  bool is_personal() const { return category == "user"; }
  // The same for the same words, wherever they move and however they are wrapped.
  std::string key() const;
};

// A file that is one note; none if it is blank.
std::vector<Memory> read_note(std::string_view file_name, std::string_view text);

// Each item or paragraph, led by its heading, but for those that only point to a note beside the file.
// If `section` is not empty, only those under that heading.
std::vector<Memory> read_facts(std::string_view text, std::string_view section);

// Each entry under its `## [date] Title`.
std::vector<Memory> read_decisions(std::string_view text);

struct AtlQueue {
  std::vector<Memory> learnings;
  size_t others = 0;  // on other channels, which may well be about the person
  std::vector<std::string> faults;
};

// The output of `atl learnings peek --json`.
Result<AtlQueue> read_atl_queue(std::string_view json);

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
