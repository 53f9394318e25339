#include "search/words.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>

#include "util/text.hpp"

namespace bellek::search {
namespace {

// Longer than any word or identifier that someone would type; past it lie hashes and encoded data.
constexpr size_t k_longest_word = 96;

// Thai, Lao and kana lie below this; Han characters and Hangul syllables lie above.
constexpr char32_t k_first_han = 0x3400;

enum class Class : std::uint8_t { lower, upper, digit, mark, ideogram, joiner, dot, apostrophe, other };

// Small enough for a register.
struct Character {
  char32_t value = 0;
  std::uint8_t size = 0;
  Class type = Class::other;
};

bool is_unspaced_script(char32_t c) {
  return (c >= 0x0E00 && c <= 0x0EFF) || (c >= 0x3040 && c <= 0x30FF) || (c >= 0x3400 && c <= 0x9FFF) ||
         (c >= 0xAC00 && c <= 0xD7AF) || (c >= 0xF900 && c <= 0xFAFF) || (c >= 0x20000 && c <= 0x3FFFF);
}

Class classify_ascii(char32_t c) {
  if (c >= 'a' && c <= 'z') return Class::lower;
  if (c >= 'A' && c <= 'Z') return Class::upper;
  if (c >= '0' && c <= '9') return Class::digit;
  if (c == '_' || c == '-') return Class::joiner;
  if (c == '.') return Class::dot;
  return c == '\'' ? Class::apostrophe : Class::other;
}

Class classify(char32_t c) {
  if (c == U'’') return Class::apostrophe;
  switch (utf8proc_category(static_cast<utf8proc_int32_t>(c))) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LT:
      return Class::upper;
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
      return is_unspaced_script(c) ? Class::ideogram : Class::lower;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
      return Class::mark;
    case UTF8PROC_CATEGORY_ND:
      return Class::digit;
    default:
      return Class::other;
  }
}

bool is_letter(Class type) {
  return type == Class::lower || type == Class::upper;
}

bool is_alphanumeric(Class type) {
  return is_letter(type) || type == Class::digit;
}

void append_folded(std::string& word, const Character& c) {
  if (c.value < 0x80) {
    word += static_cast<char>(c.type == Class::upper ? c.value | 0x20U : c.value);
    return;
  }
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the enum is one of flags
  constexpr auto options = static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE |
                                                          UTF8PROC_COMPAT | UTF8PROC_STRIPMARK);
  std::array<utf8proc_int32_t, 32> parts{};
  const auto count = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(c.value), parts.data(),
                                             parts.size(), options, nullptr);
  for (const auto point : std::span(parts).first(static_cast<size_t>(std::max<utf8proc_ssize_t>(count, 0)))) {
    const auto part = static_cast<char32_t>(point);
    util::append_utf8(word, part == U'ı' ? U'i' : part);
  }
}

class Scanner {
 public:
  Scanner(std::string_view text, const std::function<void(const Word&)>& visit, bool reads_languages)
      : m_rest(text), m_visit(visit), m_reads_languages(reads_languages) {
    m_next = take();
    advance();
  }

  void run() {
    while (m_current.size > 0) {
      if (is_alphanumeric(m_current.type)) {
        if (m_reads_languages) emit_language();
        read_dotted_name();
        skip_suffix();
        m_in_sentence = true;
      } else if (m_current.type == Class::ideogram) {
        read_ideograms();
      } else {
        m_in_sentence = m_in_sentence && (m_current.value == ' ' || m_current.value == ',');
        advance();
      }
    }
  }

 private:
  Character take() {
    if (m_rest.empty()) return {};
    Character c{static_cast<unsigned char>(m_rest.front()), 1};
    if (c.value < 0x80) {
      c.type = classify_ascii(c.value);
    } else {
      const auto [value, size] = util::decode(m_rest);
      c = {value, static_cast<std::uint8_t>(size), classify(value)};
    }
    m_rest.remove_prefix(c.size);
    return c;
  }

  void advance() {
    m_previous = m_current.value;
    m_current = m_next;
    for (m_next = take(); m_next.type == Class::mark;) m_next = take();
  }

  bool skip_separator(Class type) {
    if (m_current.type != type || !is_alphanumeric(m_next.type)) return false;
    advance();
    return true;
  }

  void emit(size_t start, Word::Shape shape, bool beyond_ascii = false, bool is_name = false) {
    const auto text = std::string_view(m_word).substr(start);
    if (text.size() > 1 && text.size() <= k_longest_word) m_visit({text, shape, beyond_ascii, is_name});
  }

  // Whether the current letter is a word, and not an option (`-R`), a drive (`C:`), a key (`Ctrl+C`), a
  // variable (`r=1`) or a part of something longer (`R&D`). In lower case it also needs a space before it.
  bool letter_stands_alone() const {
    const auto is_among = [](char32_t c, std::u32string_view marks) {
      return marks.find(c) != std::u32string_view::npos;
    };
    const bool is_capital = m_current.type == Class::upper;
    const bool opens = m_previous <= ' ' || (is_capital && is_among(m_previous, U"(*`[\"/,"));
    const bool ends_sentence = m_next.value == '.' && (m_rest.empty() || m_rest.front() <= ' ');
    const bool closes = m_next.value <= ' ' || ends_sentence || is_among(m_next.value, U",;?!") ||
                        (is_capital && is_among(m_next.value, U")*`]\"/'’"));
    return opens && closes;
  }

  // Visits the language whose name starts at the current letter, if there is one. It takes no character.
  void emit_language() {
    if (m_current.size != 1 || !is_letter(m_current.type) || is_alphanumeric(m_next.type)) return;
    const std::string letter(1, static_cast<char>(m_current.value | 0x20U));
    std::string name;
    if (m_next.value == '+' && m_rest.starts_with('+') && util::is_listed(letter, "c g")) {
      name = letter + "++";
    } else if (m_next.value == '#' && util::is_listed(letter, "c f j q")) {
      name = letter + '#';
    } else if (util::is_listed(letter, "c r") && letter_stands_alone()) {
      name = letter;
    }
    if (!name.empty()) m_visit({name, Word::Shape::literal});
  }

  void read_dotted_name() {
    m_word.clear();
    int identifiers = 0;
    do {
      read_identifier();
      ++identifiers;
    } while (skip_separator(Class::dot));
    if (identifiers > 1) emit(0, Word::Shape::compound);
  }

  void read_identifier() {
    const size_t start = m_word.size();
    int parts = 0;
    do {
      read_part();
      ++parts;
    } while (is_alphanumeric(m_current.type) || skip_separator(Class::joiner));
    if (parts > 1) emit(start, Word::Shape::compound);
  }

  // Stops at a hump: before the C of `authClient`, and before the S of `HTTPServer` but not in `URLs`.
  bool at_hump(Class previous, size_t length) const {
    if (m_current.type != Class::upper || length == 0) return false;
    if (previous == Class::lower) return true;
    const bool plural =
        m_next.value == 's' && (m_rest.empty() || classify_ascii(m_rest.front()) != Class::lower);
    return length > 1 && m_next.type == Class::lower && !plural;
  }

  // Takes the lower-case ASCII letters after the current one in one step; most text is nothing else.
  void append_plain_run() {
    if (m_next.type != Class::lower || m_next.size != 1) return;
    const auto is_plain = [](char byte) { return byte >= 'a' && byte <= 'z'; };
    const auto length = static_cast<size_t>(std::ranges::find_if_not(m_rest, is_plain) - m_rest.begin());
    m_word += static_cast<char>(m_next.value);
    m_word.append(m_rest.substr(0, length));
    m_rest.remove_prefix(length);
    advance();
  }

  void read_part() {
    const size_t start = m_word.size();
    const bool is_name = m_in_sentence && start == 0 && m_current.type == Class::upper;
    bool has_digit = false;
    bool beyond_ascii = false;
    for (Class previous = Class::other;
         is_alphanumeric(m_current.type) && !at_hump(previous, m_word.size() - start);) {
      has_digit = has_digit || m_current.type == Class::digit;
      beyond_ascii = beyond_ascii || m_current.size > 1;
      append_folded(m_word, m_current);
      previous = m_current.type;
      if (previous == Class::lower) append_plain_run();
      advance();
    }
    emit(start, has_digit ? Word::Shape::literal : Word::Shape::letters, beyond_ascii, is_name);
  }

  // After one letter the apostrophe is more likely an elision (`l'eau`, `O'Brien`), and a word follows.
  void skip_suffix() {
    if (m_current.type != Class::apostrophe || (m_word.size() == 1 && m_word[0] >= 'a')) return;
    for (advance(); is_letter(m_current.type);) advance();
  }

  // Overlapping pairs, or the one character if it stands alone.
  void read_ideograms() {
    for (bool first = true; m_current.type == Class::ideogram; advance(), first = false) {
      const bool paired = m_next.type == Class::ideogram;
      m_word.clear();
      util::append_utf8(m_word, m_current.value);
      if (paired) util::append_utf8(m_word, m_next.value);
      if (paired || first) emit(0, Word::Shape::ideograms);
    }
  }

  std::string_view m_rest;
  const std::function<void(const Word&)>& m_visit;
  bool m_reads_languages;
  char32_t m_previous = 0;
  Character m_current;
  Character m_next;
  std::string m_word;
  bool m_in_sentence = false;
};

}  // namespace

void for_each_word(std::string_view text, const std::function<void(const Word&)>& visit) {
  Scanner(text, visit, false).run();
}

void for_each_search_word(std::string_view text, const std::function<void(const Word&)>& visit) {
  Scanner(text, visit, true).run();
}

std::vector<std::string_view> one_character_words(std::string_view word, Word::Shape shape) {
  std::vector<std::string_view> characters;
  if (shape != Word::Shape::ideograms) return characters;
  const size_t first_size = util::decode(word).size;
  if (first_size == word.size()) return characters;
  for (const auto character : {word.substr(0, first_size), word.substr(first_size)}) {
    if (util::decode(character).value >= k_first_han) characters.push_back(character);
  }
  return characters;
}

}  // namespace bellek::search
