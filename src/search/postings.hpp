#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "util/sections.hpp"

namespace bellek::search {

// For each key, a list of numbers; read in place from sections.
class Postings {
 public:
  Postings() = default;
  explicit Postings(util::SectionReader& reader);

  // Empty for a key that was never added.
  std::span<const std::uint32_t> find(std::string_view key) const;

 private:
  util::StringTable m_keys;
  util::Lists<std::uint32_t> m_lists;
};

class PostingsBuilder {
 public:
  std::uint32_t key_id(std::string_view key);
  // Valid until the next key_id().
  std::string_view key(std::uint32_t key_id) const { return m_keys.view()[key_id]; }
  std::vector<std::uint32_t>& list(std::uint32_t key_id) { return m_lists[key_id]; }
  // Adds its lists to these, with `shift` added to each entry.
  void append(const PostingsBuilder& other, std::uint32_t shift);
  void write(util::SectionWriter& writer) const;

 private:
  util::StringTableBuilder m_keys;
  std::vector<std::vector<std::uint32_t>> m_lists;
};

}  // namespace bellek::search
