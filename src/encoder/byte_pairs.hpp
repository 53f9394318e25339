#pragma once

#include "encoder/tokens.hpp"
#include "util/pattern.hpp"
#include "util/sections.hpp"

namespace bellek::encoder {

// How granite's tokenizer.json cuts text into words.
inline constexpr std::string_view k_word_pattern =
    R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]*[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?i:'s|'t|'re|'ve|'m|'ll|'d)?|)"
    R"([^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]+[\p{Ll}\p{Lm}\p{Lo}\p{M}]*(?i:'s|'t|'re|'ve|'m|'ll|'d)?|)"
    R"(\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+)";

// One way to make a token from two others.
struct Merge {
  std::uint32_t rank : 24;      // lower ranks merge first
  std::uint32_t left_size : 8;  // in bytes
};

// Byte-level BPE, read in place from a model file.
class BytePairs {
 public:
  explicit BytePairs(util::SectionReader& reader);

  // `text` must be valid UTF-8.
  void encode(std::string_view text, Tokens& tokens) const;

 private:
  void encode_word(std::string_view word, Tokens& tokens) const;
  // Splits `bytes` into parts; the result holds, at each part's start, the start of the next.
  std::vector<size_t> merge(std::string_view bytes) const;
  std::optional<std::uint32_t> rank_of(std::string_view joined, size_t left_size) const;

  util::Pattern m_words;
  util::StringTable m_vocabulary;                // of raw bytes
  std::span<const std::uint32_t> m_first_merge;  // for each token, and once more for the end
  std::span<const Merge> m_merges;               // grouped by the token that they make
};

}  // namespace bellek::encoder
