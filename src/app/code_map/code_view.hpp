#pragma once

#include <map>

#include "app/code_map/code_map.hpp"
#include "app/code_map/sections.hpp"
#include "map/sites.hpp"

namespace bellek::app {

// How files, definitions and uses are shown. All source passes through here, and is redacted.
class CodeView {
 public:
  explicit CodeView(const map::Atlas& atlas) : m_atlas(atlas) {}

  const map::Atlas& atlas() const { return m_atlas; }
  std::string path(map::Id file) const;
  std::string signature(map::Symbol symbol) const;
  std::string name(map::Symbol symbol) const;
  // Lines `first` to `last` of a file.
  std::vector<std::string> lines(map::Id file, std::uint32_t first, std::uint32_t last);

  // `path:line  signature`
  std::string text(map::Symbol symbol) const;
  // `path:line  in function  the line itself`
  std::string text(const map::Site& site);
  Json data(map::Symbol symbol) const;
  Json data(const map::Site& site);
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

  const map::Atlas& m_atlas;
  std::map<map::Id, Source> m_sources;
};

// A name on one line, and no longer than it will be when it is printed.
std::string shown_path(std::string_view path);

// Says that the answer does not cover the files that were withheld, if there are any.
void warn_of_withheld(const map::Atlas& atlas, Output& out);

// Of the files in scope.
map::CallCounts total_calls(const map::Atlas& atlas);
std::string describe(const map::CallCounts& calls);

Section sites_section(CodeView& view, std::string_view title, const std::vector<map::Site>& sites,
                      size_t share = 1);
Section callers_section(CodeView& view, const std::vector<map::Site>& callers,
                        const std::vector<map::Site>& unresolved, size_t share);

// The one thing that a name means. If it could mean several, nothing, and `out` lists them.
Result<std::vector<map::Symbol>> choose_symbol(CodeView& view, const CodeRequest& request,
                                               std::string_view name, Output& out);

}  // namespace bellek::app
