#include "learning/terse.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "util/markdown.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

// A word counts only between spaces and punctuation, never as part of a path, flag or identifier.
// Code, quotations, links and comments are skipped whole.
std::string any_of_words(std::string_view words) {
  return fmt::format(
      R"re((*UTF)(*UCP)(?xi) (?: `[^`]*+` | "[^"]*+" | “[^”]*+” | (?<!\w)'[^']*+'(?!\w) | <!--.*?--> | \[[^\]]*+\]\([^)]*+\) ) (*SKIP)(*F)
      | (?<![^\s(]) (?: {} ) (?= [,;:.!?]?+ (?:\s|$) ) )re",
      words);
}

constexpr std::string_view k_hedges = R"(
    maybe | perhaps | probably | possibly | presumably | apparently | seemingly | i\ (?:think|believe|guess|suspect) | it\ seems(?:\ that)?
  | belki | san[ıI]r[ıI]m | sanirim | muhtemelen | galiba | herhalde | bence | sanki )";
constexpr std::string_view k_hedging_verbs =
    R"( might | seems? | appears?\ to | likely | not\ sure | could\ be | olabilir | gibi\ görünüyor | emin\ değilim )";
constexpr std::string_view k_causes = R"( because(?!\ of) | çünkü | cunku )";

// Not where the word counts (`once a day`, `yalnızca bir`), names something (`plan A`), or is what a
// negation denies (`not just`).
constexpr std::string_view k_padding = R"(
    the
  | (?<!once\ |twice\ |times\ |half\ ) (?-i: an? | (?<![\w)]\ )An?(?=\ \p{Ll})(?!\ records?\b) )
    (?=\ \S\S) (?!\ (?:few|little|single|and|or|second|minute|hour|day|week|month|year)\b)
  | (?<!not\ |n't\ |never\ )
    (?: just(?!\ (?:one|once|after|before|below|above|under|over|as|in|\d)) | really | basically | actually
      | simply | very | quite | essentially | obviously )
  | of\ course | please | note\ that | in\ order(?=\ to)
  | however | therefore | moreover | furthermore | additionally | thus | hence | consequently
  | (?<=\p{L}\ ) (?<!yalnızca\ |yalnız\ |sadece\ |tek\ |fazla\ |az\ |çok\ |her\ |hiç\ |herhangi\ |d[ae]\ |başına\ )
    bir(?=\ )(?!\ (?:kez|kere|defa|tane|saniye|dakika|saat|gün|hafta|ay|yıl))
  | aslında | aslinda | gerçekten | oldukça | yani | işte | tabii\ ki
  | ayrıca | ayrica | dolayısıyla | bu\ nedenle | bu\ yüzden | bununla\ birlikte )";

std::vector<std::string> distinct(const std::vector<std::string_view>& words) {
  std::vector<std::string> kept;
  for (const auto word : words) {
    if (std::ranges::count(kept, util::ascii_lower(word)) == 0) kept.push_back(util::ascii_lower(word));
  }
  return kept;
}

// Each word goes with the comma and the space after it.
std::string without(std::string_view line, const std::vector<std::string_view>& words) {
  std::string result;
  const auto* done = line.begin();
  for (const auto word : words) {
    result.append(done, word.begin());
    auto rest = line.substr(static_cast<size_t>(word.end() - line.begin()));
    if (rest.starts_with(',')) rest.remove_prefix(1);
    done = rest.begin() + (rest.starts_with(' ') ? 1 : 0);
  }
  return std::string(util::trim(util::without_comments(result.append(done, line.end()))));
}

struct Line {
  size_t number;
  std::string_view text;
};

std::vector<Line> prose_lines(std::string_view markdown) {
  std::vector<Line> found;
  const auto is_fenced = util::fenced_rows(markdown);
  for (const auto& block : util::parse_blocks(markdown)) {
    if (block.type == util::Block::Type::code || block.type == util::Block::Type::comment) continue;
    size_t number = block.line;

    for (const auto line : util::lines(block.in(markdown))) {
      if (!is_fenced[number - 1]) found.push_back({number, line});
      ++number;
    }
  }
  return found;
}

}  // namespace

std::vector<std::string> hedges_in(std::string_view text) {
  static const util::Pattern hedge(any_of_words(fmt::format("{} | {}", k_hedges, k_hedging_verbs)));
  std::vector<std::string_view> found;
  for (const auto& line : prose_lines(text))
    std::ranges::copy(hedge.find_all(line.text), std::back_inserter(found));
  return distinct(found);
}

std::vector<Wordiness> lint_terse(std::string_view markdown) {
  static const util::Pattern droppable(any_of_words(fmt::format("{} | {}", k_hedges, k_padding)));
  // Dropping one of these would change the sentence, so they are reported but never rewritten.
  static const util::Pattern hedging_verb(any_of_words(fmt::format("{} | {}", k_hedging_verbs, k_causes)));
  std::vector<Wordiness> found;
  for (const auto& [number, line] : prose_lines(markdown)) {
    if (const auto words = droppable.find_all(line); !words.empty()) {
      found.push_back({number, fmt::format("not terse ({}); try: {}", fmt::join(distinct(words), ", "),
                                           without(line, words))});
    } else if (const auto verbs = hedging_verb.find_all(line); !verbs.empty()) {
      found.push_back({number, fmt::format("not terse ({}); state it plainly, or leave it out",
                                           fmt::join(distinct(verbs), ", "))});
    }
  }
  return found;
}

}  // namespace bellek::learning
