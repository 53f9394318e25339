#include "store/markdown.hpp"

#include <cmark-gfm.h>

#include <algorithm>
#include <memory>

#include "util/conflict.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

constexpr size_t k_heading_limit = 200;

std::unique_ptr<cmark_node, decltype(&cmark_node_free)> parse(std::string_view text) {
  return {cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free};
}

std::vector<cmark_node*> nodes_below(cmark_node* parent) {
  std::vector<cmark_node*> nodes;
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(parent), cmark_iter_free);
  for (auto event = cmark_iter_next(walk.get()); event != CMARK_EVENT_DONE;
       event = cmark_iter_next(walk.get())) {
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

std::string text_of(cmark_node* parent) {
  std::string text;
  for (cmark_node* node : nodes_below(parent)) {
    const auto type = cmark_node_get_type(node);
    if (type == CMARK_NODE_TEXT || type == CMARK_NODE_CODE) text += cmark_node_get_literal(node);
    if (type == CMARK_NODE_SOFTBREAK) text += ' ';
  }
  return util::one_line(text);
}

Block::Type type_of(cmark_node* node) {
  switch (cmark_node_get_type(node)) {
    case CMARK_NODE_HEADING:
      return Block::Type::heading;
    case CMARK_NODE_PARAGRAPH:
      return Block::Type::paragraph;
    case CMARK_NODE_ITEM:
      return Block::Type::item;
    case CMARK_NODE_CODE_BLOCK:
      return Block::Type::code;
    case CMARK_NODE_HTML_BLOCK:
      return util::trim(without_comments(cmark_node_get_literal(node))).empty() ? Block::Type::comment
                                                                                : Block::Type::other;
    default:
      return Block::Type::other;
  }
}

std::vector<cmark_node*> top_level_nodes(cmark_node* document) {
  std::vector<cmark_node*> nodes;
  for (auto* node = cmark_node_first_child(document); node != nullptr; node = cmark_node_next(node)) {
    if (cmark_node_get_type(node) != CMARK_NODE_LIST) {
      nodes.push_back(node);
      continue;
    }
    for (auto* item = cmark_node_first_child(node); item != nullptr; item = cmark_node_next(item))
      nodes.push_back(item);
  }
  return nodes;
}

bool is_link_definition(std::string_view line) {
  const size_t close = line.find("]: ");
  return line.starts_with('[') && close != std::string_view::npos &&
         !util::contains(util::trim(line.substr(close + 3)), " ");
}

}  // namespace

std::vector<Block> parse_blocks(std::string_view text) {
  const auto document = parse(text);
  const auto rows = util::lines(text);
  const auto nodes = top_level_nodes(document.get());
  const bool has_conflict = util::conflict_line(text) > 0;
  const auto row_of = [&](size_t index) {
    if (index == nodes.size()) return rows.size();
    return std::min(static_cast<size_t>(cmark_node_get_start_line(nodes[index]) - 1), rows.size());
  };

  // Only the starts that cmark reports are reliable, so a block runs up to the next one.
  std::vector<Block> blocks;
  for (size_t index = 0; index < nodes.size(); ++index) {
    const size_t first = row_of(index);
    size_t end = row_of(index + 1);
    while (end > first && (util::trim(rows[end - 1]).empty() || is_link_definition(rows[end - 1]))) --end;
    if (end <= first || cmark_node_get_type(nodes[index]) == CMARK_NODE_THEMATIC_BREAK) continue;
    Block block{type_of(nodes[index]), static_cast<std::uint32_t>(rows[first].data() - text.data()),
                static_cast<std::uint32_t>(rows[end - 1].data() + rows[end - 1].size() - text.data()),
                static_cast<std::uint32_t>(first + 1), cmark_node_get_heading_level(nodes[index])};
    if (block.type == Block::Type::heading) block.heading = text_of(nodes[index]);
    // A rule typed right under a paragraph makes all of it a heading, which nobody means. So does the
    // middle marker of a merge conflict.
    if (block.heading.size() > k_heading_limit ||
        (has_conflict && block.level > 0 && rows[end - 1] == "======="))
      block = {Block::Type::paragraph, block.begin, block.end, block.line};
    blocks.push_back(std::move(block));
  }
  return blocks;
}

std::vector<bool> fenced_rows(std::string_view text) {
  const auto rows = util::lines(text);
  const auto has_fence = [&](size_t row) {
    return row < rows.size() && (util::contains(rows[row], "```") || util::contains(rows[row], "~~~"));
  };
  std::vector<bool> is_fenced(rows.size());
  const auto document = parse(text);
  for (cmark_node* node : nodes_below(document.get())) {
    const auto first = static_cast<size_t>(cmark_node_get_start_line(node) - 1);
    if (cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK || !has_fence(first)) continue;
    const size_t closing = first + 1 + util::lines(cmark_node_get_literal(node)).size();
    const size_t end = std::min(rows.size(), has_fence(closing) ? closing + 1 : closing);
    for (size_t row = first; row < end; ++row) is_fenced[row] = true;
  }
  return is_fenced;
}

std::vector<Link> parse_links(std::string_view text) {
  const auto document = parse(text);
  std::vector<Link> links;
  for (cmark_node* node : nodes_below(document.get())) {
    const auto type = cmark_node_get_type(node);
    if (type != CMARK_NODE_LINK && type != CMARK_NODE_IMAGE) continue;
    links.push_back({cmark_node_get_url(node), static_cast<std::uint32_t>(cmark_node_get_start_line(node))});
  }
  return links;
}

std::string without_comments(std::string_view markdown) {
  std::string text;
  for (size_t open = markdown.find("<!--"); open != std::string_view::npos; open = markdown.find("<!--")) {
    const size_t close = markdown.find("-->", open);
    if (close == std::string_view::npos) break;
    const bool quoted = open > 0 && markdown[open - 1] == '`';
    text += markdown.substr(0, quoted ? close + 3 : open);
    markdown.remove_prefix(close + 3);
  }
  return text.append(markdown);
}

std::string without_link_targets(std::string_view markdown) {
  std::string text;
  for (size_t middle = markdown.find("]("); middle != std::string_view::npos; middle = markdown.find("](")) {
    const size_t close = std::min(markdown.find_first_of(") \n", middle), markdown.size() - 1);
    text += markdown.substr(0, markdown[close] == ')' ? middle + 1 : close + 1);
    markdown.remove_prefix(close + 1);
  }
  return text.append(markdown);
}

}  // namespace bellek::store
