#include "util/json_tree.hpp"

#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "util/diff.hpp"
#include "util/text.hpp"

namespace bellek::util {
namespace {

constexpr size_t k_depth_limit = 100;

// The parser says where each token ends; it began after the filler and punctuation that follow the
// token before.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  TreeBuilder(std::string_view text, const rapidjson::MemoryStream& stream, JsonTree& tree)
      : m_text(text), m_stream(&stream), m_tree(&tree), m_position(stream.Tell()) {}

  // NOLINTBEGIN(readability-identifier-naming, *-shadowing-base-method): RapidJSON chooses these names
  bool StartObject() { return open(JsonNode::Kind::object); }
  bool StartArray() { return open(JsonNode::Kind::array); }
  bool EndObject(rapidjson::SizeType /*count*/) { return close(); }
  bool EndArray(rapidjson::SizeType /*count*/) { return close(); }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    begin_item().key.assign(text, size);
    m_position = m_stream->Tell();
    return true;
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    begin_value(JsonNode::Kind::string).text.assign(text, size);
    return true;
  }
  bool Default() {
    JsonNode& node = begin_value(JsonNode::Kind::literal);
    node.text = m_text.substr(node.value_start, node.end - node.value_start);
    return true;
  }
  // NOLINTEND(readability-identifier-naming, *-shadowing-base-method)

 private:
  size_t next_token() {
    const Filler filler = skip_filler(m_text, m_position);
    m_tree->extensions.comments = m_tree->extensions.comments || filler.has_comment;
    return filler.end;
  }

  bool pass_comma() {
    const size_t at = next_token();
    if (m_text[at] != ',') return false;
    m_open.back()->items.back().comma = at;
    m_position = at + 1;
    return true;
  }

  JsonNode& begin_item() {
    pass_comma();
    JsonNode& node = m_open.empty() ? m_tree->root.emplace() : m_open.back()->items.emplace_back();
    node.lead = m_position;
    node.start = next_token();
    return node;
  }

  JsonNode& begin_value(JsonNode::Kind kind) {
    const bool has_key = !m_open.empty() && m_open.back()->kind == JsonNode::Kind::object;
    JsonNode& node = has_key ? m_open.back()->items.back() : begin_item();
    if (has_key) m_position = next_token() + 1;  // past the colon
    node.kind = kind;
    node.value_start = next_token();
    node.end = m_position = m_stream->Tell();
    return node;
  }

  bool open(JsonNode::Kind kind) {
    m_open.push_back(&begin_value(kind));
    return m_open.size() <= k_depth_limit;
  }

  bool close() {
    if (pass_comma()) m_tree->extensions.trailing_commas = true;
    m_open.back()->end = m_position = next_token() + 1;
    m_open.pop_back();
    if (m_open.empty()) next_token();  // comments after the end count too
    return true;
  }

  std::string_view m_text;
  const rapidjson::MemoryStream* m_stream;
  JsonTree* m_tree;
  size_t m_position;              // the end of the last token
  std::vector<JsonNode*> m_open;  // only the innermost one's items grow, so these stay valid
};

constexpr size_t k_escape_size = 6;  // \uXXXX

enum class Surrogate : std::uint8_t { none, high, low };

Surrogate surrogate_at(std::string_view json, size_t at) {
  if (at + k_escape_size > json.size() || json[at] != '\\' || json[at + 1] != 'u') return Surrogate::none;
  unsigned unit = 0;
  std::from_chars(&json[at + 2], &json[at] + k_escape_size, unit, 16);
  if (unit < 0xD800 || unit > 0xDFFF) return Surrogate::none;
  return unit < 0xDC00 ? Surrogate::high : Surrogate::low;
}

}  // namespace

const JsonNode* JsonNode::member(std::string_view name) const {
  if (kind != Kind::object) return nullptr;
  const auto found = std::ranges::find(items.rbegin(), items.rend(), name, &JsonNode::key);
  return found == items.rend() ? nullptr : &*found;
}

const JsonNode& JsonNode::operator[](std::string_view name) const {
  static const JsonNode none;
  const JsonNode* found = member(name);
  return found == nullptr ? none : *found;
}

std::span<const JsonNode> JsonNode::members() const {
  return std::span(items).first(kind == Kind::object ? items.size() : 0);
}

std::span<const JsonNode> JsonNode::as_list() const {
  return kind == Kind::array ? std::span(items) : std::span(this, kind == Kind::literal ? 0 : 1);
}

std::string_view JsonNode::text_of(std::string_view name) const {
  const JsonNode* found = member(name);
  return found == nullptr ? std::string_view() : found->text;
}

Result<JsonTree> parse_json_tree(std::string_view text) {
  if (const size_t zero = text.find('\0'); zero != std::string_view::npos) {
    return fail(Fault::invalid, "line {}: The file is binary or UTF-16, not UTF-8.", line_number(text, zero));
  }
  JsonTree tree;
  tree.extensions.byte_order_mark = text.starts_with(k_byte_order_mark);
  rapidjson::MemoryStream stream(text.data(), text.size());
  while (tree.extensions.byte_order_mark && stream.Tell() < k_byte_order_mark.size()) stream.Take();
  if (skip_filler(text, stream.Tell()).end == text.size()) return tree;

  TreeBuilder builder(text, stream, tree);
  constexpr unsigned flags = rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<flags>(stream, builder);
  if (!result.IsError()) return tree;
  if (const size_t line = conflict_line(text)) return fail(Fault::invalid, "line {}: {}.", line, k_conflict);
  const bool too_deep = result.Code() == rapidjson::kParseErrorTermination;
  return fail(Fault::invalid, "line {}: {}", line_number(text, result.Offset()),
              too_deep ? "Nested too deeply." : rapidjson::GetParseError_En(result.Code()));
}

Filler skip_filler(std::string_view text, size_t at) {
  for (Filler filler{at};; filler.has_comment = true) {
    filler.end = std::min(text.find_first_not_of(k_json_space, filler.end), text.size());
    const std::string_view rest = text.substr(filler.end);
    if (rest.starts_with("//")) {
      filler.end += std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*") && rest.find("*/", 2) != std::string_view::npos) {
      filler.end += rest.find("*/", 2) + 2;
    } else {
      return filler;
    }
    filler.last_is_line_comment = rest.starts_with("//");
  }
}

void replace_lone_surrogates(std::string& json) {
  for (size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    const Surrogate first = surrogate_at(json, at);
    if (first == Surrogate::high && surrogate_at(json, at + k_escape_size) == Surrogate::low) {
      at += k_escape_size;
    } else if (first != Surrogate::none) {
      json.replace(at, k_escape_size, "\\ufffd");
    }
  }
}

}  // namespace bellek::util
