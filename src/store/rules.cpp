#include "store/rules.hpp"

#include <algorithm>
#include <span>

#include "store/secrets.hpp"
#include "store/status.hpp"
#include "util/markdown.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

constexpr size_t k_block_limit = 2000;
constexpr size_t k_when_limit = 100;

constexpr auto k_separators = std::to_array<std::string_view>({"·", "|", "•", " - ", " – ", " — "});

// One that stands between all the parts is the only one, so that the others may be in the text.
std::span<const std::string_view> separators_of(std::string_view parts) {
  constexpr size_t gaps = 3;
  for (const std::string_view& separator : k_separators) {
    const size_t count = (parts.size() - util::replace_all(parts, separator, "").size()) / separator.size();
    if (count >= gaps && util::trim(parts).starts_with(util::trim(separator))) return {&separator, 1};
  }
  return k_separators;
}

// Takes the text up to the next separator. The last part may hold any.
std::string take_part(std::string_view& rest, std::span<const std::string_view> separators) {
  size_t end = rest.size();
  size_t size = 0;
  for (const std::string_view separator : separators) {
    if (const size_t at = rest.find(separator); at < end) {
      end = at;
      size = separator.size();
    }
  }
  const auto part = util::trim(rest.substr(0, end));
  rest.remove_prefix(end + size);
  return std::string(part);
}

Rule parse_heading(std::string_view heading) {
  const size_t close = heading.find(']');
  Rule rule{std::string(util::trim(heading.substr(2, close - 2)))};
  auto rest = heading.substr(close + 1);
  const auto separators = separators_of(rest);
  const bool separated = take_part(rest, separators).empty();
  rule.evidence = take_part(rest, separators);
  rule.importance = util::ascii_lower(take_part(rest, separators));
  rule.when = util::trim(rest);
  if (!separated || rule.key.empty() || rule.evidence.empty() || rule.when.empty()) {
    rule.problem = "a rule's heading has four parts: [#key] · evidence · importance · when";
  } else if (std::ranges::count(k_importances, rule.importance) == 0) {
    rule.problem =
        fmt::format("importance is one of {}, not '{}'", fmt::join(k_importances, ", "), rule.importance);
  }
  return rule;
}

std::vector<std::string> index_lines(std::string_view page) {
  std::vector<std::string> lines;
  if (!closed_status(parse_front_matter(page)).empty()) return lines;
  for (const auto& rule : parse_rules(redact(page))) {
    if (rule.problem.empty())
      lines.push_back(inert(fmt::format("- [#{}] — {}", rule.key, util::shorten(rule.when, k_when_limit))));
  }
  return lines;
}

// Without the backslashes that a formatter may add.
std::string key_in_line(std::string_view line) {
  static const util::Pattern key(R"(^\s*[-*+] \[#\K[^\]]+(?=\]))");
  return util::replace_all(key.find(line).value_or(""), "\\", "");
}

}  // namespace

std::vector<Rule> parse_rules(std::string_view text) {
  std::vector<Rule> rules;
  int open_level = 0;
  for (const auto& block : util::parse_blocks(text)) {
    const bool is_heading = block.type == util::Block::Type::heading;
    if (is_heading && block.heading.starts_with("[#") && util::contains(block.heading, "]")) {
      rules.push_back(parse_heading(block.heading));
      rules.back().begin = block.begin;
      rules.back().line = block.line;
      open_level = block.level;
    } else if (is_heading && block.level <= open_level) {
      open_level = 0;
    }
    if (open_level > 0) rules.back().end = block.end;
  }
  return rules;
}

GeneratedBlock rules_index(const Project& project, const Listing& listing) {
  const std::string folder = project.store_name + "/rules/";
  GeneratedBlock block{.name = "rules:index", .subject_of = key_in_line};
  block.source_of = [&project](const std::string&) { return project.store_name + "/rules"; };
  block.lines_for = [](const std::string&, const std::string& text) { return index_lines(text); };
  std::vector<std::string> rows;
  for (const auto& page : listing.pages) {
    if (!page.path.starts_with(folder) || page.expired) continue;
    std::ranges::move(index_lines(read_page(project, page.path, page.kind).value_or("")),
                      std::back_inserter(rows));
  }
  if (rows.empty()) return block;
  std::ranges::sort(rows);
  for (size_t size = 0; block.items.size() < rows.size() && size < k_block_limit;) {
    const std::string& row = rows[block.items.size()];
    block.items.push_back({key_in_line(row), row});
    size += row.size();
  }
  block.introduction = fmt::format(
      "{}when one of these applies, first read it with `bellek rule KEY`, or in {}.", k_own_line, folder);
  block.ending = cut_notice(rows.size() - block.items.size(), "more rule", folder);
  return block;
}

}  // namespace bellek::store
