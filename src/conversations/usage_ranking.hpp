#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "util/sections.hpp"

namespace bellek::conversations {

// Strings ranked by how often and how lately they were used, in bounded memory. A use counts half
// as much after `half_life` ticks of the caller's clock.
class UsageRanking {
 public:
  UsageRanking(float half_life, size_t capacity) : m_half_life(half_life), m_capacity(capacity) {}

  // Several uses at one tick count once.
  void add(std::string_view text, std::uint32_t now);
  // Best first, by use for each byte that it takes. Valid until the next add().
  std::vector<std::string_view> ranked() const;

  template <typename Archive>
  friend void transfer(Archive& archive, UsageRanking& ranking) {
    archive(ranking.m_entries, ranking.m_now);
  }

 private:
  struct Entry {
    std::string text;
    float heat = 0;  // as of `last`
    std::uint32_t last = 0;

    template <typename Archive>
    friend void transfer(Archive& archive, Entry& entry) {
      archive(entry.text, entry.heat, entry.last);
    }
  };

  float heat_now(const Entry& entry) const;
  std::vector<size_t> order() const;
  void forget_coldest();

  float m_half_life;
  size_t m_capacity;
  std::uint32_t m_now = 0;
  std::vector<Entry> m_entries;
  util::StringTableBuilder m_places;  // of the entries; made when first needed
};

}  // namespace bellek::conversations
