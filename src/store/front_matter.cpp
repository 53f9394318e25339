#include "store/front_matter.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <optional>

#include "util/text.hpp"

namespace bellek::store {
namespace {

constexpr size_t k_size_limit = 65536;

struct Field {
  std::string_view key;
  std::string_view value;
};

std::optional<Field> plain_field(std::string_view line) {
  const size_t colon = line.find(':');
  if (colon == 0 || colon == std::string_view::npos) return std::nullopt;
  const auto key = line.substr(0, colon);
  const auto value = line.substr(colon + 1);
  const bool spaced = value.empty() || value[0] == ' ' || value[0] == '\t';
  if (!spaced || key.find_first_of(" \t*`[") != std::string_view::npos) return std::nullopt;
  return Field{key, util::trim(value)};
}

// A page may also open with a horizontal rule; front matter starts with a key.
bool opens_with_key(std::string_view block) {
  for (const auto line : util::lines(block)) {
    if (!util::trim(line).empty() && !line.starts_with('#')) return plain_field(line).has_value();
  }
  return false;
}

void read_yaml(std::string_view block, FrontMatter& matter) {
  for (const auto& entry : YAML::Load(std::string(block))) {
    auto& values = matter.fields[util::ascii_lower(entry.first.Scalar())];
    if (entry.second.IsScalar()) values.push_back(entry.second.Scalar());
    if (!entry.second.IsSequence()) continue;
    for (const auto& item : entry.second) {
      if (item.IsScalar()) values.push_back(item.Scalar());
    }
  }
}

void read_fields(std::string_view block, size_t first_line, FrontMatter& matter) {
  try {
    read_yaml(block, matter);
  } catch (const YAML::Exception& error) {
    matter.problem = "front matter is not valid YAML: " + error.msg;
    matter.problem_line = first_line + static_cast<size_t>(std::max(0, error.mark.line));
    for (const auto line : util::lines(block)) {
      if (const auto field = plain_field(line))
        matter.fields[util::ascii_lower(field->key)] = {std::string(field->value)};
    }
  }
}

}  // namespace

std::vector<std::string> FrontMatter::list(std::string_view key) const {
  const auto found = fields.find(key);
  return found == fields.end() ? std::vector<std::string>() : found->second;
}

std::string FrontMatter::text(std::string_view key) const {
  return util::one_line(fmt::format("{}", fmt::join(list(key), ", ")));
}

FrontMatter parse_front_matter(std::string_view page) {
  const auto rows = util::lines(page.substr(0, k_size_limit));
  const auto is_text = [](std::string_view row) { return !util::trim(row).empty(); };
  const auto is_fence = [](std::string_view row) {
    return row.starts_with("---") && util::trim(row) == "---";
  };
  const auto offset_of = [&](auto row) { return static_cast<size_t>(row->data() - page.data()); };

  auto open = std::ranges::find_if(rows, is_text);
  if (open != rows.end() && open->starts_with("# ")) open = std::find_if(open + 1, rows.end(), is_text);
  if (open == rows.end() || !is_fence(*open)) return {};
  const auto close = std::find_if(open + 1, rows.end(), is_fence);
  if (close == rows.end()) return {};
  const auto block = page.substr(offset_of(open + 1), offset_of(close) - offset_of(open + 1));
  if (!opens_with_key(block)) return {};

  FrontMatter matter{.begin = offset_of(open), .end = offset_of(close) + close->size()};
  read_fields(block, static_cast<size_t>(open - rows.begin()) + 2, matter);
  return matter;
}

}  // namespace bellek::store
