#include "steering/trigger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "search/query.hpp"
#include "search/terms.hpp"
#include "search/word_lists.hpp"
#include "util/hash.hpp"
#include "util/pattern.hpp"
#include "util/sections.hpp"
#include "util/text.hpp"

namespace bellek::steering {
namespace {

constexpr float k_needed_share = 0.7F;
constexpr float k_least_weight = 0.5F;
constexpr float k_vague_weight = 0.1F;
constexpr float k_least_similarity = 0.6F;
// A pasted log holds every word by chance, and the request stands at one end of it.
constexpr size_t k_end_bytes = 400;

// Stems that tell when, and not what.
constexpr std::string_view k_timing =
    "befor after when whenev while dure ani everi alway time onc sonra zaman";
// Stems of verbs that stand for any work on a thing.
constexpr std::string_view k_vague = "chang edit touch modifi add work write updat creat make use new do run";

// One of a word's terms. The words of a clause, and the terms of a word, follow each other.
struct Term {
  std::uint64_t hash;
  float weight;
  std::uint16_t clause;
  std::uint16_t word;
};

std::vector<std::string> english_stems(const search::QueryWord& word, bool is_foreign) {
  std::vector<std::string> stems{word.terms.front()};
  const bool asks_lexicon = is_foreign && word.translations.empty();
  for (const auto& [other, similarity] :
       asks_lexicon ? search::english_neighbours(word.text) : word.translations) {
    if (!asks_lexicon || similarity >= k_least_similarity)
      stems.push_back(search::term_of(other, search::Word::Shape::letters, search::Language::english));
  }
  return stems;
}

bool is_foreign(const search::QueryWord& word) {
  return word.shape == search::Word::Shape::letters && !search::is_english(word.text);
}

// Equal first letters count only if one of the two words is foreign: `migrasyon` is a migration, but a
// contract is no control.
std::uint64_t prefix_hash(const search::QueryWord& word, bool of_foreign_word) {
  return util::hash(word.terms.back(), of_foreign_word ? 1 : 2);
}

bool has_stem_in(const search::QueryWord& word, std::string_view list) {
  return std::ranges::any_of(english_stems(word, is_foreign(word)),
                             [&](const std::string& stem) { return util::is_listed(stem, list); });
}

bool is_vague(const search::QueryWord& word) {
  return has_stem_in(word, k_vague);
}

// "renaming or dropping a column, or an index" has three, and the first borrows its object.
std::vector<std::vector<search::QueryWord>> alternatives_of(std::string_view when) {
  static const util::Pattern separator(R"((?i)[,;]| (?:or|veya|ya da) |$)");
  std::vector<std::vector<search::QueryWord>> clauses;
  for (auto found = separator.find(when); found && !when.empty(); found = separator.find(when)) {
    auto words = search::parse_query({when.begin(), found->begin()});
    std::erase_if(words, [](const auto& word) { return util::is_listed(word.terms.front(), k_timing); });
    if (!words.empty()) clauses.push_back(std::move(words));
    when = {found->end(), when.end()};
  }
  for (size_t at = clauses.size(); at > 1; --at) {
    auto& earlier = clauses[at - 2];
    if (earlier.size() == 1 && earlier.front().text.ends_with("ing"))
      earlier.insert(earlier.end(), clauses[at - 1].begin() + 1, clauses[at - 1].end());
  }
  std::erase_if(clauses, [](const auto& words) { return std::ranges::all_of(words, is_vague); });
  return clauses;
}

}  // namespace

std::string compile_trigger(std::string_view when) {
  std::vector<Term> terms;
  Term next{};
  for (const auto& clause : alternatives_of(util::head(when, 2 * k_end_bytes))) {
    ++next.clause;
    for (const auto& word : clause) {
      ++next.word;
      next.weight = is_vague(word) ? k_vague_weight : std::max(k_least_weight, word.topicality);
      const auto add = [&](std::uint64_t hash) {
        terms.push_back({hash, next.weight, next.clause, next.word});
      };
      for (const auto& stem : english_stems(word, is_foreign(word))) add(util::hash(stem));
      add(prefix_hash(word, true));
      if (is_foreign(word)) add(prefix_hash(word, false));
    }
  }
  return std::string(util::bytes_of(std::span<const Term>(terms)));
}

TriggerMatcher::TriggerMatcher(std::string_view text) {
  const std::string ends =
      text.size() <= 2 * k_end_bytes
          ? std::string(text)
          : fmt::format("{}\n{}", util::head(text, k_end_bytes), util::tail(text, k_end_bytes));
  for (const auto& word : search::parse_query(ends)) {
    for (const auto& stem : english_stems(word, is_foreign(word))) m_terms.insert(util::hash(stem));
    m_terms.insert(prefix_hash(word, is_foreign(word)));
  }
}

float TriggerMatcher::match(std::string_view compiled) const {
  std::vector<Term> terms(compiled.size() / sizeof(Term));
  std::ranges::copy(compiled.substr(0, terms.size() * sizeof(Term)), reinterpret_cast<char*>(terms.data()));
  float best = 0;
  float total = 0;
  float found = 0;
  bool has_word = false;
  for (size_t at = 0; at < terms.size(); ++at) {
    const Term* next = at + 1 < terms.size() ? &terms[at + 1] : nullptr;
    has_word = has_word || m_terms.contains(terms[at].hash);
    if (next != nullptr && next->word == terms[at].word) continue;
    total += terms[at].weight;
    found += std::exchange(has_word, false) ? terms[at].weight : 0;
    if (next != nullptr && next->clause == terms[at].clause) continue;
    if (found >= k_needed_share * total) best = std::max(best, found);
    total = found = 0;
  }
  return best;
}

}  // namespace bellek::steering
