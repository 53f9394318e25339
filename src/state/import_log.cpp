#include "state/import_log.hpp"

namespace bellek::state {

Result<bool> ImportLog::add(std::string_view key) {
  return !TRY(m_database.run("INSERT OR IGNORE INTO imports VALUES (?) RETURNING 1", {key})).empty();
}

Result<std::set<std::string>> ImportLog::keys() {
  std::set<std::string> found;
  for (const auto& row : TRY(m_database.run("SELECT key FROM imports"))) found.insert(row.text(0));
  return found;
}

}  // namespace bellek::state
