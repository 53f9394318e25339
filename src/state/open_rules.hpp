#pragma once

#include "state/recall_log.hpp"

namespace bellek::state {

// The rules that a conversation or subagent was given. Unlike recall's passages they outlast a
// compaction, after which they are given again.
class OpenRules {
 public:
  struct Entry {
    std::string key;
    std::uint64_t version;  // a hash of the text that the context holds; 0 if it was lost in a compaction
  };

  explicit OpenRules(util::Database database) : m_database(std::move(database)) {}

  // The latest first.
  Result<std::vector<Entry>> of(const Context& context);
  // A rule keeps its place in that order.
  Result<> set(const Context& context, const Entry& entry);
  Result<> forget(const Context& context);

 private:
  util::Database m_database;
};

}  // namespace bellek::state
