#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

namespace bellek::conversations {

// The text of a cap as it fills up: entries under headings, never more than a budget.
class CapSheet {
 public:
  // In the order in which they are printed.
  enum class Section : std::uint8_t {
    conversation,
    decisions,
    todos,
    failures,
    edited,
    read,
    commands,
    names,
  };

  explicit CapSheet(size_t budget) : m_budget(budget) {}

  // Sets the entry at a place in a section, unless it is as long already or there is no room for it.
  // True if the entry is now at least that long.
  bool put(Section section, size_t place, std::string text);

  size_t room() const { return m_budget - m_used; }
  // Lets only `bytes` more be used, until the next call.
  void ration(size_t bytes) { m_ceiling = m_used + std::min(bytes, room()); }
  size_t rationed_room() const { return std::min(m_ceiling, m_budget) - m_used; }

  std::string text() const;

 private:
  static constexpr size_t k_sections = static_cast<size_t>(Section::names) + 1;

  size_t m_budget;
  size_t m_ceiling = SIZE_MAX;
  size_t m_used = 0;
  std::array<std::map<size_t, std::string>, k_sections> m_entries;
};

}  // namespace bellek::conversations
