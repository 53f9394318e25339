#include "clients/shared/json_text.hpp"

#include <fmt/ranges.h>

#include <cassert>
#include <nlohmann/json.hpp>

#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Kind = util::JsonNode::Kind;
using Tree = nlohmann::ordered_json;

// Where the white space that ends at `at` begins.
size_t back_over_space(std::string_view text, size_t at) {
  return text.substr(0, at).find_last_not_of(util::k_json_space) + 1;
}

bool starts_line(std::string_view text, size_t at) {
  return util::contains(text.substr(0, at).substr(back_over_space(text, at)), "\n");
}

// A line end, then the indentation of the line that holds `at`.
std::string new_line_like(std::string_view text, size_t at) {
  const std::string_view line = text.substr(text.substr(0, at).rfind('\n') + 1);
  return util::line_end_of(text).append(line.substr(0, line.find_first_not_of(" \t")));
}

// One level of indentation.
std::string indent_step(std::string_view text, const util::JsonNode& root) {
  if (root.items.empty() || !starts_line(text, root.items[0].start)) return "  ";
  return new_line_like(text, root.items[0].start).substr(util::line_end_of(text).size());
}

// Writes the value with each item on a line of its own.
std::string spread(const JsonValue& value, std::string_view step, std::string_view new_line) {
  const std::string tabbed = Tree::parse(value.text()).dump(1, '\t');
  return util::replace_all(util::replace_all(tabbed, "\t", step), "\n", new_line);
}

const util::JsonNode* item_of(const util::JsonNode& container, std::string_view name) {
  if (container.kind != Kind::array) return container.member(name);
  const size_t index = util::leading_number<size_t>(name).value_or(SIZE_MAX);
  return index < container.items.size() ? &container.items[index] : nullptr;
}

std::string label_for(const std::string& key) {
  return JsonValue(key).text() + ": ";
}

}  // namespace

JsonValue::JsonValue(std::string_view string)
    : m_text(Tree(string).dump(-1, ' ', false, Tree::error_handler_t::replace)) {}

JsonValue JsonValue::array(std::span<const JsonValue> items) {
  JsonValue list;
  for (const JsonValue& item : items) list.m_text.append(list.m_text.empty() ? "" : ",").append(item.text());
  list.m_text.insert(0, "[").append("]");
  return list;
}

JsonValue JsonValue::strings(const std::vector<std::string>& items) {
  return array(std::vector<JsonValue>(items.begin(), items.end()));
}

JsonValue JsonValue::object(const Members& members) {
  JsonValue all;
  for (const auto& [key, value] : members)
    all.m_text.append(all.m_text.empty() ? "" : ",")
        .append(JsonValue(key).text())
        .append(":")
        .append(value.text());
  all.m_text.insert(0, "{").append("}");
  return all;
}

std::optional<JsonValue> JsonValue::number(std::string_view text) {
  const Tree parsed = Tree::parse(std::string(text), nullptr, false);
  if (!parsed.is_number()) return std::nullopt;
  JsonValue value;
  value.m_text = parsed.dump();
  return value;
}

Result<JsonText> JsonText::parse(std::string text) {
  JsonText parsed;
  TRY(parsed.reparse(std::move(text)));
  return parsed;
}

Result<JsonText> JsonText::read(const fs::path& file) {
  auto bytes = util::read_file(file);
  if (!bytes && bytes.error().fault != Fault::missing) return tl::unexpected(bytes.error());
  auto parsed = parse(bytes.value_or(""));
  if (!parsed) return fail(Fault::invalid, "{}, {}", file.string(), parsed.error().message);
  return parsed;
}

const util::JsonNode* JsonText::find(const JsonPath& path) const {
  const util::JsonNode* node = m_tree.root ? &*m_tree.root : nullptr;
  for (const std::string& name : path) {
    if (node != nullptr) node = item_of(*node, name);
  }
  return node;
}

std::span<const util::JsonNode> JsonText::items(const JsonPath& path) const {
  const util::JsonNode* node = find(path);
  return node == nullptr ? std::span<const util::JsonNode>() : node->items;
}

bool JsonText::is_empty_container(const JsonPath& path) const {
  const util::JsonNode* node = find(path);
  return node != nullptr && (node->kind == Kind::object || node->kind == Kind::array) &&
         back_over_space(m_text, node->end - 1) == node->value_start + 1;
}

Result<> JsonText::make(const JsonPath& container, Kind kind) {
  if (!m_tree.root) {
    const size_t start = m_tree.extensions.byte_order_mark ? util::k_byte_order_mark.size() : 0;
    TRY(reparse(std::string(m_text).insert(start, "{}" + util::line_end_of(m_text))));
  }
  for (JsonPath path; const std::string& key : container) {
    const bool is_list = kind == Kind::array && path.size() + 1 == container.size();
    if (find(path)->member(key) == nullptr)
      TRY(insert(*find(path), label_for(key), is_list ? JsonValue::array({}) : JsonValue::object({})));
    path.push_back(key);
    if (find(path)->kind != (is_list ? Kind::array : Kind::object)) {
      return fail(Fault::invalid, "\"{}\" is not {}.", fmt::join(path, "."),
                  is_list ? "a list" : "an object");
    }
  }
  return {};
}

Result<> JsonText::append(const JsonPath& list, const JsonValue& value) {
  TRY(make(list, Kind::array));
  return insert(*find(list), "", value);
}

Result<> JsonText::set(const JsonPath& object, const std::string& key, const JsonValue& value) {
  if (find(object) == nullptr || find(object)->kind != Kind::object) TRY(make(object, Kind::object));
  const util::JsonNode* old = find(object)->member(key);
  if (old == nullptr) return insert(*find(object), label_for(key), value);
  return reparse(std::string(m_text).replace(old->value_start, old->end - old->value_start, value.text()));
}

// The new item goes after any comments, and before the white space that leads to the closing bracket.
Result<> JsonText::insert(const util::JsonNode& container, const std::string& label, const JsonValue& value) {
  std::string text = m_text;
  const size_t at = back_over_space(text, container.end - 1);
  const std::string step = indent_step(text, *m_tree.root);
  const auto on_own_line = [&](const std::string& new_line) {
    return new_line + label + spread(value, step, new_line);
  };

  if (container.items.empty()) {
    const std::string closing_line = new_line_like(text, container.value_start);
    const bool spreads = &container == &*m_tree.root || starts_line(text, container.start) ||
                         starts_line(text, container.end - 1);
    return reparse(
        text.insert(at, spreads ? on_own_line(closing_line + step) + closing_line : label + value.text()));
  }
  const util::JsonNode& last = container.items.back();
  const bool spreads = starts_line(text, last.start) ||
                       util::skip_filler(text, last.comma ? *last.comma + 1 : last.end).last_is_line_comment;
  const std::string item =
      spreads ? on_own_line(new_line_like(text, last.start)) : " " + label + value.text();
  text.insert(at, last.comma ? item + "," : item);
  if (!last.comma) text.insert(last.end, ",");
  return reparse(std::move(text));
}

Result<> JsonText::erase(const JsonPath& path) {
  assert(find(path) != nullptr);
  std::string text = m_text;
  const util::JsonNode& item = *find(path);
  const auto erase_if_next = [&](const std::string& expected) {
    if (std::string_view(text).substr(item.end).starts_with(expected)) text.erase(item.end, expected.size());
  };
  if (path.empty()) {
    erase_if_next(util::line_end_of(text));
    return reparse(text.erase(item.start, item.end - item.start));
  }

  // From the back, so that offsets hold.
  const util::JsonNode& container = *find({path.begin(), path.end() - 1});
  if (item.comma) text.erase(*item.comma, 1);
  if (container.items.size() == 1 && starts_line(text, item.start))
    erase_if_next(new_line_like(text, container.value_start));
  const bool ends_line = text.find_first_not_of(" \t\r", item.end) == text.find('\n', item.end);
  const bool needs_line_end = util::skip_filler(text, item.lead).last_is_line_comment && !ends_line;
  const size_t start = needs_line_end ? item.start : back_over_space(text, item.start);
  text.erase(start, item.end - start);
  if (!item.comma && container.items.size() > 1) text.erase(*container.items.rbegin()[1].comma, 1);
  return reparse(std::move(text));
}

Result<> JsonText::reparse(std::string text) {
  util::JsonTree tree = TRY(util::parse_json_tree(text));
  if (tree.root && tree.root->kind != Kind::object) {
    return fail(Fault::invalid, "line {}: The settings are not an object.",
                util::line_number(text, tree.root->start));
  }
  m_text = std::move(text);
  m_tree = std::move(tree);
  return {};
}

std::optional<Setting> find_setting(const std::vector<fs::path>& files, const JsonPath& path) {
  for (const fs::path& file : files) {
    const auto settings = JsonText::read(file);
    if (const util::JsonNode* value = settings ? settings->find(path) : nullptr) return Setting{file, *value};
  }
  return std::nullopt;
}

bool mentions(const fs::path& file, std::string_view word) {
  return util::contains(util::read_file(file).value_or(""), word);
}

std::vector<std::string> strings_at(const fs::path& file, const JsonPath& path) {
  assert(!path.empty());
  std::vector<std::string> strings;
  const auto setting = mentions(file, '"' + path.back() + '"') ? find_setting({file}, path) : std::nullopt;
  if (!setting) return strings;
  for (const util::JsonNode& item : setting->value.items) strings.push_back(item.text);
  return strings;
}

std::vector<fs::path> folders_at(const fs::path& file, const JsonPath& path) {
  std::vector<fs::path> folders;
  for (const std::string& name : strings_at(file, path)) {
    if (fs::path folder = util::expand_home(name); folder.is_absolute()) folders.push_back(std::move(folder));
  }
  return folders;
}

}  // namespace bellek::clients
