#include "encoder/tokenizer.hpp"

#include <algorithm>
#include <cassert>

#include "util/text.hpp"

namespace bellek::encoder {
namespace {

// A long text is read through a window that doubles until it holds enough tokens. The last few in a
// window are not trusted, as it may have cut a word.
constexpr size_t k_untrusted_tokens = 8;
constexpr size_t k_usual_token_size = 5;
// A query's windows stop here, at bytes for each token wanted, even if they hold only spaces.
constexpr size_t k_widest_token_size = 80;

bool touches_word(std::string_view text, size_t start, size_t end) {
  static const util::Pattern word_character(R"((*UTF)[\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc}\x{200C}\x{200D}])");
  std::string_view before = util::tail(text.substr(0, start), 4);
  while (!before.empty() && util::decode(before).size < before.size()) {
    before.remove_prefix(util::decode(before).size);
  }
  const std::string_view after =
      text.substr(end, end < text.size() ? util::decode(text.substr(end)).size : 0);
  return word_character.find(before) || word_character.find(after);
}

Tokens join_ends(Tokens head, size_t from_head, const Tokens& tail, size_t from_tail) {
  head.resize(std::min(head.size(), from_head));
  head.insert(head.end(), tail.end() - static_cast<ptrdiff_t>(std::min(tail.size(), from_tail)), tail.end());
  return head;
}

}  // namespace

Tokenizer::Tokenizer(util::SectionReader& reader, Family family)
    : m_frame(reader.next_value<Frame>()),
      m_added_initials(reader.next_text()),
      m_added_texts(reader),
      m_added(reader.next<AddedToken>()),
      m_pieces(family == Family::granite ? Pieces(BytePairs(reader)) : Pieces(Unigrams(reader))) {}

Tokens Tokenizer::encode(std::string_view text) const {
  return framed(encode_bare(text));
}

Tokens Tokenizer::encode_head(std::string_view text, size_t limit) const {
  assert(limit >= 2);
  const size_t wanted = limit - 2;
  for (size_t window = (wanted + k_untrusted_tokens) * k_usual_token_size;; window *= 2) {
    Tokens tokens = encode_bare(util::head(text, window));
    if (window >= text.size() || tokens.size() >= wanted + k_untrusted_tokens) {
      tokens.resize(std::min(tokens.size(), wanted));
      return framed(std::move(tokens));
    }
  }
}

Tokens Tokenizer::encode_ends(std::string_view text, size_t limit) const {
  assert(limit >= 2);
  const size_t wanted = limit - 2;
  const size_t from_tail = wanted / 2;
  const size_t from_head = wanted - from_tail;
  const size_t enough = from_head + k_untrusted_tokens;
  for (size_t window = enough * k_usual_token_size; 2 * window < text.size(); window *= 2) {
    Tokens head = encode_bare(util::head(text, window));
    const Tokens tail = encode_bare(util::tail(text, window));
    if (std::min(head.size(), tail.size()) >= enough || window >= enough * k_widest_token_size) {
      return framed(join_ends(std::move(head), from_head, tail, from_tail));
    }
  }
  const Tokens all = encode_bare(text);
  return framed(all.size() <= wanted ? all : join_ends(all, from_head, all, from_tail));
}

Tokens Tokenizer::framed(Tokens tokens) const {
  tokens.insert(tokens.begin(), m_frame.opening);
  tokens.push_back(m_frame.closing);
  return tokens;
}

Tokens Tokenizer::encode_bare(std::string_view raw) const {
  const std::string valid = util::valid_utf8(raw);
  const std::string_view text = valid;
  Tokens tokens;
  size_t done = 0;
  const auto encode_up_to = [&](size_t end) {
    std::visit([&](const auto& pieces) { pieces.encode(text.substr(done, end - done), tokens); }, m_pieces);
  };
  for (size_t at = 0; (at = text.find_first_of(m_added_initials, at)) != std::string_view::npos;) {
    const auto added = added_token_at(text, at);
    const size_t end = at + (added ? m_added_texts[*added].size() : 1);
    if (added && (m_added[*added].whole_word_only == 0 || !touches_word(text, at, end))) {
      encode_up_to(at);
      tokens.push_back(m_added[*added].id);
      done = end;
    }
    at = end;
  }
  encode_up_to(text.size());
  return tokens;
}

std::optional<std::uint32_t> Tokenizer::added_token_at(std::string_view text, size_t start) const {
  std::optional<std::uint32_t> longest;
  size_t longest_size = 0;
  for (std::uint32_t index = 0; index < std::min<size_t>(m_added.size(), m_added_texts.size()); ++index) {
    const std::string_view added = m_added_texts[index];
    // A damaged one might cut a character in two, and the pattern matcher must never see that.
    if (added.size() > longest_size && text.substr(start).starts_with(added) &&
        util::find_invalid_utf8(added) == std::string_view::npos) {
      longest = index;
      longest_size = added.size();
    }
  }
  return longest;
}

}  // namespace bellek::encoder
