#include "search/capitals.hpp"

#include <utf8proc.h>

#include <algorithm>

#include "util/text.hpp"

namespace bellek::search {
namespace {

constexpr size_t k_typed_bytes = 4096;
// Acronyms are shorter than this.
constexpr size_t k_shouted_letters = 5;

template <typename Visit>
void for_each_character(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const auto [value, size] = util::decode(text);
    visit(static_cast<utf8proc_int32_t>(value));
    text.remove_prefix(size);
  }
}

struct Casing {
  size_t upper = 0;
  size_t lower = 0;
  bool beyond_ascii = false;  // in a capital
};

Casing casing_of(std::string_view text) {
  Casing casing;
  for_each_character(text, [&](utf8proc_int32_t character) {
    const auto category = utf8proc_category(character);
    casing.upper += category == UTF8PROC_CATEGORY_LU ? 1 : 0;
    casing.lower += category == UTF8PROC_CATEGORY_LL ? 1 : 0;
    casing.beyond_ascii = casing.beyond_ascii || (category == UTF8PROC_CATEGORY_LU && character >= 0x80);
  });
  return casing;
}

bool is_in_capitals(std::string_view word) {
  const Casing casing = casing_of(word);
  return casing.upper > 1 && casing.lower == 0 && !util::contains(word, "_");
}

bool is_long_and_in_capitals(std::string_view word) {
  return is_in_capitals(word) && casing_of(word).upper >= k_shouted_letters;
}

std::string in_lower_case(std::string_view word, bool is_turkish) {
  std::string lower;
  for_each_character(word, [&](utf8proc_int32_t character) {
    util::append_utf8(
        lower, is_turkish && character == 'I' ? U'ı' : static_cast<char32_t>(utf8proc_tolower(character)));
  });
  return lower;
}

}  // namespace

std::string without_shouting(std::string_view query) {
  if (query.size() > k_typed_bytes) return std::string(query);
  const auto words = util::split(query, ' ');
  const Casing whole = casing_of(query);
  const bool is_all_shouted =
      whole.upper > 2 * whole.lower && std::ranges::any_of(words, is_long_and_in_capitals);
  const bool is_turkish =
      util::contains(query, "İ") || util::contains(query, "Ğ") || util::contains(query, "Ş");
  std::string calm;
  size_t done = 0;
  for (const std::string_view word : words) {
    if (!is_in_capitals(word) || !(is_all_shouted || casing_of(word).beyond_ascii)) continue;
    const auto start = static_cast<size_t>(word.data() - query.data());
    calm.append(query.substr(done, start - done)).append(in_lower_case(word, is_turkish));
    done = start + word.size();
  }
  return calm.append(query.substr(done));
}

}  // namespace bellek::search
