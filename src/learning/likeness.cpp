#include "learning/likeness.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "search/terms.hpp"
#include "search/word_lists.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

// Sentences with this much in common are about one thing.
constexpr float k_same_subject = 0.7F;
constexpr size_t k_sentence_limit = 200;

using Terms = std::set<std::string>;

struct Sentence {
  std::string_view text;
  Terms terms;
};

// What a text is about: not whether it affirms, nor its numbers.
Terms terms_of(std::string_view text) {
  Terms terms;
  const auto language = search::guess_language(text);
  search::for_each_word(text, [&](const search::Word& word) {
    const bool counts = word.shape != search::Word::Shape::compound &&
                        search::stop_word(word.text) == search::StopWord::no && word.text != "never" &&
                        word.text != "always" &&
                        word.text.find_first_not_of("0123456789") != std::string_view::npos;
    if (counts) terms.insert(search::term_of(word.text, word.shape, language));
  });
  return terms;
}

bool is_negated(std::string_view text) {
  static const util::Pattern negation(
      R"((*UTF)(*UCP)(?xi) \b(?: not|never|no|cannot|avoid|değil\w*|degil\w*|asla|yok\w* )\b | n['’]t\b
                                         | \w\w m(?:[ae]z|[ıiuü]yor|[ae]m[ae]l[ıi]|[ae]y[ıi]n)\w*\b )");
  return negation.find(text).has_value();
}

std::set<std::string_view> numbers_in(std::string_view text) {
  static const util::Pattern number(R"((?<![\w.])\d+(?:[.,]\d+)*)");
  const auto found = number.find_all(text);
  return {found.begin(), found.end()};
}

std::vector<Sentence> sentences_of(std::string_view text) {
  static const util::Pattern sentence(
      R"((?m)^#[^\n]*+\n?(*SKIP)(*F)|[^\s#.!?;-](?:[^.!?;\n]|[.!?](?=\S)|\n(?![\s#*-]))*+)");
  std::vector<Sentence> found;
  for (const auto one : sentence.find_all(text)) {
    if (found.size() == k_sentence_limit) break;
    if (Terms terms = terms_of(one); terms.size() >= 2) found.push_back({one, std::move(terms)});
  }
  return found;
}

float share_in(const Terms& part, const Terms& whole) {
  const auto shared =
      std::ranges::count_if(part, [&](const std::string& term) { return whole.contains(term); });
  return part.empty() ? 0 : static_cast<float>(shared) / static_cast<float>(part.size());
}

bool disagree(std::string_view a, std::string_view b) {
  const auto ours = numbers_in(a);
  const auto theirs = numbers_in(b);
  const bool other_numbers = !std::ranges::includes(ours, theirs) && !std::ranges::includes(theirs, ours);
  return other_numbers || is_negated(a) != is_negated(b);
}

}  // namespace

float containment(std::string_view claim, std::string_view text) {
  return share_in(terms_of(claim), terms_of(text));
}

std::string contradicted_sentence(std::string_view claim, std::string_view text) {
  const auto theirs = sentences_of(text);
  for (const auto& own : sentences_of(claim)) {
    const auto likeness = [&](const Sentence& other) {
      return (share_in(own.terms, other.terms) + share_in(other.terms, own.terms)) / 2;
    };
    const auto nearest = std::ranges::max_element(theirs, {}, likeness);
    if (nearest != theirs.end() && likeness(*nearest) >= k_same_subject && disagree(own.text, nearest->text))
      return util::one_line(nearest->text);
  }
  return {};
}

bool says_the_same(std::string_view a, std::string_view b, float least) {
  return std::max(containment(a, b), containment(b, a)) >= least && contradicted_sentence(a, b).empty();
}

}  // namespace bellek::learning
