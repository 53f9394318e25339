#include "code/syntax_tree.hpp"

#include <algorithm>
#include <functional>

#include "code/arena.hpp"
#include "code/deadline.hpp"
#include "util/pattern.hpp"

namespace bellek::code {
namespace {

Node parse(const Arena& /*arena*/, const Language& language, std::string_view source,
           double seconds_allowed) {
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(), ts_parser_delete);
  ts_parser_set_language(parser.get(), language.grammar());
  const auto read = [](void* payload, std::uint32_t offset, TSPoint, std::uint32_t* size) {
    const std::string_view text = *static_cast<std::string_view*>(payload);
    *size = static_cast<std::uint32_t>(text.size() - std::min<size_t>(offset, text.size()));
    return text.data() + (text.size() - *size);
  };
  Deadline deadline(seconds_allowed);
  const auto should_stop = [](TSParseState* state) {
    return static_cast<Deadline*>(state->payload)->has_passed();
  };
  const TSTree* tree = ts_parser_parse_with_options(
      parser.get(), nullptr, {&source, read, TSInputEncodingUTF8, nullptr}, {&deadline, should_stop});
  return tree == nullptr ? Node() : Node(ts_tree_root_node(tree));
}

// A bracket left open in the middle of an edit swallows the definitions after it. This is the source with
// the broken one blanked out, up to the next paragraph in the first column; empty if none was swallowed.
std::string without_open_definition(Node root, std::string_view source) {
  const bool is_lost = ts_node_is_error(root.raw());
  Node broken;
  walk(
      root,
      [&](Node node) {
        if (node == root) return true;
        if (!broken && (ts_node_has_error(node.raw()) || (is_lost && !ts_node_is_named(node.raw()))))
          broken = node;
        return false;
      },
      [] {});
  if (!broken) return {};
  static const util::Pattern paragraph(R"(\n\n\K[A-Za-z@])");
  const auto next = paragraph.find(source.substr(0, is_lost ? source.size() : broken.end()), broken.begin());
  if (!next) return {};
  std::string rest(source);
  std::replace_if(
      rest.begin() + broken.begin(), rest.begin() + (next->begin() - source.begin()),
      [](char c) { return c != '\n'; }, ' ');
  return rest;
}

}  // namespace

Node parse_recovering(const Arena& arena, const Language& language, std::string_view source,
                      double seconds_allowed) {
  const Node root = parse(arena, language, source, seconds_allowed);
  // Macros leave errors in much sound C, which would all be parsed twice.
  if (!root || !ts_node_has_error(root.raw()) || language.linking.family == "c") return root;
  const std::string rest = without_open_definition(root, source);
  const Node second = rest.empty() ? Node() : parse(arena, language, rest, seconds_allowed);
  return second && !ts_node_has_error(second.raw()) ? second : root;
}

}  // namespace bellek::code
