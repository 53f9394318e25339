#include "util/sections.hpp"

#include <cstring>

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

std::string_view SectionReader::next_text() {
  const size_t start = next_start(m_offset);
  Size size = 0;
  m_ok = m_ok && start <= m_bytes.size();
  if (m_ok) std::memcpy(&size, m_bytes.data() + start - sizeof size, sizeof size);
  m_ok = m_ok && size <= m_bytes.size() - start;
  if (!m_ok) return {};
  m_offset = start + size;
  return m_bytes.substr(start, size);
}

}  // namespace bellek::util
