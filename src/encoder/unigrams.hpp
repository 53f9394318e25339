#pragma once

#include "encoder/character_map.hpp"
#include "encoder/tokens.hpp"
#include "util/sections.hpp"

namespace bellek::encoder {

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
