#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/config.hpp"
#include "store/kind.hpp"
#include "store/project.hpp"

namespace bellek::store {

inline constexpr size_t k_page_limit = size_t{1} << 20U;
// A history file only grows, so it is given more room.
inline constexpr size_t k_history_limit = size_t{8} << 20U;

struct PageFile {
  std::string path;  // as Project::display gives it
  Kind kind;
  bool expired;
  // Changes whenever the file does. It is 0 for a file so new that a further edit could leave its
  // times as they are; only its contents can then tell.
  std::uint64_t stamp;
  std::int64_t changed_ns;
  size_t size;
  bool is_linked = false;  // its path leads through a symbolic link
};

struct Listing {
  std::vector<PageFile> pages;       // sorted by path, each file once
  std::vector<std::string> skipped;  // what could not be listed, each with its cause
};

bool is_markdown(std::string_view name);

// Every page that the project can recall, found with one stat for each and no reads.
// Links in the project are followed only while they stay inside it.
Listing list_pages(const Project& project, const Config& config);

// The part of that which holds current rules, at a cost that does not grow with the wiki.
std::vector<PageFile> list_rule_files(const Project& project);

// What a person may take for part of the notes, though it is not searched, each with the cause: notes in a
// format other than Markdown, and `sources` that match no page.
std::vector<std::string> unsearched_sources(const Project& project, const Config& config);

// Whether the caller may not be shown a page, under its own name or that of the file it links to.
bool is_withheld(const Project& project, const PageFile& page);

// A page's text; errors name the page as it is shown. One that is withheld is Fault::invalid.
Result<std::string> read_page(const Project& project, std::string_view path, Kind kind);

}  // namespace bellek::store
