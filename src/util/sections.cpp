#include "util/sections.hpp"

#include <algorithm>
#include <utility>

#include "util/hash.hpp"

namespace bellek::util {
namespace {

constexpr size_t k_alignment = 64;
using Size = std::uint64_t;

// Where the next array starts, with room for its size just before it.
size_t next_start(size_t offset) {
  return (offset + sizeof(Size) + k_alignment - 1) / k_alignment * k_alignment;
}

}  // namespace

void SectionWriter::add_bytes(std::string_view bytes) {
  const Size size = bytes.size();
  m_bytes.resize(next_start(m_bytes.size()) - sizeof size);
  m_bytes.append(bytes_of(std::span(&size, 1))).append(bytes);
}

std::string_view SectionReader::take(size_t size) {
  m_ok = m_ok && size <= m_bytes.size() - m_offset;
  if (!m_ok) return {};
  return m_bytes.substr(std::exchange(m_offset, m_offset + size), size);
}

// Each item takes at least a byte, which bounds what a damaged count can allocate.
size_t SectionReader::take_count() {
  Size count = 0;
  get(count);
  m_ok = m_ok && count <= m_bytes.size() - m_offset;
  return m_ok ? count : 0;
}

std::string_view SectionReader::next_text() {
  take(next_start(m_offset) - sizeof(Size) - m_offset);
  return take(take_count());
}

StringTable::StringTable(SectionReader& reader)
    : m_text(reader.next_text()),
      m_ends(reader.next<std::uint32_t>()),
      m_slots(reader.next<std::uint32_t>()) {}

std::string_view StringTable::operator[](std::uint32_t id) const {
  if (id >= m_ends.size()) return {};
  const std::uint32_t start = id == 0 ? 0 : m_ends[id - 1];
  return start <= m_text.size() ? m_text.substr(start, m_ends[id] - start) : std::string_view();
}

size_t StringTable::probe(std::string_view text) const {
  const size_t start = hash(text);
  for (size_t step = 0; step < m_slots.size(); ++step) {
    const size_t slot = (start + step) & (m_slots.size() - 1);
    if (m_slots[slot] == 0 || (*this)[m_slots[slot] - 1] == text) return slot;
  }
  return m_slots.size();
}

std::optional<std::uint32_t> StringTable::find(std::string_view text) const {
  const size_t slot = probe(text);
  if (slot == m_slots.size() || m_slots[slot] == 0 || m_slots[slot] > size()) return std::nullopt;
  return m_slots[slot] - 1;
}

std::uint32_t StringTableBuilder::add(std::string_view text) {
  if (m_ends.size() * 2 >= m_slots.size()) grow();
  std::uint32_t& slot = m_slots[view().probe(text)];
  if (slot == 0) {
    m_text += text;
    m_ends.push_back(static_cast<std::uint32_t>(m_text.size()));
    slot = size();
  }
  return slot - 1;
}

bool StringTableBuilder::insert(std::string_view text) {
  const std::uint32_t before = size();
  return add(text) == before;
}

void StringTableBuilder::grow() {
  m_slots.assign(std::max<size_t>(64, m_slots.size() * 2), 0);
  const StringTable table = view();
  for (std::uint32_t id = 0; id < size(); ++id) m_slots[table.probe(table[id])] = id + 1;
}

StringTable StringTableBuilder::view() const {
  StringTable table;
  table.m_text = m_text;
  table.m_ends = m_ends;
  table.m_slots = m_slots;
  return table;
}

void StringTableBuilder::write(SectionWriter& writer) const {
  writer.add(m_text);
  writer.add(m_ends);
  writer.add(m_slots);
}

}  // namespace bellek::util
