#include "search/word_lists.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "util/embed.hpp"
#include "util/sections.hpp"
#include "util/text.hpp"

EMBED_FILE(english_stop_words, "data/stop-words-en.txt")
EMBED_FILE(turkish_stop_words, "data/stop-words-tr.txt")
EMBED_FILE(everyday_words, "data/everyday-words.tsv")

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

}  // namespace bellek::search
