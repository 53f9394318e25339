#pragma once

#include <tree_sitter/api.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace bellek::code {

// A node of a syntax tree, or none. Anything may be asked of none, and gives nothing.
class Node {
 public:
  Node() = default;
  explicit Node(TSNode node) : m_node(node) {}

  explicit operator bool() const { return m_node.id != nullptr; }
  bool operator==(const Node& other) const { return m_node.id == other.m_node.id; }
  const TSNode& raw() const { return m_node; }

  std::string_view type() const { return *this ? ts_node_type(m_node) : ""; }
  std::uint32_t begin() const { return ts_node_start_byte(m_node); }
  std::uint32_t end() const { return *this ? ts_node_end_byte(m_node) : 0; }
  std::uint32_t line() const { return ts_node_start_point(m_node).row + 1; }
  std::uint32_t last_line() const;

  // The node that a selector picks. A selector is a field's name, `#type` for the first child of that
  // type, `<` or `>` for the first or last named child, or `.` for the node itself. `a/b` takes one
  // step after another, and `a b` tries one after another.
  Node operator[](std::string_view selector) const;
  // The named children but comments; only those in `field` if it is given.
  std::vector<Node> children(std::string_view field = {}) const;
  // Whether a child is this keyword or sign.
  bool has_token(std::string_view token) const;

 private:
  Node step(std::string_view selector) const;

  TSNode m_node{};
};

// Visits `root` and all below it in order, with no recursion: generated code nests very deeply.
// `enter(node)` says whether to go into the node; `leave()` follows for every node.
template <typename Enter, typename Leave>
void walk(Node root, Enter enter, Leave leave) {
  TSTreeCursor cursor = ts_tree_cursor_new(root.raw());
  for (bool more = true; more;) {
    if (enter(Node(ts_tree_cursor_current_node(&cursor))) && ts_tree_cursor_goto_first_child(&cursor))
      continue;
    do {
      leave();
    } while (!ts_tree_cursor_goto_next_sibling(&cursor) && (more = ts_tree_cursor_goto_parent(&cursor)));
  }
  ts_tree_cursor_delete(&cursor);
}

}  // namespace bellek::code
