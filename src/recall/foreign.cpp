#include "recall/foreign.hpp"

#include <algorithm>

#include "recall/gate.hpp"
#include "search/query.hpp"
#include "search/terms.hpp"
#include "search/word_lists.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::recall {
namespace {

constexpr size_t k_several = 3;
constexpr float k_least_topicality = 0.5F;
constexpr float k_near_margin = -1;
constexpr size_t k_prompt_bytes = 2000;

// A name or a typing mistake in an English sentence does not make it foreign.
bool reads_as_english(std::string_view text) {
  size_t english = 0;
  size_t other = 0;
  search::for_each_word(text, [&](const search::Word& word) {
    if (word.shape == search::Word::Shape::literal || word.shape == search::Word::Shape::compound) return;
    const auto stop = search::stop_word(word.text);
    const bool is_english =
        !word.beyond_ascii && (stop == search::StopWord::english || search::is_english(word.text));
    ++(is_english ? english : other);
  });
  return english >= 2 * other ||
         (english > other && search::guess_language(text) == search::Language::english);
}

size_t foreign_words(std::string_view prompt, const Ranking& ranking) {
  prompt = util::head(util::trim(prompt), k_prompt_bytes);
  if (ranking.notes == 0 || prompt.starts_with('/') || reads_as_english(prompt)) return 0;
  const auto& matched = ranking.query.words;
  return static_cast<size_t>(
      std::ranges::count_if(search::parse_query(prompt), [&](const search::QueryWord& word) {
        const auto found = std::ranges::find(matched, word.text, &search::MatchedWord::text);
        const bool is_word =
            word.shape == search::Word::Shape::letters || word.shape == search::Word::Shape::ideograms;
        return is_word && word.topicality >= k_least_topicality &&
               (found == matched.end() || !found->known) && !search::is_english(word.text);
      }));
}

constexpr size_t k_query_bytes = 400;
constexpr size_t k_restored_names = 8;

}  // namespace

bool needs_translation(std::string_view prompt, const Ranking& ranking) {
  if (!worth_offering(ranking).empty()) return false;
  const bool shares_a_word = std::ranges::any_of(ranking.query.words, &search::MatchedWord::known);
  return foreign_words(prompt, ranking) >= (shares_a_word ? k_several : k_several - 1);
}

bool is_near_miss(std::string_view prompt, const Ranking& ranking) {
  return !ranking.hits.empty() && judge(ranking, ranking.hits.front()).margin() > k_near_margin &&
         needs_translation(prompt, ranking);
}

std::optional<std::string> query_in(std::string_view reply, std::string_view prompt) {
  static const util::Pattern no_query(
      R"((?i)^(?:[<{\[#]|i(?:['’]m| am) (?:sorry|unable|not able|afraid)|i (?:can(?:no|['’])t|won['’]t|apologi[sz]e|)"
      R"(don['’]t (?:have|understand))|i can.{1,3}t (?:help|assist|translate)|sorry\b|)"
      R"(what would you like|(?:please|could you) (?:provide|clarify)|)"
      R"(as an ai\b|sure\b|certainly\b|)"
      R"(here(?: is|.{1,3}s)\b|(?:api )?error:|invalid api key|not logged in|credit balance|you.{1,3}ve hit your)|/login\b)");
  static const util::Pattern name(
      R"([A-Za-z_][\w./:-]*(?:_\w|[a-z][A-Z]|[./][A-Za-z])[\w./:-]*\w|\b[A-Z]{2,}\w*)");
  std::string_view text = util::trim(reply);
  if (text.size() > 2 && util::contains("\"`", text.substr(0, 1)) && text.back() == text.front())
    text = text.substr(1, text.size() - 2);
  if (text.size() > k_query_bytes || util::contains(text, "\n") || text != util::printable(text) ||
      search::parse_query(text).empty() || no_query.find(text) ||
      util::one_line(text) == util::one_line(prompt) ||
      search::guess_language(text) != search::Language::english) {
    return std::nullopt;
  }
  std::string query(text);
  size_t restored = 0;
  for (const auto found : name.find_all(prompt)) {
    if (!util::contains(query, found) && restored++ < k_restored_names) query.append(" ").append(found);
  }
  return query;
}

}  // namespace bellek::recall
