#include "code/node.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace bellek::code {
namespace {

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

// Visits each child with its cursor until `visit` returns true, and gives that child.
template <typename Visit>
Node find_child(Node parent, Visit visit) {
  if (!parent) return {};
  Node found;
  TSTreeCursor cursor = ts_tree_cursor_new(parent.raw());
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more && !found;
       more = ts_tree_cursor_goto_next_sibling(&cursor)) {
    const Node child(ts_tree_cursor_current_node(&cursor));
    if (visit(child, cursor)) found = child;
  }
  ts_tree_cursor_delete(&cursor);
  return found;
}

// SourceTree-sitter compares the name with each of the grammar's in turn, which was a twentieth of a first
// map.
TSFieldId field_named(const TSLanguage* grammar, std::string_view name) {
  thread_local const TSLanguage* known = nullptr;
  thread_local std::unordered_map<std::string_view, TSFieldId> fields;
  if (std::exchange(known, grammar) != grammar) {
    fields.clear();
    for (auto id = static_cast<TSFieldId>(ts_language_field_count(grammar)); id > 0; --id)
      fields.emplace(ts_language_field_name_for_id(grammar, id), id);
  }
  const auto found = fields.find(name);
  return found == fields.end() ? 0 : found->second;
}

bool is_meaningful(Node node) {
  return ts_node_is_named(node.raw()) && !ts_node_is_extra(node.raw());
}

}  // namespace

std::uint32_t Node::last_line() const {
  const TSPoint point = ts_node_end_point(m_node);
  return std::max(line(), point.row + (point.column == 0 ? 0 : 1));
}

Node Node::operator[](std::string_view selector) const {
  while (!selector.empty()) {
    Node found = *this;
    for (auto steps = take_until(selector, ' '); found && !steps.empty();)
      found = found.step(take_until(steps, '/'));
    if (found) return found;
  }
  return {};
}

Node Node::step(std::string_view selector) const {
  switch (selector.front()) {
    case '.':
      return *this;
    case '#':
      return find_child(*this, [&](Node child, const auto&) { return child.type() == selector.substr(1); });
    case '<':
      return find_child(*this, [](Node child, const auto&) { return is_meaningful(child); });
    case '>': {
      const auto all = children();
      return all.empty() ? Node() : all.back();
    }
    default:
      return Node(ts_node_child_by_field_id(m_node, field_named(ts_node_language(m_node), selector)));
  }
}

std::vector<Node> Node::children(std::string_view field) const {
  std::vector<Node> found;
  find_child(*this, [&](Node child, const TSTreeCursor& cursor) {
    const char* name = field.empty() ? nullptr : ts_tree_cursor_current_field_name(&cursor);
    if (is_meaningful(child) && field == (name == nullptr ? "" : name)) found.push_back(child);
    return false;
  });
  return found;
}

bool Node::has_token(std::string_view token) const {
  return static_cast<bool>(find_child(*this, [&](Node child, const auto&) { return child.type() == token; }));
}

}  // namespace bellek::code
