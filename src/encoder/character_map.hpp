#pragma once

#include <optional>

#include "util/sections.hpp"

namespace bellek::encoder {

// SentencePiece's normaliser, mostly NFKC: a double-array trie from text to its replacement, walked
// in place.
class CharacterMap {
 public:
  explicit CharacterMap(util::SectionReader& reader);

  // `text` must be valid UTF-8.
  std::string apply(std::string_view text) const;

 private:
  void append_cluster(std::string_view cluster, std::string& out) const;
  // The replacement for the shortest prefix of `text` that has one.
  std::optional<std::string_view> find(std::string_view text) const;

  std::span<const std::uint32_t> m_trie;
  std::string_view m_replacements;  // each ends with a zero byte
};

}  // namespace bellek::encoder
