#include "code/symbol_tokens.hpp"

#include <algorithm>
#include <functional>

#include "code/arena.hpp"
#include "code/deadline.hpp"
#include "code/reader.hpp"
#include "code/syntax_tree.hpp"
#include "util/text.hpp"

namespace bellek::code {
namespace {

// What formatters add and remove at will.
bool is_optional(std::string_view token, std::string_view next) {
  return token == ";" || (token == "," && util::is_listed(next, ") ] } >"));
}

std::string tokens_of(Node root, std::string_view source, const Definition& definition) {
  std::vector<std::string> tokens;
  std::vector<bool> is_block;
  const auto enter = [&](Node node) {
    const bool is_inside = node.end() > definition.begin && node.begin() < definition.end &&
                           !util::contains(node.type(), "comment") && node.type() != "line_continuation";
    // Python's blocks have no tokens of their own, and its indentation matters.
    is_block.push_back(is_inside && node.type() == "block" && node.begin() >= definition.begin);
    const bool is_string = util::is_listed(node.type(), "string string_literal");
    if (!is_inside || (ts_node_child_count(node.raw()) > 0 && !is_string)) return is_inside;
    std::string token(source.substr(node.begin(), node.end() - node.begin()));
    if (is_string) std::ranges::replace(token, '\'', '"');
    if (!tokens.empty() && is_optional(tokens.back(), token)) tokens.pop_back();
    if (!util::trim(token).empty() || is_string) tokens.push_back(std::move(token));
    return false;
  };
  walk(root, enter, [&] {
    if (is_block.back()) tokens.emplace_back("\n");
    is_block.pop_back();
  });
  std::string joined;
  for (const auto& token : tokens) joined += token == ";" ? "" : token + ' ';
  return joined;
}

}  // namespace

std::optional<std::string> symbol_tokens(const Language& language, std::string_view source,
                                         std::string_view symbol) {
  std::string code = util::with_plain_line_ends(std::string(source));
  if (language.extract != nullptr) code = language.extract(code);
  const Arena arena;
  const Node root = parse_recovering(arena, language, code, k_seconds_allowed);
  if (!root) return std::nullopt;
  FactsBuilder builder;
  Reader(language, code, builder, Deadline(k_seconds_allowed)).read(root);
  const std::string bytes = builder.finish();
  const Facts facts(bytes);
  auto found = facts.find(symbol);
  if (found.empty()) return std::nullopt;
  // A bare name means the function, not a method or a local that happens to share it.
  const auto is_top_level = [&](Id id) { return facts.definitions[id].is_top_level(); };
  if (std::ranges::any_of(found, is_top_level)) std::erase_if(found, std::not_fn(is_top_level));
  std::string tokens;
  for (const Id id : found) tokens += tokens_of(root, code, facts.definitions[id]);
  return tokens;
}

}  // namespace bellek::code
