#include "encoder/unigrams.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "util/text.hpp"

namespace bellek::encoder {
namespace {

constexpr std::string_view k_word_mark = "▁";

// The best way found to reach an offset in a word.
struct Path {
  double score = 0;
  std::uint32_t last_id = 0;
  std::uint32_t last_size = 0;  // 0 until there is one
};

// The fields of a unit in the trie.
constexpr std::uint32_t label_of(std::uint32_t unit) {
  return unit & 0x800000FFU;
}
constexpr std::uint32_t offset_of(std::uint32_t unit) {
  return (unit >> 10U) << ((unit & 0x200U) >> 6U);
}
constexpr bool has_leaf(std::uint32_t unit) {
  return (unit & 0x100U) != 0;
}
constexpr std::uint32_t value_of(std::uint32_t unit) {
  return unit & 0x7FFFFFFFU;
}

// The size of the first grapheme cluster.
size_t cluster_size(std::string_view text) {
  util::CodePoint last = util::decode(text);
  size_t size = last.size;
  for (utf8proc_int32_t state = 0; size < text.size(); size += last.size) {
    const util::CodePoint next = util::decode(text.substr(size));
    if (utf8proc_grapheme_break_stateful(static_cast<utf8proc_int32_t>(last.value),
                                         static_cast<utf8proc_int32_t>(next.value), &state)) {
      break;
    }
    last = next;
  }
  return size;
}

}  // namespace

Unigrams::Unigrams(util::SectionReader& reader)
    : m_settings(reader.next_value<UnigramSettings>()),
      m_characters(reader),
      m_vocabulary(reader),
      m_scores(reader.next<double>()) {}

void Unigrams::encode(std::string_view text, Tokens& tokens) const {
  const std::string normal = m_characters.apply(text);
  std::string word;
  for (std::string_view rest = normal; !rest.empty();) {
    const auto [value, size] = util::decode(rest);
    const std::string_view character = rest.substr(0, size);
    rest.remove_prefix(size);
    if (is_space(value) || character == k_word_mark) encode_word(std::exchange(word, {}), tokens);
    if (is_space(value)) continue;
    if (word.empty() && character != k_word_mark) word = k_word_mark;
    word += character;
  }
  encode_word(word, tokens);
}

// Viterbi's algorithm: the pieces whose scores have the highest sum.
void Unigrams::encode_word(std::string_view word, Tokens& tokens) const {
  std::vector<Path> best(word.size() + 1);
  const auto offer = [&](size_t start, size_t size, std::uint32_t id, double score) {
    Path& path = best[start + size];
    score += best[start].score;
    if (path.last_size == 0 || score > path.score) path = {score, id, static_cast<std::uint32_t>(size)};
  };
  const size_t longest = std::clamp<size_t>(m_settings.longest_piece, 4, k_longest_piece);
  for (size_t start = 0; start < word.size(); start += util::decode(word.substr(start)).size) {
    for (size_t size = 0; start + size < word.size();) {
      const bool is_one_character = size == 0;
      size += util::decode(word.substr(start + size)).size;
      if (size > longest) break;
      if (const auto id = m_vocabulary.find(word.substr(start, size)); id && *id < m_scores.size()) {
        offer(start, size, *id, m_scores[*id]);
      } else if (is_one_character) {
        offer(start, size, m_settings.unknown_id, m_settings.unknown_score);
      }
    }
  }

  Tokens backwards;
  for (size_t end = word.size(); end > 0; end -= best[end].last_size) {
    const std::uint32_t id = best[end].last_id;
    const bool extends_unknown = id == m_settings.unknown_id && !backwards.empty() && backwards.back() == id;
    if (!extends_unknown) backwards.push_back(id);
  }
  tokens.insert(tokens.end(), backwards.rbegin(), backwards.rend());
}

CharacterMap::CharacterMap(util::SectionReader& reader)
    : m_trie(reader.next<std::uint32_t>()), m_replacements(reader.next_text()) {}

std::string CharacterMap::apply(std::string_view text) const {
  std::string out;
  while (!text.empty()) {
    const size_t size = cluster_size(text);
    append_cluster(text.substr(0, size), out);
    text.remove_prefix(size);
  }
  return out;
}

// As Hugging Face's tokenizers do it, which is not quite as SentencePiece does: a short cluster is
// replaced whole, and any other a character at a time.
void CharacterMap::append_cluster(std::string_view cluster, std::string& out) const {
  if (const auto whole = cluster.size() < 6 ? find(cluster) : std::nullopt) {
    out += *whole;
    return;
  }
  while (!cluster.empty()) {
    const std::string_view character = cluster.substr(0, util::decode(cluster).size);
    out += find(character).value_or(character);
    cluster.remove_prefix(character.size());
  }
}

std::optional<std::string_view> CharacterMap::find(std::string_view text) const {
  if (m_trie.empty()) return std::nullopt;
  size_t node = offset_of(m_trie[0]);
  for (const char letter : text) {
    const auto byte = static_cast<std::uint8_t>(letter);
    node ^= byte;
    if (byte == 0 || node >= m_trie.size() || label_of(m_trie[node]) != byte) break;
    const std::uint32_t unit = m_trie[node];
    node ^= offset_of(unit);
    if (!has_leaf(unit)) continue;
    if (node >= m_trie.size() || value_of(m_trie[node]) > m_replacements.size()) break;
    const std::string_view rest = m_replacements.substr(value_of(m_trie[node]));
    return rest.substr(0, rest.find('\0'));
  }
  return std::nullopt;
}

}  // namespace bellek::encoder
