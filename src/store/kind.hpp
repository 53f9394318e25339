#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace bellek::store {

// What a page is, by where it lives. The numbers are stored in the index.
enum class Kind : std::uint8_t {
  wiki,
  memory,
  rule,
  agent,
  knowledge,
  adr,
  doc,
  decision,
  journal,
  backlog,
  task
};

inline constexpr std::array<std::string_view, 11> k_kind_names = {
    "wiki", "memory", "rule", "agent", "knowledge", "adr", "doc", "decision", "journal", "backlog", "task"};

inline std::string_view name_of(Kind kind) {
  return k_kind_names.at(static_cast<size_t>(kind));
}

// History is only appended to, so a file of it is many dated entries and may be out of date.
inline bool is_history(Kind kind) {
  return kind == Kind::decision || kind == Kind::journal;
}

// Searchable, but not knowledge.
inline bool is_intent(Kind kind) {
  return kind == Kind::backlog || kind == Kind::task;
}

inline bool is_truth(Kind kind) {
  return !is_history(kind) && !is_intent(kind);
}

}  // namespace bellek::store
