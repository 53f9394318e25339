#include "search/terms.hpp"

#include <libstemmer.h>
#include <utf8proc.h>

#include <memory>
#include <new>

#include "search/word_lists.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::search {
namespace {

constexpr size_t k_prefix_letters = 5;
constexpr size_t k_form_bytes = 7;

std::string english_stem(std::string_view word) {
  thread_local const std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)> stemmer(
      sb_stemmer_new("english", nullptr), sb_stemmer_delete);
  const sb_symbol* stem = sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                                          static_cast<int>(word.size()));
  if (stem == nullptr) throw std::bad_alloc();
  return {reinterpret_cast<const char*>(stem), static_cast<size_t>(sb_stemmer_length(stemmer.get()))};
}

// The star keeps the prefix of `interval` apart from the English word `inter`.
std::string prefix_term(std::string_view word) {
  size_t size = 0;
  for (size_t letter = 0; letter < k_prefix_letters && size < word.size(); ++letter)
    size += util::decode(word.substr(size)).size;
  return std::string(word.substr(0, size)) + '*';
}

}  // namespace

Language guess_language(std::string_view text) {
  int english = 0;
  int other = 0;
  for_each_word(util::head(text, 2000), [&](const Word& word) {
    const StopWord stop = stop_word(word.text);
    english += stop == StopWord::english && !word.beyond_ascii ? 1 : 0;
    other += stop == StopWord::turkish || word.beyond_ascii ? 1 : 0;
  });
  return other > english ? Language::other : Language::english;
}

std::string term_of(std::string_view word, Word::Shape shape, Language language) {
  if (shape == Word::Shape::literal || shape == Word::Shape::ideograms) return std::string(word);
  return language == Language::english || shape == Word::Shape::compound ? english_stem(word)
                                                                         : prefix_term(word);
}

std::vector<std::string> terms_of(std::string_view word, Word::Shape shape) {
  std::vector<std::string> terms{term_of(word, shape, Language::english)};
  if (shape == Word::Shape::letters) terms.push_back(prefix_term(word));
  return terms;
}

std::uint64_t pair_detail(std::string_view previous_term, std::string_view term) {
  return util::hash(term, util::hash(previous_term));
}

std::uint64_t form_detail(std::string_view word) {
  return util::hash(word.substr(0, k_form_bytes));
}

std::uint64_t terms_fingerprint() {
  // Snowball has no version call, so ask it about words whose stems its releases changed.
  std::string stems = utf8proc_unicode_version();
  for (const char* word : {"added", "university", "emergency", "organization", "evening", "geologist"})
    stems += english_stem(word);
  return util::hash(stems);
}

}  // namespace bellek::search
