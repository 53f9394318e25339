#include "conversations/cap_sheet.hpp"

namespace bellek::conversations {
namespace {

struct Layout {
  std::string_view heading;
  char separator;  // follows each entry
};

constexpr auto k_layouts = std::to_array<Layout>({
    {"\n", '\n'},
    {"\nDecided or found by the agent:\n", '\n'},
    {"\nTodos still open:\n", '\n'},
    {"\nFailed when last run:\n", '\n'},
    {"\nAlready edited: ", ' '},
    {"\nAlready read: ", ' '},
    {"\nAlready run:\n", '\n'},
    {"\nNames in use: ", ' '},
});

}  // namespace

bool CapSheet::put(Section section, size_t place, std::string text) {
  auto& entries = m_entries.at(static_cast<size_t>(section));
  const auto old = entries.find(place);
  const size_t held = old == entries.end() ? 0 : old->second.size() + 1;
  if (held > text.size()) return true;
  const size_t heading = entries.empty() ? k_layouts.at(static_cast<size_t>(section)).heading.size() : 0;
  const size_t cost = heading + text.size() + 1 - held;
  if (cost > rationed_room()) return false;
  m_used += cost;
  entries[place] = std::move(text);
  return true;
}

std::string CapSheet::text() const {
  std::string text;
  for (size_t section = 0; section < k_sections; ++section) {
    if (m_entries.at(section).empty()) continue;
    text += k_layouts.at(section).heading;
    for (const auto& [place, entry] : m_entries.at(section))
      text.append(entry) += k_layouts.at(section).separator;
    text.back() = '\n';
  }
  return text;
}

}  // namespace bellek::conversations
