#pragma once

#include <optional>
#include <string>

#include "recall/ranking.hpp"
#include "store/entries.hpp"

namespace bellek::recall {

// What became of the claims in journal entries. Each decision is itself an entry, which names the
// entries and learnings that it settles, so every clone agrees. The index must outlive this.
class Outcomes {
 public:
  explicit Outcomes(const Index& index) : m_index(index) {}

  // The outcome: promoted, rejected, replaced, expired and so on; empty for a claim that stands, or for a hit
  // that is neither a journal entry nor a decision with a closed status.
  std::string of(const Hit& hit) const;
  std::string of(const store::EntryMarks& entry) const;

 private:
  const std::vector<store::EntryMarks>& decisions() const;

  const Index& m_index;
  mutable std::optional<std::vector<store::EntryMarks>> m_decisions;  // oldest first; read when needed
};

}  // namespace bellek::recall
