#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "search/words.hpp"

namespace bellek::search {

// How a text's words become terms. Snowball's Turkish is uneven, and five-letter prefixes did better,
// so they serve every language but English.
enum class Language : std::uint8_t { english, other };

Language guess_language(std::string_view text);

// The term under which a word is indexed in text of that language.
std::string term_of(std::string_view word, Word::Shape shape, Language language);

// The terms that a word of a query may be indexed under, its English one first.
std::vector<std::string> terms_of(std::string_view word, Word::Shape shape);

// Details refine a match on a term: that it follows another term, or has more of the word's letters.
std::uint64_t pair_detail(std::string_view previous_term, std::string_view term);
std::uint64_t form_detail(std::string_view word);

// Differs between builds that would give other terms, as another release of Snowball or Unicode may.
std::uint64_t terms_fingerprint();

}  // namespace bellek::search
