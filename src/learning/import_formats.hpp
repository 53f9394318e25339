#pragma once

#include "learning/candidate.hpp"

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

}  // namespace bellek::learning
