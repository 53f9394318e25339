#pragma once

#include <functional>
#include <map>

#include "app/map.hpp"
#include "map/symbols.hpp"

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

// Of the files in scope.
map::CallCounts total_calls(const map::Atlas& atlas);
std::string describe(const map::CallCounts& calls);

// A heading and its lines, which are made only if there is room for them.
struct Section {
  std::string heading;
  size_t count = 0;
  std::function<std::string(size_t)> line;
  size_t share = 1;  // its lines for each of another section's
  bool is_shown_empty = false;
};

template <typename Item, typename Line>
Section section_of(std::string_view title, const std::vector<Item>& items, Line line, size_t share = 1) {
  return {fmt::format("{} ({}):", title, items.size()), items.size(),
          [&items, line](size_t at) { return "  " + line(items[at]); }, share};
}

// All headings and as many lines as the budget holds, taken from the sections in turn.
std::string fit(const std::vector<Section>& sections, size_t budget);

// The one thing that a name means. If it could mean several, nothing, and `out` lists them.
Result<std::vector<map::Symbol>> choose_symbol(CodeView& view, const CodeRequest& request,
                                               std::string_view name, Output& out);

}  // namespace bellek::app
