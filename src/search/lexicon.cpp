#include "search/lexicon.hpp"

#include "util/embed.hpp"

EMBED_FILE(lexicon_file, "data/lexicon.bin")

namespace bellek::search {
namespace {

constexpr size_t k_shortest_beginning = 3;  // bytes: three Latin letters, or one ideogram

class Lexicon {
 public:
  explicit Lexicon(util::SectionReader reader)
      : m_keys(reader),
        m_english(reader),
        m_ends(reader.next<std::uint32_t>()),
        m_neighbours(reader.next<std::uint16_t>()),
        m_similarities(reader.next<std::uint8_t>()) {}

  // Empty if the key is not listed.
  std::vector<Neighbour> find(std::string_view key) const {
    std::vector<Neighbour> found;
    const auto id = m_keys.find(key);
    if (!id) return found;
    for (std::uint32_t at = *id == 0 ? 0 : m_ends[*id - 1]; at < m_ends[*id]; ++at) {
      found.push_back(
          {std::string(m_english[m_neighbours[at]]), static_cast<float>(m_similarities[at]) / 255});
    }
    return found;
  }

  bool is_english(std::string_view word) const { return m_english.find(word).has_value(); }

 private:
  util::StringTable m_keys;
  util::StringTable m_english;
  std::span<const std::uint32_t> m_ends;
  std::span<const std::uint16_t> m_neighbours;
  std::span<const std::uint8_t> m_similarities;
};

const Lexicon& lexicon() {
  static const Lexicon table{util::SectionReader(lexicon_file())};
  return table;
}

}  // namespace

std::vector<Neighbour> english_neighbours(std::string_view word) {
  std::vector<Neighbour> found;
  for (size_t size = word.size(); size >= k_shortest_beginning && found.empty(); --size)
    found = lexicon().find(word.substr(0, size));
  return found;
}

bool is_english(std::string_view word) {
  return lexicon().is_english(word);
}

}  // namespace bellek::search
