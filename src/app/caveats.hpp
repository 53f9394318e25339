#pragma once

#include "app/workspace.hpp"
#include "learning/conditions.hpp"
#include "recall/outcomes.hpp"
#include "recall/passages.hpp"

namespace bellek::app {

learning::ConditionChecker condition_checker(const store::Project& project);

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

struct StalePage {
  std::string path;
  std::uint32_t line;
  std::string reason;
};

// Truth whose condition has come true. It reads the watched files, but no page.
std::vector<StalePage> stale_pages(const Workspace& workspace, const recall::Index& index);

// Whether an agent edited the page directly, and nobody has committed or approved it since.
bool is_unreviewed(const store::Project& project, util::Database& database, const std::string& path);

// What a page holds now, to tell later whether it changed.
std::uint64_t content_hash(const fs::path& page);

}  // namespace bellek::app
