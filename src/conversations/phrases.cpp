#include "conversations/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "util/text.hpp"

namespace bellek::conversations {
namespace {

constexpr size_t k_longest_name = 64;
constexpr size_t k_longest_sentence = 320;
constexpr size_t k_note_size = 32;

constexpr auto k_decision_cues = std::to_array<std::string_view>(
    {"decided", "decision:", "decision**:", "i chose", "we chose", "we agreed", "ll go with", "m going with ",
     "we'll use ", "settled on", "root cause is", "root cause was", "root cause:", "the fix is to",
     "the fix is:", "karar verdi", "karar:", "kök neden"});

constexpr auto k_rule_cues =
    std::to_array<std::string_view>({"never ", "always ", "don't ", "do not ", "must ", "from now on",
                                     "remember ", "asla ", "sakın ", "her zaman", "bundan sonra", "unutma"});

bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

bool is_name_letter(char c) {
  return is_lower(c) || is_upper(c) || is_digit(c) || c == '_';
}

// Hashes and encoded data change between digits and letters again and again.
bool is_code_name(std::string_view word) {
  if (word.size() < 4 || word.size() > k_longest_name || is_digit(word[0])) return false;
  bool has_parts = false;
  int numbers = 0;
  for (size_t at = 1; at < word.size(); ++at) {
    const char before = word[at - 1];
    has_parts = has_parts || (is_upper(word[at]) && (is_lower(before) || is_digit(before))) ||
                (word[at] == '_' && before != '_' && at + 1 < word.size());
    numbers += is_digit(word[at]) && !is_digit(before) ? 1 : 0;
  }
  return has_parts && numbers <= 2;
}

bool has_cue(std::string_view text, std::span<const std::string_view> cues) {
  const std::string lower = util::ascii_lower(text);
  return std::ranges::any_of(cues, [&](auto cue) { return util::contains(lower, cue); });
}

}  // namespace

void for_each_code_name(std::string_view text, const std::function<void(std::string_view)>& visit) {
  for (size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (at < text.size() && is_name_letter(text[at])) continue;
    if (const std::string_view word = text.substr(start, at - start); is_code_name(word)) visit(word);
    start = at + 1;
  }
}

std::vector<std::string_view> decisions_in(std::string_view text) {
  std::vector<std::string_view> found;
  if (!has_cue(text, k_decision_cues)) return found;
  for (const std::string_view sentence : util::sentences(text)) {
    const bool states = !sentence.ends_with('?') && !sentence.ends_with(':') && !sentence.ends_with("**");
    if (states && sentence.size() <= k_longest_sentence && has_cue(sentence, k_decision_cues))
      found.push_back(sentence);
  }
  return found;
}

bool sets_rule(std::string_view message) {
  return message.size() <= 2 * k_longest_sentence && has_cue(message, k_rule_cues);
}

std::string clip(std::string_view text, size_t full_size, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  const size_t room = limit - std::min(limit, k_note_size);
  const std::string_view start = util::head(text, room * 2 / 3);
  const std::string_view end = util::tail(text, room / 3);
  return fmt::format("{} […{} bytes clipped…] {}", start, full_size - start.size() - end.size(), end);
}

std::string ending(std::string_view text, size_t limit) {
  constexpr std::string_view ellipsis = "…";
  if (text.size() <= limit) return std::string(text);
  std::string_view end = util::tail(text, limit - std::min(limit, ellipsis.size()));
  if (const size_t space = end.find(' '); space < end.size() / 4) end.remove_prefix(space + 1);
  return std::string(ellipsis).append(end);
}

}  // namespace bellek::conversations
