#pragma once

#include <variant>

#include "encoder/byte_pairs.hpp"
#include "encoder/models.hpp"
#include "encoder/unigrams.hpp"

namespace bellek::encoder {

// The tokens that open and close every text.
struct Frame {
  std::uint32_t opening;
  std::uint32_t closing;
};

// A token, such as <mask>, that is recognised in the raw text before anything else is.
struct AddedToken {
  std::uint32_t id;
  std::uint32_t whole_word_only;  // if not 0
};

// A view of the tokenizer's sections in a model file. Text may be any bytes: what is not UTF-8
// counts as U+FFFD. Every result starts and ends with the Frame, and `limit` is at least 2.
class Tokenizer {
 public:
  Tokenizer(util::SectionReader& reader, Family family);

  Tokens encode(std::string_view text) const;
  // The first `limit` tokens at most.
  Tokens encode_head(std::string_view text, size_t limit) const;
  // `limit` tokens at most, half from each end, in a time that does not depend on the text's size.
  Tokens encode_ends(std::string_view text, size_t limit) const;

 private:
  using Pieces = std::variant<BytePairs, Unigrams>;

  Tokens framed(Tokens tokens) const;
  Tokens encode_bare(std::string_view raw) const;
  // The longest added token that starts at `start`, as an index into m_added.
  std::optional<std::uint32_t> added_token_at(std::string_view text, size_t start) const;

  Frame m_frame;
  std::string_view m_added_initials;  // the bytes that added tokens start with
  util::StringTable m_added_texts;
  std::span<const AddedToken> m_added;
  Pieces m_pieces;
};

}  // namespace bellek::encoder
