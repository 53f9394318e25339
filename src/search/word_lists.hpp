#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace bellek::search {

// Rows of `key<TAB>value`, sorted by their bytes, in text that outlives the table.
class SortedTable {
 public:
  explicit SortedTable(std::string_view text);
  // Empty if the key is not listed.
  std::string_view find(std::string_view key) const;

 private:
  std::vector<std::string_view> m_rows;
};

enum class StopWord : std::uint8_t { no, english, turkish };

// Whether a folded word is too common to mean anything, and in which language.
StopWord stop_word(std::string_view word);

// How much a stem says about a prompt's subject: 1 if everyday prompts to coding agents never hold
// it, falling towards 0 for `fix`, `test` and `commit`.
float topicality(std::string_view stem);

}  // namespace bellek::search
