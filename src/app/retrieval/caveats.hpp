#pragma once

#include "app/retrieval/direct_edits.hpp"
#include "app/workspace.hpp"
#include "learning/conditions.hpp"
#include "recall/outcomes.hpp"
#include "recall/passages.hpp"

namespace bellek::app {

// Reasons not to take a passage for current, reviewed truth. The workspace and the index must outlive it.
class Caveats {
 public:
  // `database` may be null.
  Caveats(const Workspace& workspace, const recall::Index& index, util::Database* database);

  std::string outcome(const recall::Hit& hit) const { return m_outcomes.of(hit); }
  std::string staleness(const recall::Passage& passage);
  bool is_unreviewed(const recall::Passage& passage) const;

 private:
  const Workspace& m_workspace;
  util::Database* m_database;
  recall::Outcomes m_outcomes;
  learning::ConditionChecker m_conditions;
};

}  // namespace bellek::app
