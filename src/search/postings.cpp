#include "search/postings.hpp"

namespace bellek::search {

Postings::Postings(util::SectionReader& reader)
    : m_keys(reader), m_ends(reader.next<std::uint32_t>()), m_entries(reader.next<std::uint32_t>()) {}

std::span<const std::uint32_t> Postings::find(std::string_view key) const {
  const auto id = m_keys.find(key);
  if (!id) return {};
  const std::uint32_t start = *id == 0 ? 0 : m_ends[*id - 1];
  return m_entries.subspan(start, m_ends[*id] - start);
}

std::uint32_t PostingsBuilder::key_id(std::string_view key) {
  const std::uint32_t id = m_keys.add(key);
  if (id == m_lists.size()) m_lists.emplace_back();
  return id;
}

void PostingsBuilder::append(const PostingsBuilder& other, std::uint32_t shift) {
  for (std::uint32_t id = 0; id < other.m_lists.size(); ++id) {
    auto& entries = list(key_id(other.key(id)));
    for (const std::uint32_t entry : other.m_lists[id]) entries.push_back(entry + shift);
  }
}

void PostingsBuilder::write(util::SectionWriter& writer) const {
  std::vector<std::uint32_t> ends;
  std::vector<std::uint32_t> entries;
  for (const auto& list : m_lists) {
    entries.insert(entries.end(), list.begin(), list.end());
    ends.push_back(static_cast<std::uint32_t>(entries.size()));
  }
  m_keys.write(writer);
  writer.add(ends);
  writer.add(entries);
}

}  // namespace bellek::search
