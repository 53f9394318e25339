#include "store/front_matter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <span>
#include <utility>

#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

constexpr size_t k_size_limit = 65536;

struct PlainField {
  std::string_view key;
  std::string_view value;
};

std::optional<PlainField> plain_field(std::string_view line) {
  const size_t colon = line.find(':');
  if (colon == 0 || colon == std::string_view::npos) return std::nullopt;
  const auto key = line.substr(0, colon);
  const auto value = line.substr(colon + 1);
  const bool spaced = value.empty() || value[0] == ' ' || value[0] == '\t';
  if (!spaced || key.find_first_of(" \t*`[") != std::string_view::npos) return std::nullopt;
  return PlainField{key, util::trim(value)};
}

// Those that bellek reads. Other tools have more, which they write in lower case.
constexpr std::string_view k_known_keys =
    "summary knowledge-base-summary description title name tags domain asks paths type source evidence "
    "status aliases keywords "
    "expires_when superseded_by approved_by approved_on checked_by checked-by";

// People write some keys in more than one way.
std::string usual_key(std::string_view key) {
  std::string lower = util::ascii_lower(key);
  if (util::is_listed(lower, "expires-when expireswhen expires")) return "expires_when";
  return util::is_listed(lower, "superseded-by supersededby") ? "superseded_by" : lower;
}

// What the lines between two `---` look like. Those may be front matter, or prose between horizontal rules,
// which would vanish if it were taken for front matter.
struct Looks {
  bool opens_with_key = false;
  bool has_known_key = false;
  bool has_label = false;  // such as `Money: integer cents`: a key of no tool, with a capital
  bool has_prose = false;
};

Looks looks_of(std::string_view block) {
  Looks looks;
  bool is_first = true;
  for (const auto line : util::lines(block)) {
    looks.has_prose = looks.has_prose || line.starts_with("## ");
    if (util::trim(line).empty() || line.starts_with('#')) continue;
    const auto field = plain_field(line);
    if (std::exchange(is_first, false)) looks.opens_with_key = field.has_value();
    if (!field) {
      looks.has_prose = looks.has_prose || !util::contains(" \t-]}\"'", line.substr(0, 1));
    } else if (util::is_listed(usual_key(field->key), k_known_keys)) {
      looks.has_known_key = true;
    } else {
      const auto first = static_cast<unsigned char>(field->key.front());
      looks.has_label = looks.has_label || std::isupper(first) != 0 || first > '~';
    }
  }
  return looks;
}

// At the very top of a page every tool takes the block for front matter, so less evidence is needed there.
bool is_front_matter(std::string_view block, bool is_at_top) {
  const Looks looks = looks_of(block);
  if (!looks.opens_with_key) return false;
  if (!looks.has_label && !looks.has_prose) return looks.has_known_key || is_at_top;
  const bool is_spaced = util::trim(block.substr(0, block.find('\n'))).empty();
  return is_at_top && !is_spaced && (looks.has_known_key || !looks.has_label);
}

// YAML reads the item `error: why?` as a map, and the link `[[page]]` as a list in a list.
std::optional<std::string> text_of_item(const YAML::Node& item) {
  if (item.IsScalar()) return item.Scalar();
  if (item.size() != 1) return std::nullopt;
  const auto only = *item.begin();
  if (item.IsSequence()) return only.Scalar();
  return fmt::format("{}: {}", only.first.Scalar(), only.second.Scalar());
}

void read_yaml(std::string_view block, FrontMatter& matter) {
  for (const auto& entry : YAML::Load(std::string(block))) {
    auto& values = matter.fields[usual_key(entry.first.Scalar())];
    if (entry.second.IsScalar()) values.push_back(entry.second.Scalar());
    if (!entry.second.IsSequence()) continue;
    for (const auto& item : entry.second) {
      if (auto text = text_of_item(item)) values.push_back(std::move(*text));
    }
  }
}

std::string without(const FrontMatter& matter, std::string_view page) {
  if (matter.end == 0) return std::string(page);
  return std::string(page.substr(0, matter.begin)).append(page.substr(std::min(matter.end + 1, page.size())));
}

// The key of the field that starts in this row, if one does.
std::optional<std::string> key_in(std::string_view row) {
  static const util::Pattern key(R"(^[^\s#\-].*?(?=:(?:\s|$)))");
  const auto found = key.find(row);
  return found ? std::optional(usual_key(*found)) : std::nullopt;
}

void emit(YAML::Emitter& yaml, const Field& field) {
  yaml << YAML::Key << field.key << YAML::Value;
  if (field.is_list) yaml << YAML::Flow << YAML::BeginSeq;
  for (const auto& value : field.values) {
    // Unquoted, other readers would take these for something other than text.
    if (value.find_first_of(field.is_list ? "?:<>" : "<>") != std::string::npos) yaml << YAML::DoubleQuoted;
    yaml << util::one_line(value);
  }
  if (field.is_list) yaml << YAML::EndSeq;
}

}  // namespace

std::vector<std::string> FrontMatter::list(std::string_view key) const {
  const auto found = fields.find(key);
  return found == fields.end() ? std::vector<std::string>() : found->second;
}

std::string FrontMatter::text(std::string_view key) const {
  return util::one_line(fmt::to_string(fmt::join(list(key), ", ")));
}

FrontMatter parse_front_matter(std::string_view page) {
  const auto rows = util::lines(page.substr(0, k_size_limit));
  const auto is_text = [](std::string_view row) { return !util::trim(row).empty(); };
  const auto is_fence = [](std::string_view row) {
    return row.starts_with("---") && util::trim(row) == "---";
  };
  const auto offset_of = [&](auto row) { return static_cast<size_t>(row->data() - page.data()); };

  auto open = std::ranges::find_if(rows, is_text);
  const bool has_title = open != rows.end() && (open->starts_with("# ") || open->starts_with("#\t"));
  if (has_title) open = std::find_if(open + 1, rows.end(), is_text);
  if (open == rows.end() || !is_fence(*open) || open + 1 == rows.end()) return {};
  const auto close = std::find_if(open + 1, rows.end(), is_fence);
  const size_t start = offset_of(open + 1);
  const size_t first_line = static_cast<size_t>(open - rows.begin()) + 2;
  if (close == rows.end()) {
    const size_t late_close = page.find("\n---", start);
    if (late_close == std::string_view::npos || late_close + 4 < k_size_limit ||
        !is_front_matter(page.substr(start, late_close - start), !has_title))
      return {};
    return {.problem = fmt::format("front matter is over {} KB, so it is read as text", k_size_limit / 1024),
            .problem_line = first_line};
  }
  const auto block = page.substr(start, offset_of(close) - start);
  if (!is_front_matter(block, !has_title)) return {};

  FrontMatter matter = parse_fields(block, first_line);
  matter.begin = offset_of(open);
  matter.end = offset_of(close) + close->size();
  return matter;
}

std::string body_of(std::string_view page) {
  return without(parse_front_matter(page), page);
}

FrontMatter parse_fields(std::string_view yaml, size_t first_line) {
  FrontMatter matter;
  try {
    read_yaml(yaml, matter);
  } catch (const YAML::Exception& error) {
    const bool is_too_deep = dynamic_cast<const YAML::DeepRecursion*>(&error) != nullptr;
    matter.problem =
        is_too_deep ? "front matter is nested too deeply" : "front matter is not valid YAML: " + error.msg;
    matter.problem_line = first_line + static_cast<size_t>(std::max(0, error.mark.line));
    for (const auto line : util::lines(yaml)) {
      if (const auto field = plain_field(line))
        matter.fields[usual_key(field->key)] = {std::string(field->value)};
    }
  }
  return matter;
}

std::string flow_map(const std::vector<Field>& fields) {
  YAML::Emitter yaml;
  yaml << YAML::Flow << YAML::BeginMap;
  for (const auto& field : fields) {
    if (!field.values.empty()) emit(yaml, field);
  }
  yaml << YAML::EndMap;
  return yaml.c_str();
}

void FrontMatterEditor::put(const std::string& key, std::string text) {
  const auto found = std::ranges::find(m_entries, key, &std::pair<std::string, std::string>::first);
  (found == m_entries.end() ? m_entries.emplace_back(key, "") : *found).second = std::move(text);
}

std::string FrontMatterEditor::absorb(std::string_view page) {
  const FrontMatter matter = parse_front_matter(page);
  if (matter.end == 0) return std::string(page);
  const auto rows = util::lines(page.substr(matter.begin, matter.end - matter.begin));
  std::string key;
  std::string text;
  std::string comments;  // between two fields they belong to neither, and are their own key
  const auto finish_field = [&] {
    if (!text.empty()) put(key, std::exchange(text, {}));
    if (!comments.empty()) put(comments, comments);
    comments.clear();
  };
  for (const auto row : std::span(rows).subspan(1, rows.size() - 2)) {
    if (row.starts_with('#') || (!comments.empty() && util::trim(row).empty())) {
      comments.append(row) += '\n';
      continue;
    }
    if (auto next = key_in(row)) {
      finish_field();
      key = std::move(*next);
    }
    text.append(std::exchange(comments, {})).append(row) += '\n';
  }
  finish_field();
  return without(matter, page);
}

void FrontMatterEditor::set(const Field& field) {
  YAML::Emitter yaml;
  if (!field.values.empty()) emit(yaml << YAML::BeginMap, field);
  put(field.key, field.values.empty() ? "" : fmt::format("{}\n", yaml.c_str()));
}

std::string FrontMatterEditor::above(std::string_view body) const {
  std::string fields;
  for (const auto& entry : m_entries) fields += entry.second;
  return fields.empty() ? std::string(body) : fmt::format("---\n{}---\n{}", fields, body);
}

}  // namespace bellek::store
