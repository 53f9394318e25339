#include "conversations/usage_ranking.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bellek::conversations {
namespace {

// Keeps a short string from winning by its shortness alone.
constexpr size_t k_least_cost = 20;

}  // namespace

float UsageRanking::heat_now(const Entry& entry) const {
  return entry.heat * std::exp2(-static_cast<float>(m_now - entry.last) / m_half_life);
}

void UsageRanking::add(std::string_view text, std::uint32_t now) {
  m_now = now;
  if (m_entries.size() >= 2 * m_capacity) forget_coldest();
  for (size_t place = m_places.size(); place < m_entries.size(); ++place) m_places.add(m_entries[place].text);
  const std::uint32_t place = m_places.add(text);
  if (place == m_entries.size()) {
    m_entries.push_back({std::string(text), 1, now});
  } else if (Entry& entry = m_entries[place]; entry.last != now) {
    entry.heat = heat_now(entry) + 1;
    entry.last = now;
  }
}

std::vector<size_t> UsageRanking::order() const {
  std::vector<float> worth;
  worth.reserve(m_entries.size());
  for (const Entry& entry : m_entries)
    worth.push_back(heat_now(entry) / static_cast<float>(entry.text.size() + k_least_cost));
  std::vector<size_t> places(m_entries.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, std::greater(), [&](size_t place) { return worth[place]; });
  return places;
}

std::vector<std::string_view> UsageRanking::ranked() const {
  std::vector<std::string_view> texts;
  for (const size_t place : order()) texts.emplace_back(m_entries[place].text);
  return texts;
}

void UsageRanking::forget_coldest() {
  std::vector<Entry> kept;
  for (const size_t place : order()) {
    if (kept.size() < m_capacity) kept.push_back(std::move(m_entries[place]));
  }
  m_entries = std::move(kept);
  m_places = {};
}

}  // namespace bellek::conversations
