#include "encoder/byte_pairs.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

#include "util/text.hpp"

namespace bellek::encoder {
namespace {

// PCRE2's \s takes in U+180E, which the publisher's engine, like Unicode, does not.
std::string word_pattern() {
  const std::string spaces = R"(\t-\r\x85\p{Z})";
  std::string pattern = util::replace_all(k_word_pattern, R"([^\s)", "[^" + spaces);
  pattern = util::replace_all(pattern, R"(\s)", "[" + spaces + "]");
  return "(*UTF)" + util::replace_all(pattern, R"(\S)", "[^" + spaces + "]");
}

// Two adjacent parts that could be joined. The least goes first: by rank, then from the left.
struct Candidate {
  std::uint32_t rank;
  size_t start;
  size_t middle;
  size_t end;

  bool operator>(const Candidate& other) const {
    return std::pair(rank, start) > std::pair(other.rank, other.start);
  }
};

}  // namespace

BytePairs::BytePairs(util::SectionReader& reader)
    : m_words(word_pattern()),
      m_vocabulary(reader),
      m_first_merge(reader.next<std::uint32_t>()),
      m_merges(reader.next<Merge>()) {}

void BytePairs::encode(std::string_view text, Tokens& tokens) const {
  while (!text.empty()) {
    // Some branch matches at every character, short of a word of megabytes that exhausts the matcher.
    const std::string_view word = m_words.find(text).value_or(text);
    encode_word(word, tokens);
    text.remove_prefix(static_cast<size_t>(word.data() - text.data()) + word.size());
  }
}

void BytePairs::encode_word(std::string_view word, Tokens& tokens) const {
  if (const auto whole = m_vocabulary.find(word)) {
    tokens.push_back(*whole);
    return;
  }
  // The vocabulary lacks some bytes, and the publisher's tokenizer drops those.
  std::string known(word);
  std::erase_if(known, [&](const char& byte) { return !m_vocabulary.find({&byte, 1}); });
  const std::string_view bytes = known;
  const std::vector<size_t> next = merge(bytes);
  for (size_t start = 0; start < bytes.size(); start = next[start]) {
    if (const auto id = m_vocabulary.find(bytes.substr(start, next[start] - start))) tokens.push_back(*id);
  }
}

// A heap of candidates over a linked list of parts takes n log n, however long the word.
std::vector<size_t> BytePairs::merge(std::string_view bytes) const {
  constexpr size_t none = SIZE_MAX;
  std::vector<size_t> next(bytes.size());
  std::vector<size_t> previous(bytes.size());
  std::iota(next.begin(), next.end(), size_t{1});
  std::iota(previous.begin(), previous.end(), none);  // wraps to 0 for the second part

  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  const auto consider = [&](size_t start) {
    if (start == none || next[start] == bytes.size()) return;
    const size_t middle = next[start];
    const size_t end = next[middle];
    if (const auto rank = rank_of(bytes.substr(start, end - start), middle - start)) {
      candidates.push({*rank, start, middle, end});
    }
  };
  for (size_t start = 0; start < bytes.size(); ++start) consider(start);

  while (!candidates.empty()) {
    const Candidate best = candidates.top();
    candidates.pop();
    if (next[best.start] != best.middle || next[best.middle] != best.end) continue;  // a part has changed
    next[best.start] = best.end;
    next[best.middle] = none;
    if (best.end < bytes.size()) previous[best.end] = best.start;
    consider(previous[best.start]);
    consider(best.start);
  }
  return next;
}

std::optional<std::uint32_t> BytePairs::rank_of(std::string_view joined, size_t left_size) const {
  const auto id = m_vocabulary.find(joined);
  if (!id || *id + 1 >= m_first_merge.size()) return std::nullopt;
  const size_t end = std::min<size_t>(m_first_merge[*id + 1], m_merges.size());
  for (size_t at = m_first_merge[*id]; at < end; ++at) {
    if (m_merges[at].left_size == left_size) return static_cast<std::uint32_t>(m_merges[at].rank);
  }
  return std::nullopt;
}

}  // namespace bellek::encoder
