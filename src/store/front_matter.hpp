#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace bellek::store {

// The YAML block at the top of a page, or just below its title.
struct FrontMatter {
  size_t begin = 0;  // byte range in the page, with both fences; empty if there is none
  size_t end = 0;
  // Keys in lower case; a single value is a list of one. Nested maps are left out.
  std::map<std::string, std::vector<std::string>, std::less<>> fields;
  // Set if the YAML is broken. Its plain `key: value` lines are then still read.
  std::string problem;
  size_t problem_line = 0;

  std::vector<std::string> list(std::string_view key) const;
  // The values joined on one line; empty if the key is absent.
  std::string text(std::string_view key) const;
};

FrontMatter parse_front_matter(std::string_view page);
// Parses YAML that has no fences. `first_line` is where it starts in its file, for messages.
FrontMatter parse_fields(std::string_view yaml, size_t first_line);

// The page without its front matter.
std::string body_of(std::string_view page);

struct Field {
  std::string key;
  std::vector<std::string> values;  // a field with none is not written
  bool is_list = false;
};

// `{key: value, …}` on one line.
std::string flow_map(const std::vector<Field>& fields);

// Front matter that is edited as text, since YAML written afresh would lose comments and layout.
class FrontMatterEditor {
 public:
  // Takes over the page's fields, which replace those of the same keys, and returns the rest of it.
  std::string absorb(std::string_view page);
  // A field with no values is removed.
  void set(const Field& field);
  // The whole page: the front matter, and then `body`.
  std::string above(std::string_view body) const;

 private:
  void put(const std::string& key, std::string text);

  std::vector<std::pair<std::string, std::string>> m_entries;  // key, and its lines
};

}  // namespace bellek::store
