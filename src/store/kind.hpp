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

// The journal and the decisions are only appended to. Each such file is many dated entries, which may be out
// of date.
inline bool has_entries(Kind kind) {
  return kind == Kind::decision || kind == Kind::journal;
}

// Plans for the future, which can be searched but are not knowledge.
inline bool is_intent(Kind kind) {
  return kind == Kind::backlog || kind == Kind::task;
}

// A page that states what currently holds.
inline bool is_truth(Kind kind) {
  return !has_entries(kind) && !is_intent(kind);
}

}  // namespace bellek::store
