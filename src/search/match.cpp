#include "search/match.hpp"

#include <algorithm>

#include "search/word_lists.hpp"

namespace bellek::search {
namespace {

// Only the first unknown words of a long prompt are worth the time.
constexpr size_t k_expanded_words = 24;
// A pair of words in order, or a word's fuller form, counts as this much of a further word.
constexpr float k_detail_weight = 0.5F;

void add(Sum& sum, float score, float topicality) {
  sum.all += score;
  sum.topical += score * topicality;
}

Sum mean(Sum a, Sum b) {
  return {(a.all + b.all) / 2, (a.topical + b.topical) / 2};
}

// A word counts once in each place, through the best of its stand-ins there.
void add_best(const std::vector<StandIn>& stand_ins, std::vector<Scored> WordScores::* places,
              std::vector<Evidence>& sums) {
  std::vector<Sum> best(sums.size());
  for (const auto& stand_in : stand_ins) {
    for (const auto& [id, score] : stand_in.scores.*places) {
      const float weighted = score * stand_in.weight;
      if (weighted > best[id].all) best[id] = {weighted, weighted * stand_in.topicality};
    }
  }
  for (size_t id = 0; id < sums.size(); ++id) {
    sums[id].expanded.all += best[id].all;
    sums[id].expanded.topical += best[id].topical;
  }
}

class Matcher {
 public:
  explicit Matcher(const Collection& collection)
      : m_collection(collection),
        m_match{.documents = std::vector<Evidence>(collection.document_count()),
                .chunks = std::vector<Evidence>(collection.chunk_count()),
                .query = {.highest_idf = collection.highest_idf()}} {}

  void add_word(const QueryWord& word) {
    const bool known =
        std::ranges::any_of(word.terms, [this](const auto& term) { return m_collection.holds(term); });
    WordScores scores = m_collection.score(known ? forms_across_languages(m_collection, word) : word.terms);
    if (!known && word.shape == Word::Shape::compound) return;  // its parts speak for it
    m_match.query.words.push_back({word.text, known});
    add(m_match.query.idf, scores.idf, word.topicality);
    if (known) {
      add_known(word, std::move(scores));
    } else {
      add_unknown(word, scores.idf);
    }
  }

  Match finish() {
    if (m_unknown_idf > 0) m_match.query.unknown_share = m_unknown_idf / m_match.query.idf.all;
    std::vector<Evidence> best(m_match.documents.size());
    for (std::uint32_t chunk = 0; chunk < m_match.chunks.size(); ++chunk) {
      Evidence& leader = best[m_collection.document_of(chunk)];
      if (m_match.chunks[chunk].total() > leader.total()) leader = m_match.chunks[chunk];
    }
    for (size_t id = 0; id < best.size(); ++id) {
      Evidence& whole = m_match.documents[id];
      whole = {mean(whole.direct, best[id].direct), mean(whole.expanded, best[id].expanded)};
    }
    return std::move(m_match);
  }

 private:
  void add_direct(const WordScores& scores, float weight, float topicality) {
    for (const auto& [id, score] : scores.documents)
      add(m_match.documents[id].direct, weight * score, topicality);
    for (const auto& [id, score] : scores.chunks) add(m_match.chunks[id].direct, weight * score, topicality);
  }

  void add_known(const QueryWord& word, WordScores scores) {
    add_direct(scores, 1, word.topicality);
    if (word.shape == Word::Shape::compound) return;
    if (word.shape == Word::Shape::letters) add_direct(score_form(word), k_detail_weight, word.topicality);
    if (m_previous != nullptr) {
      add_direct(score_pair(word, scores), k_detail_weight,
                 std::min(word.topicality, m_previous->topicality));
    }
    m_previous = &word;
    m_previous_chunks = std::move(scores.chunks);
  }

  // Where a word that matched by its prefix also has the query's next letters.
  WordScores score_form(const QueryWord& word) const {
    const WordScores by_prefix = m_collection.score(std::vector{word.terms.back()});
    return m_collection.score_detail(by_prefix.chunks, std::array{form_detail(word.text)});
  }

  // Where the word follows the one before it in the query.
  WordScores score_pair(const QueryWord& word, const WordScores& scores) const {
    return m_collection.score_pair(m_previous_chunks, scores.chunks,
                                   std::array{pair_detail(m_previous->terms.front(), word.terms.front()),
                                              pair_detail(m_previous->terms.back(), word.terms.back())});
  }

  void add_unknown(const QueryWord& word, float idf) {
    m_previous = nullptr;
    m_unknown_idf += idf;
    m_match.query.names_the_unknown =
        m_match.query.names_the_unknown || word.is_name || word.shape == Word::Shape::compound;
    if (word.shape == Word::Shape::literal || m_expanded++ >= k_expanded_words) return;
    const auto stand_ins = find_stand_ins(m_collection, word);
    if (stand_ins.empty()) return;
    add_best(stand_ins, &WordScores::documents, m_match.documents);
    add_best(stand_ins, &WordScores::chunks, m_match.chunks);
    auto& listed = m_match.query.words.back().stand_ins;
    for (const auto& stand_in : stand_ins) {
      if (std::ranges::count(listed, stand_in.word) == 0) listed.push_back(stand_in.word);
    }
  }

  const Collection& m_collection;
  Match m_match;
  float m_unknown_idf = 0;
  size_t m_expanded = 0;
  const QueryWord* m_previous = nullptr;  // if it was known
  std::vector<Scored> m_previous_chunks;
};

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

// A pair of ideograms that no document holds may be a word of one character and its neighbour. That is only
// a guess, so it helps to rank and is not topical.
void add_characters(const Collection& collection, const QueryWord& word, std::vector<StandIn>& stand_ins) {
  constexpr float weight = 0.3F;
  for (const auto character : one_character_words(word.text, word.shape)) {
    auto scores = collection.score(std::vector{std::string(character)});
    if (!scores.documents.empty())
      stand_ins.push_back({std::string(character), weight, 0, std::move(scores)});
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

Match match(const Collection& collection, const std::vector<QueryWord>& query) {
  Matcher matcher(collection);
  for (const auto& word : query) matcher.add_word(word);
  return matcher.finish();
}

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
  add_characters(collection, word, stand_ins);
  std::ranges::stable_sort(stand_ins, std::greater(), &StandIn::weight);
  return stand_ins;
}

}  // namespace bellek::search
