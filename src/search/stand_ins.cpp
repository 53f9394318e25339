#include "search/stand_ins.hpp"

#include <algorithm>

#include "search/glossary.hpp"
#include "search/lexicon.hpp"
#include "search/word_lists.hpp"

namespace bellek::search {
namespace {

// A similarity counts for nothing at `none`, and in full from `full`.
struct Source {
  float none;
  float full;
  size_t limit;  // on the stand-ins taken from it
};
constexpr Source k_glossary{0, 1, SIZE_MAX};
constexpr Source k_lexicon{0.35F, 0.8F, SIZE_MAX};
constexpr Source k_cognates{0.5F, 0.85F, 3};
// What the other sources suggest counts for less once the glossary has answered.
constexpr float k_second_opinion = 0.5F;
// A word of the general language has more meanings than a word of the trade.
constexpr float k_general_trust = 0.85F;

void add_known(const Collection& collection, std::vector<Neighbour> neighbours, Source source, float trust,
               std::vector<StandIn>& stand_ins) {
  std::ranges::sort(neighbours, [](const Neighbour& a, const Neighbour& b) {
    return std::tie(b.similarity, a.word) < std::tie(a.similarity, b.word);
  });
  std::vector<std::string> tried;
  for (auto& [word, similarity] : neighbours) {
    const float weight = std::min(1.0F, (similarity - source.none) / (source.full - source.none));
    if (source.limit == 0 || weight <= 0) return;
    const auto terms = terms_of(word, Word::Shape::letters);
    if (std::ranges::count(tried, terms.front()) > 0) continue;
    auto scores = collection.score(terms);
    if (scores.documents.empty()) continue;
    tried.push_back(terms.front());
    stand_ins.push_back({std::move(word), trust * weight, topicality(terms.front()), std::move(scores)});
    --source.limit;
  }
}

// Those of an English word's Turkish translations that the collection has.
std::vector<std::string> turkish_terms_for(const Collection& collection, const QueryWord& word) {
  std::vector<std::string> terms;
  if (word.shape != Word::Shape::letters || !collection.has_other_languages()) return terms;
  for (const auto stem : turkish_stems_for(word.terms.front())) {
    if (std::string term = term_of(stem, word.shape, Language::other); collection.holds(term))
      terms.push_back(std::move(term));
  }
  return terms;
}

}  // namespace

std::vector<std::string> forms_across_languages(const Collection& collection, const QueryWord& word) {
  std::vector<std::string> terms = word.terms;
  std::ranges::move(turkish_terms_for(collection, word), std::back_inserter(terms));
  // Only where the word itself is Turkish here: `red` and `say` are English words too.
  const bool is_turkish = !word.translations.empty() && collection.holds(word.terms.back()) &&
                          !collection.holds(word.terms.front());
  if (is_turkish) terms.push_back(term_of(word.translations.front().word, word.shape, Language::english));
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

std::vector<StandIn> find_stand_ins(const Collection& collection, const QueryWord& word) {
  std::vector<StandIn> stand_ins;
  add_known(collection, word.translations, k_glossary, 1, stand_ins);
  for (const auto& term : turkish_terms_for(collection, word)) {
    stand_ins.push_back(
        {term.substr(0, term.size() - 1), 1, word.topicality, collection.score(std::vector{term})});
  }
  const float trust = stand_ins.empty() ? 1 : k_second_opinion;
  // An English word is spelt as it was meant: `his` is not a feeling, and `getting` is no way to write
  // `cutting`.
  const bool may_be_foreign = !is_english(word.text);
  if (may_be_foreign)
    add_known(collection, general_translations(word.text), k_glossary, k_general_trust * trust, stand_ins);
  add_known(collection, english_neighbours(word.text), k_lexicon, trust, stand_ins);
  if (may_be_foreign)
    add_known(collection, collection.cognates(word.text, k_cognates.none), k_cognates, trust, stand_ins);
  std::ranges::stable_sort(stand_ins, std::greater(), &StandIn::weight);
  return stand_ins;
}

}  // namespace bellek::search
