#include "search/cognates.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "util/text.hpp"

namespace bellek::search {
namespace {

constexpr size_t k_shortest = 4;
constexpr size_t k_longest = 32;

// From а to я, as names and loanwords are spelt in English.
constexpr std::array<std::string_view, 32> k_cyrillic = {
    "a", "b", "v", "g", "d", "e", "j", "z",  "i",  "i",  "k", "l", "m", "n", "o", "p",
    "r", "s", "t", "u", "f", "h", "s", "ch", "sh", "sh", "",  "i", "",  "e", "u", "a"};

// The first that applies wins.
constexpr std::array<std::pair<std::string_view, std::string_view>, 17> k_respellings = {{
    {"tion", "sion"},
    {"ph", "f"},
    {"th", "t"},
    {"sh", "s"},
    {"ch", "k"},
    {"x", "ks"},
    {"qu", "kv"},
    {"ce", "se"},
    {"ci", "si"},
    {"cy", "si"},
    {"c", "k"},
    {"q", "k"},
    {"w", "v"},
    {"y", "i"},
    {"z", "s"},
    {"j", "g"},
    {"ou", "u"},
}};

// Empty if the word has other characters.
std::string in_latin_letters(std::string_view word) {
  std::string latin;
  while (!word.empty()) {
    const auto [value, size] = util::decode(word);
    if (value >= U'а' && value <= U'я') {
      latin += k_cyrillic.at(value - U'а');
    } else if (value >= 'a' && value <= 'z') {
      latin += static_cast<char>(value);
    } else {
      return {};
    }
    word.remove_prefix(size);
  }
  return latin;
}

std::string respell(std::string_view word) {
  std::string sound;
  while (!word.empty()) {
    const auto* rule = std::ranges::find_if(
        k_respellings, [&](const auto& r) { return word[0] == r.first[0] && word.starts_with(r.first); });
    const bool applies = rule != k_respellings.end();
    sound += applies ? rule->second : word.substr(0, 1);
    word.remove_prefix(applies ? rule->first.size() : 1);
  }
  sound.erase(std::ranges::unique(sound).begin(), sound.end());
  return sound;
}

std::vector<std::string> grams_of(std::string_view latin) {
  const std::string sound = '^' + respell(latin) + '$';
  std::vector<std::string> grams;
  grams.reserve(2 * sound.size());
  for (const size_t size : {2, 3}) {
    for (size_t start = 0; start + size <= sound.size(); ++start) {
      const auto gram = std::string_view(sound).substr(start, size);
      if (sound.find(gram) == start) grams.emplace_back(gram);
    }
  }
  return grams;
}

bool has_usable_length(std::string_view latin) {
  return latin.size() >= k_shortest && latin.size() <= k_longest;
}

}  // namespace

Cognates::Cognates(util::SectionReader& reader)
    : m_words(reader), m_gram_counts(reader.next<std::uint8_t>()), m_words_by_gram(reader) {}

std::vector<Neighbour> Cognates::find(std::string_view word, float least) const {
  const std::string latin = in_latin_letters(word);
  std::vector<Neighbour> found;
  if (!has_usable_length(latin)) return found;
  std::vector<std::uint8_t> shared(m_words.size());
  // Shorter forms too, since suffixes pile up in Turkish.
  for (size_t cut = 0; cut == 0 || (cut <= 6 && latin.size() > k_shortest + cut); cut += 2) {
    const auto grams = grams_of(std::string_view(latin).substr(0, latin.size() - cut));
    // No word can be alike enough with fewer grams in common.
    const auto needed = std::max(1, static_cast<int>(least * static_cast<float>(grams.size()) / (2 - least)));
    std::vector<std::uint32_t> candidates;
    std::ranges::fill(shared, 0);
    for (const auto& gram : grams) {
      for (const std::uint32_t id : m_words_by_gram.find(gram)) {
        if (std::cmp_equal(++shared[id], needed)) candidates.push_back(id);
      }
    }
    for (const std::uint32_t id : candidates) {
      const float dice =
          2 * static_cast<float>(shared[id]) / static_cast<float>(grams.size() + m_gram_counts[id]);
      if (dice >= least) found.push_back({std::string(m_words[id]), dice});
    }
  }
  return found;
}

void Cognates::write(const util::StringTable& words, util::SectionWriter& writer) {
  util::StringTableBuilder kept;
  std::vector<std::uint8_t> gram_counts;
  PostingsBuilder words_by_gram;
  for (std::uint32_t index = 0; index < words.size(); ++index) {
    const std::string latin = in_latin_letters(words[index]);
    if (!has_usable_length(latin)) continue;
    const std::uint32_t id = kept.add(words[index]);
    const auto grams = grams_of(latin);
    gram_counts.push_back(static_cast<std::uint8_t>(grams.size()));
    for (const auto& gram : grams) words_by_gram.list(words_by_gram.key_id(gram)).push_back(id);
  }
  kept.write(writer);
  writer.add(gram_counts);
  words_by_gram.write(writer);
}

}  // namespace bellek::search
