#pragma once

#include <map>

#include "map/atlas.hpp"
#include "map/operations.hpp"
#include "map/sites.hpp"
#include "workspace/sheet.hpp"

namespace bellek::map {

// How files, definitions and uses are shown. All source passes through here, and is redacted.
class CodeView {
 public:
  explicit CodeView(const Atlas& atlas) : m_atlas(atlas) {}

  const Atlas& atlas() const { return m_atlas; }
  std::string path(Id file) const;
  std::string signature(Symbol symbol) const;
  std::string name(Symbol symbol) const;
  // Lines `first` to `last` of a file.
  std::vector<std::string> lines(Id file, std::uint32_t first, std::uint32_t last);

  // `path:line  signature`
  std::string text(Symbol symbol) const;
  // `path:line  in function  the line itself`
  std::string text(const Site& site);
  Json data(Symbol symbol) const;
  Json data(const Site& site);
  template <typename Items>
  Json list(const Items& items) {
    Json array = Json::array();
    for (const auto& item : items) array.push_back(data(item));
    return array;
  }

 private:
  struct Source {
    std::string text;
    std::vector<std::string_view> lines;
  };

  const Atlas& m_atlas;
  std::map<Id, Source> m_sources;
};

// A name on one line, and no longer than it will be when it is printed.
std::string shown_path(std::string_view path);

// Says that the answer does not cover the files that were withheld, if there are any.
void warn_of_withheld(const Atlas& atlas, Output& out);

// Of the files in scope.
CallCounts total_calls(const Atlas& atlas);
std::string describe(const CallCounts& calls);

Section sites_section(CodeView& view, std::string_view title, const std::vector<Site>& sites,
                      size_t share = 1);
Section callers_section(CodeView& view, const std::vector<Site>& callers, const std::vector<Site>& unresolved,
                        size_t share);

// The one thing that a name means. If it could mean several, nothing, and `out` lists them.
Result<std::vector<Symbol>> choose_symbol(CodeView& view, const CodeRequest& request, std::string_view name,
                                          Output& out);

// Counts the files that a map does not show, with a line for each folder, in at most `room` bytes. It goes
// as deep as fits; or else names the largest of the top folders.
std::string folder_lines(const Atlas& atlas, const std::vector<bool>& is_shown, size_t room);

}  // namespace bellek::map
