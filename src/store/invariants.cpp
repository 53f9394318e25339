#include "store/invariants.hpp"

#include "store/front_matter.hpp"
#include "util/markdown.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

// Nobody wraps a line that is shorter.
constexpr size_t k_wrapped_bytes = 60;

bool continues(std::string_view previous, std::string_view line) {
  static const util::Pattern opening(R"(^[\s>]*+(?:(?:[-*+]|\d+[.)])\s|•|\|))");
  static const util::Pattern going_on(R"((*UTF)^[\s>]*+(?![^\s:]+:\s)[\p{Ll}(])");
  if (opening.find(line)) return false;
  if (line.starts_with(' ') || line.starts_with('\t') || line.starts_with("<!--")) return true;
  const bool is_cut =
      previous.size() >= k_wrapped_bytes && !previous.ends_with('.') && !previous.ends_with("-->");
  return (is_cut || previous.ends_with(',')) && going_on.find(util::valid_utf8(line));
}

}  // namespace

std::vector<Invariant> parse_invariants(std::string_view memory) {
  const FrontMatter matter = parse_front_matter(memory);
  const auto is_fenced = util::fenced_rows(memory);
  std::vector<Invariant> found;
  for (const util::Block& block : util::parse_blocks(memory)) {
    if (block.type == util::Block::Type::comment || memory[block.begin] == '#' ||
        (block.begin >= matter.begin && block.begin < matter.end))
      continue;
    const size_t first = found.size();
    std::string_view previous;
    std::uint32_t number = block.line - 1;
    for (const auto line : util::lines(block.in(memory))) {
      ++number;
      if (line.find_first_not_of("-= \t") == std::string_view::npos) continue;
      const auto begin = static_cast<std::uint32_t>(line.begin() - memory.begin());
      const bool is_code = block.type == util::Block::Type::code || is_fenced[number - 1];
      if (previous.empty() || !(is_code || continues(previous, line)))
        found.push_back({begin, begin, number});
      found.back().end = begin + static_cast<std::uint32_t>(line.size());
      found.back().last_line = number;
      previous = line;
    }
    // The items under "Never commit these:" mean nothing without it.
    if (block.type == util::Block::Type::item && found.size() > first &&
        found[first].in(memory).ends_with(':')) {
      found[first].end = found.back().end;
      found[first].last_line = found.back().last_line;
    }
  }
  return found;
}

}  // namespace bellek::store
