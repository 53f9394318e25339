#pragma once

#include <optional>

#include "encoder/tokens.hpp"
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

inline constexpr size_t k_longest_piece = 255;

struct UnigramSettings {
  double unknown_score;
  std::uint32_t unknown_id;
  std::uint32_t longest_piece;  // in bytes
};

// SentencePiece's unigram model, read in place from a model file.
class Unigrams {
 public:
  explicit Unigrams(util::SectionReader& reader);

  // `text` must be valid UTF-8.
  void encode(std::string_view text, Tokens& tokens) const;

 private:
  void encode_word(std::string_view word, Tokens& tokens) const;

  UnigramSettings m_settings;
  CharacterMap m_characters;
  util::StringTable m_vocabulary;
  std::span<const double> m_scores;  // doubles, so that near ties fall as they do for the publisher
};

}  // namespace bellek::encoder
