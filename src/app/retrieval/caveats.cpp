#include "app/retrieval/caveats.hpp"

#include <algorithm>

#include "app/retrieval/staleness.hpp"
#include "util/text.hpp"

namespace bellek::app {

Caveats::Caveats(const Workspace& workspace, const recall::Index& index, util::Database* database)
    : m_workspace(workspace),
      m_database(database),
      m_outcomes(index),
      m_conditions(condition_checker(workspace.project())) {}

std::string Caveats::staleness(const recall::Passage& passage) {
  for (const auto& expiry : passage.expiries) {
    if (std::string reason = m_conditions.staleness(expiry); !reason.empty()) return util::printable(reason);
  }
  return {};
}

bool Caveats::is_unreviewed(const recall::Passage& passage) const {
  return m_database != nullptr && app::is_unreviewed(m_workspace.project(), *m_database, passage.path);
}

}  // namespace bellek::app
