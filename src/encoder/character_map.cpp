#include "encoder/character_map.hpp"

#include <utf8proc.h>

#include "util/text.hpp"

namespace bellek::encoder {
namespace {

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
