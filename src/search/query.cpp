#include "search/query.hpp"

#include <algorithm>

#include "search/capitals.hpp"
#include "search/terms.hpp"
#include "search/word_lists.hpp"
#include "util/sections.hpp"
#include "util/text.hpp"

namespace bellek::search {
namespace {

// People put their question before or after what they paste.
constexpr size_t k_end_bytes = 2048;
constexpr size_t k_middle_bytes = size_t{2} << 20U;
constexpr size_t k_word_limit = 3000;

// Years, counts and versions match by chance; a status code or a port does not.
constexpr float k_number_topicality = 0.3F;

bool is_number(const QueryWord& word) {
  return word.text.find_first_not_of("0123456789") == std::string::npos;
}

float topicality_of(const QueryWord& word) {
  if (is_number(word)) {
    const bool is_year =
        word.text.size() == 4 && (word.text.starts_with("19") || word.text.starts_with("20"));
    const bool is_code = word.shape == Word::Shape::literal && word.text.size() >= 3 &&
                         word.text.size() <= 5 && !is_year && !word.text.ends_with("00");
    return is_code ? 1 : k_number_topicality;
  }
  const float own = topicality(word.terms.front());
  if (word.translations.empty()) return own;
  // The everyday prompts are nearly all English, so a Turkish word is as common as its translation.
  return std::min(own, topicality(term_of(word.translations.front().word, word.shape, Language::english)));
}

class QueryReader {
 public:
  void read(std::string_view text) {
    for_each_search_word(text, [this](const Word& word) { add(word); });
  }

  // Pasted logs repeat themselves but for their times and ids, so each run between spaces is read
  // once, and not at all if it has several digits.
  void skim(std::string_view text) {
    util::StringTableBuilder seen;
    size_t start = 0;
    size_t digits = 0;
    for (size_t at = 0; at < text.size() && m_words.size() < k_word_limit; ++at) {
      const auto byte = static_cast<unsigned char>(text[at]);
      digits += byte >= '0' && byte <= '9' ? 1 : 0;
      if (byte > ' ') continue;
      const auto run = util::head(text.substr(start, at - start), k_end_bytes);
      if (digits < 4 && run.size() > 2 && seen.insert(run)) read(run);
      start = at + 1;
      digits = 0;
    }
  }

  std::vector<QueryWord> take() {
    // Among many numbers, as in a log or an address, none stands out as a code.
    if (std::ranges::count_if(m_words, is_number) > 2) {
      for (auto& word : m_words) word.topicality = is_number(word) ? k_number_topicality : word.topicality;
    }
    return std::move(m_words);
  }

 private:
  void add(const Word& word) {
    if (!m_seen_words.insert(word.text) || stop_word(word.text) != StopWord::no) return;
    auto terms = terms_of(word.text, word.shape);
    if (!m_seen_terms.insert(terms.front())) return;
    QueryWord added{std::string(word.text), word.shape, std::move(terms)};
    if (word.shape == Word::Shape::letters) added.translations = glossary_translations(word.text);
    added.is_name = word.is_name && word.shape == Word::Shape::letters && word.text.size() > 2;
    added.topicality = topicality_of(added);
    m_words.push_back(std::move(added));
  }

  util::StringTableBuilder m_seen_words;
  util::StringTableBuilder m_seen_terms;
  std::vector<QueryWord> m_words;
};

}  // namespace

std::vector<QueryWord> parse_query(std::string_view text) {
  QueryReader reader;
  if (text.size() <= 2 * k_end_bytes) {
    reader.read(without_shouting(text));
  } else {
    reader.read(util::head(text, k_end_bytes));
    reader.read(util::tail(text, k_end_bytes));
    reader.skim(util::head(text, k_middle_bytes));
  }
  return reader.take();
}

}  // namespace bellek::search
