#include "clients/shared/toml_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>

#include "util/diff.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

// A range of lines, which are numbered from 1. It includes both ends.
struct Lines {
  size_t first;
  size_t last;
};

Result<toml::table> parse(std::string_view text, const fs::path& file) {
  TRY(util::as_text(std::string(text), file));
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    return fail(Fault::invalid, "{}, line {}: {}.", file.string(), error.source().begin.line,
                util::conflict_line(text) > 0 ? util::k_conflict : error.description());
  }
}

// The offset of a line, or the text's size if it has no such line.
size_t line_start(std::string_view text, size_t line) {
  size_t at = line == 1 && text.starts_with(util::k_byte_order_mark) ? util::k_byte_order_mark.size() : 0;
  for (; line > 1 && at < text.size(); --line) at = std::min(text.find('\n', at), text.size() - 1) + 1;
  return at;
}

// Where the line end that comes just before `at` begins, or `at` if there is none.
size_t back_over_line_end(std::string_view text, size_t at) {
  const std::string_view before = text.substr(0, at);
  return at - (before.ends_with("\r\n") ? 2 : static_cast<size_t>(before.ends_with('\n')));
}

bool has_own_lines(const toml::node& node) {
  return node.is_table() && !node.as_table()->is_inline();
}

// Collects the lines from each table's heading to its last value. Comments after that belong to what follows.
void collect_lines(const toml::node& node, std::vector<Lines>& found) {
  Lines own{node.source().begin.line,
            has_own_lines(node) ? node.source().begin.line : node.source().end.line};
  if (has_own_lines(node)) {
    for (const auto& [key, member] : *node.as_table()) {
      if (has_own_lines(member)) {
        collect_lines(member, found);
      } else {
        own.last = std::max<size_t>(own.last, member.source().end.line);
      }
    }
  }
  found.push_back(own);
}

// Sorts a table's ranges and joins overlaps, since a dotted key makes a table among its parent's lines.
std::vector<Lines> lines_of(const toml::node& node) {
  std::vector<Lines> found;
  collect_lines(node, found);
  std::ranges::sort(found, {}, &Lines::first);
  std::vector<Lines> joined;
  for (const Lines& lines : found) {
    if (joined.empty() || lines.first > joined.back().last) joined.push_back(lines);
    joined.back().last = std::max(joined.back().last, lines.last);
  }
  return joined;
}

// Takes the blank line before them too, and leaves a file that ended without a line end so.
void erase_lines(std::string& text, Lines lines) {
  size_t start = line_start(text, lines.first);
  const size_t end = line_start(text, lines.last + 1);
  const size_t blank = back_over_line_end(text, start);
  if (back_over_line_end(text, blank) < blank) start = blank;
  if (back_over_line_end(text, end) == end) start = back_over_line_end(text, start);
  text.erase(start, end - start);
}

void erase_with_empty_parents(toml::table& table, std::span<const std::string> path) {
  toml::table* inner = table[path[0]].as_table();
  if (path.size() > 1 && inner != nullptr) erase_with_empty_parents(*inner, path.subspan(1));
  if (path.size() == 1 || (inner != nullptr && inner->empty())) table.erase(path[0]);
}

toml::table without(toml::table root, const TomlPath& path) {
  erase_with_empty_parents(root, path);
  return root;
}

}  // namespace

Result<TomlText> TomlText::read(const fs::path& file) {
  TomlText config;
  config.m_file = file;
  if (util::exists(file)) config.m_text = TRY(util::read_file(file));
  config.m_root = TRY(parse(config.m_text, file));
  return config;
}

toml::node_view<const toml::node> TomlText::find(const TomlPath& path) const {
  toml::node_view<const toml::node> node(m_root);
  for (const std::string& key : path) node = node[key];
  return node;
}

Result<> TomlText::append_table(const TomlPath& table, const JsonValue::Members& members) {
  const std::string new_line = util::line_end_of(m_text);
  std::string block = fmt::format("[{}]", fmt::join(table, "."));
  for (const auto& [key, value] : members) block += fmt::format("{}{} = {}", new_line, key, value.text());
  if (m_text.empty()) return reparse(block + new_line, table);
  return reparse(m_text + new_line + (m_text.ends_with('\n') ? block + new_line : new_line + block), table);
}

Result<> TomlText::replace(const TomlPath& table, const std::string& key, const std::string& value) {
  assert(find(table)[key]);
  const toml::source_region& old = find(table)[key].node()->source();
  const size_t start = line_start(m_text, old.begin.line);
  const size_t end = back_over_line_end(m_text, line_start(m_text, old.end.line + 1));
  TomlPath edited = table;
  edited.push_back(key);
  return reparse(std::string(m_text).replace(start, end - start, key + " = " + JsonValue(value).text()),
                 edited);
}

Result<> TomlText::erase_table(const TomlPath& table) {
  assert(find(table));
  std::string text = m_text;
  const std::vector<Lines> all = lines_of(*find(table).node());
  for (size_t i = all.size(); i-- > 0;) erase_lines(text, all[i]);  // from the back, so that numbers hold
  return reparse(std::move(text), table);
}

Result<> TomlText::reparse(std::string text, const TomlPath& edited) {
  auto root = parse(text, m_file);
  if (!root || without(*root, edited) != without(m_root, edited)) {
    return fail(Fault::invalid, "{}: {} can be edited only where each table has a [heading] of its own.",
                m_file.string(), fmt::join(edited, "."));
  }
  m_text = std::move(text);
  m_root = std::move(*root);
  return {};
}

}  // namespace bellek::clients
