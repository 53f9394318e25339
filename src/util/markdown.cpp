#include "util/markdown.hpp"

#include <cmark-gfm.h>

#include <algorithm>
#include <cassert>
#include <memory>

#include "util/diff.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::util {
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
  return one_line(text);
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
      return trim(without_comments(cmark_node_get_literal(node))).empty() ? Block::Type::comment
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
         !contains(trim(line.substr(close + 3)), " ");
}

struct CodeRows {
  size_t first;  // from 0
  size_t end;
  bool has_fence;
};

// Each block of code, with its fences.
std::vector<CodeRows> code_rows(std::string_view text, const std::vector<std::string_view>& rows) {
  const auto has_fence = [&](size_t row) {
    return row < rows.size() && (contains(rows[row], "```") || contains(rows[row], "~~~"));
  };
  std::vector<CodeRows> blocks;
  const auto document = parse(text);
  for (cmark_node* node : nodes_below(document.get())) {
    const auto first = static_cast<size_t>(cmark_node_get_start_line(node) - 1);
    if (cmark_node_get_type(node) != CMARK_NODE_CODE_BLOCK || first >= rows.size()) continue;
    size_t end = first + lines(cmark_node_get_literal(node)).size();
    if (has_fence(first)) end += has_fence(end + 1) ? 2 : 1;
    blocks.push_back({first, std::clamp(end, first + 1, rows.size()), has_fence(first)});
  }
  return blocks;
}

}  // namespace

std::vector<CodeBlock> code_blocks(std::string_view text) {
  std::vector<CodeBlock> blocks;
  const auto has = [&](const char* mark) { return contains(text, mark); };
  if (!has("```") && !has("~~~") && !has("    ") && !has("\t")) return blocks;
  const auto rows = lines(text);
  const auto offset = [&](auto place) { return static_cast<size_t>(place - text.begin()); };
  for (const auto [first, end, has_fence] : code_rows(text, rows))
    blocks.push_back({offset(rows[first].begin()), offset(rows[end - 1].end()), has_fence});
  return blocks;
}

std::vector<Block> parse_blocks(std::string_view text) {
  const auto document = parse(text);
  const auto rows = lines(text);
  const auto nodes = top_level_nodes(document.get());
  const bool has_conflict = conflict_line(text) > 0;
  const auto row_of = [&](size_t index) {
    if (index == nodes.size()) return rows.size();
    return std::min(static_cast<size_t>(cmark_node_get_start_line(nodes[index]) - 1), rows.size());
  };

  // Only the starts that cmark reports are reliable, so a block runs up to the next one.
  std::vector<Block> blocks;
  for (size_t index = 0; index < nodes.size(); ++index) {
    const size_t first = row_of(index);
    size_t end = row_of(index + 1);
    while (end > first && (trim(rows[end - 1]).empty() || is_link_definition(rows[end - 1]))) --end;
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
  const auto rows = lines(text);
  std::vector<bool> is_fenced(rows.size());
  for (const auto [first, end, has_fence] : code_rows(text, rows)) {
    for (size_t row = first; has_fence && row < end; ++row) is_fenced[row] = true;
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
  return without_comments(markdown, 0, markdown.size());
}

std::string without_comments(std::string_view markdown, size_t begin, size_t end) {
  assert(begin <= end && end <= markdown.size());
  if (!contains(markdown.substr(begin, end - begin), "<!--"))
    return std::string(markdown.substr(begin, end - begin));
  // cmark's positions within a line are unreliable, so code spans are found here. One runs to the same number
  // of backticks, on its own line or the next.
  static const Pattern next(R"(<!--|(?<![`\\])(`++)(?:[^\n]{0,300}\n)??[^\n]{0,300}?(?<!`)\1(?!`))");
  auto code = code_blocks(markdown);
  // A text may be cut out of a list, whose indent is no code.
  std::erase_if(code, [](const CodeBlock& block) { return block.begin == 0 && !block.has_fence; });
  markdown = markdown.substr(0, end);
  auto block = code.begin();
  std::string text;
  size_t done = begin;
  for (size_t at = begin; const auto found = next.find(markdown, at);) {
    const auto start = static_cast<size_t>(found->data() - markdown.data());
    while (block != code.end() && block->end <= start) ++block;
    if (block != code.end() && block->begin <= start) {
      at = std::min(block->end, end);
    } else if (found->starts_with('`')) {
      at = start + found->size();
    } else if (const size_t close = markdown.find("-->", start); close != std::string_view::npos) {
      text += markdown.substr(done, start - done);
      at = done = close + 3;
    } else {
      break;
    }
  }
  return text.append(markdown.substr(done));
}

std::string without_layout(std::string_view markdown) {
  std::string text;
  for (auto line : lines(markdown)) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t>"), line.size()));
    if (line.starts_with("- ") || line.starts_with("+ ")) line.remove_prefix(1);
    std::ranges::copy_if(line, std::back_inserter(text),
                         [](char c) { return !contains(" \t\\*_", {&c, 1}); });
  }
  std::ranges::replace(text, ')', '.');  // `1)` becomes `1.`
  return text;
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

}  // namespace bellek::util
