#include "encoder/unigrams.hpp"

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

}  // namespace bellek::encoder
