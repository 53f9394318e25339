#include "search/word_lists.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "search/terms.hpp"
#include "util/embed.hpp"
#include "util/pattern.hpp"
#include "util/sections.hpp"
#include "util/text.hpp"

EMBED_FILE(english_stop_words, "data/stop-words-en.txt")
EMBED_FILE(turkish_stop_words, "data/stop-words-tr.txt")
EMBED_FILE(everyday_words, "data/everyday-words.tsv")
EMBED_FILE(glossary_file, "data/glossary-tr.tsv")
EMBED_FILE(general_file, "data/general-tr.tsv")
EMBED_FILE(lexicon_file, "data/lexicon.bin")

namespace bellek::search {
namespace {

class StopWords {
 public:
  StopWords() {
    add(english_stop_words());
    m_english_count = m_words.size();
    add(turkish_stop_words());
  }

  StopWord find(std::string_view word) const {
    const auto id = m_words.view().find(word);
    if (!id) return StopWord::no;
    return *id < m_english_count ? StopWord::english : StopWord::turkish;
  }

 private:
  void add(std::string_view list) {
    for (const auto line : util::lines(list)) {
      for (const auto word : util::split(line, ' ')) m_words.add(word);
    }
  }

  util::StringTableBuilder m_words;
  std::uint32_t m_english_count;
};

// The row with no stem counts all prompts.
float prompts_holding(std::string_view stem) {
  static const SortedTable counts(everyday_words());
  return static_cast<float>(util::leading_number<int>(counts.find(stem)).value_or(0));
}

constexpr size_t k_longest_word = 32;

// Any chain of noun and verb endings, folded. Looser than the grammar, but `silent` is not `sil`.
bool is_suffix_chain(std::string_view ending) {
  static const util::Pattern chain(R"((?x) ^(?:
      l[ae]r | [dt][ae]n? | n?[iu]n | n[dt]?[ae]n? | n[iu]z? | [ys]?[iu][mz]?? | y?[ae] | y?l[ae] | ki | l[iu][kg]? | s[iu][zn]
    | m[aeiu][kzs]? | yor | y?[dt][iu][kgmnr]? | y?[ae]c[ae][kg] | y?[ae]bil | y?s[ae][kmn]? | y?ken | y?[iu]p | y?[ae]r[ae]k
    | y?[iu]nc[ae] | y?[ae]n | [aeiu]?r | [iu]l | [mn] )*$ )");
  return chain.find(ending).has_value();
}

// A last consonant softens before a vowel: yedek, yedeği; hesap, hesabı.
std::string hardened(std::string_view stem) {
  constexpr std::string_view soft = "gbd";
  constexpr std::string_view hard = "kpt";
  std::string result(stem);
  if (const size_t at = soft.find(result.back()); at != std::string_view::npos) result.back() = hard[at];
  return result;
}

// The forms under which a stem may be listed. A vowel drops in `izin`, `izni` and in `ekle`, `ekliyor`.
std::vector<std::string> dictionary_forms(std::string_view stem, std::string_view ending) {
  std::vector<std::string> forms{std::string(stem)};
  if (ending.starts_with("yor")) {
    for (const char vowel : {'a', 'e'}) forms.push_back(std::string(stem.substr(0, stem.size() - 1)) + vowel);
  } else if (ending.find_first_of("aeiu") == 0 && stem.size() > 2) {
    forms.push_back(hardened(stem));
    for (const char vowel : {'i', 'u'}) forms.push_back(hardened(stem).insert(stem.size() - 1, 1, vowel));
  }
  return forms;
}

std::vector<Neighbour> look_up(const SortedTable& glossary, std::string_view word) {
  std::vector<Neighbour> found;
  for (size_t size = word.size(); size >= 2 && size <= k_longest_word && found.empty(); --size) {
    for (const auto& form : dictionary_forms(word.substr(0, size), word.substr(size))) {
      const auto english = glossary.find(form);
      if (english.empty() || !is_suffix_chain(word.substr(size))) continue;
      for (const auto translation : util::split(english, ' ')) found.push_back({std::string(translation), 1});
    }
  }
  return found;
}

constexpr size_t k_shortest_beginning = 3;  // bytes: three Latin letters, or one ideogram

class Lexicon {
 public:
  explicit Lexicon(util::SectionReader reader)
      : m_keys(reader),
        m_english(reader),
        m_ends(reader.next<std::uint32_t>()),
        m_neighbours(reader.next<std::uint16_t>()),
        m_similarities(reader.next<std::uint8_t>()) {}

  // Empty if the key is not listed.
  std::vector<Neighbour> find(std::string_view key) const {
    std::vector<Neighbour> found;
    const auto id = m_keys.find(key);
    if (!id) return found;
    for (std::uint32_t at = *id == 0 ? 0 : m_ends[*id - 1]; at < m_ends[*id]; ++at) {
      found.push_back(
          {std::string(m_english[m_neighbours[at]]), static_cast<float>(m_similarities[at]) / 255});
    }
    return found;
  }

  bool is_english(std::string_view word) const { return m_english.find(word).has_value(); }

 private:
  util::StringTable m_keys;
  util::StringTable m_english;
  std::span<const std::uint32_t> m_ends;
  std::span<const std::uint16_t> m_neighbours;
  std::span<const std::uint8_t> m_similarities;
};

const Lexicon& lexicon() {
  static const Lexicon table{util::SectionReader(lexicon_file())};
  return table;
}

}  // namespace

SortedTable::SortedTable(std::string_view text) : m_rows(util::lines(text)) {}

std::string_view SortedTable::find(std::string_view key) const {
  const auto key_of = [](std::string_view row) { return row.substr(0, row.find('\t')); };
  const auto row = std::ranges::lower_bound(m_rows, key, {}, key_of);
  return row != m_rows.end() && key_of(*row) == key ? row->substr(key.size() + 1) : std::string_view();
}

StopWord stop_word(std::string_view word) {
  static const StopWords words;
  return words.find(word);
}

float topicality(std::string_view stem) {
  static const float all = prompts_holding("") + 1;
  return std::log(all / (prompts_holding(stem) + 1)) / std::log(all);
}

std::vector<Neighbour> glossary_translations(std::string_view word) {
  static const SortedTable glossary(glossary_file());
  return look_up(glossary, word);
}

std::vector<Neighbour> general_translations(std::string_view word) {
  static const SortedTable glossary(general_file());
  return look_up(glossary, word);
}

std::vector<std::string_view> turkish_stems_for(std::string_view english_stem) {
  const std::string_view table = glossary_file();
  std::vector<std::string_view> stems;
  if (english_stem.size() < 3) return stems;
  // Stemming may have changed the last letter.
  const auto start = english_stem.substr(0, std::max<size_t>(3, english_stem.size() - 1));
  for (size_t at = table.find(start, 1); at != std::string_view::npos; at = table.find(start, at + 1)) {
    const auto word = table.substr(at, table.find_first_of(" \n", at) - at);
    if ((table[at - 1] != '\t' && table[at - 1] != ' ') ||
        term_of(word, Word::Shape::letters, Language::english) != english_stem)
      continue;
    const size_t row = table.rfind('\n', at) + 1;
    stems.push_back(table.substr(row, table.find('\t', row) - row));
  }
  return stems;
}

std::vector<Neighbour> english_neighbours(std::string_view word) {
  std::vector<Neighbour> found;
  for (size_t size = word.size(); size >= k_shortest_beginning && found.empty(); --size)
    found = lexicon().find(word.substr(0, size));
  return found;
}

bool is_english(std::string_view word) {
  return lexicon().is_english(word);
}

}  // namespace bellek::search
