#include "state/activity.hpp"

#include <algorithm>

#include "store/secrets.hpp"
#include "util/clock.hpp"
#include "util/text.hpp"

namespace bellek::state {

Result<> Activity::note_edit(const Context& context, std::string_view worktree, std::string_view path) {
  return m_database.execute("REPLACE INTO edits VALUES (?, ?, ?, ?, ?, 1)",
                            {path, worktree, context.session, context.agent, util::now()});
}

Result<std::vector<Edit>> Activity::edits_of(std::string_view worktree, std::string_view path,
                                             std::int64_t since) {
  std::vector<Edit> edits;
  for (const auto& row : TRY(m_database.run("SELECT session, agent, at FROM edits WHERE path = ? AND "
                                            "worktree = ? AND at >= ? ORDER BY at DESC",
                                            {path, worktree, since}))) {
    edits.push_back({{row.text(0), row.text(1)}, row.integer(2)});
  }
  return edits;
}

Result<std::vector<std::string>> Activity::pending_files(const Presence& by) {
  std::vector<std::string> files;
  for (const auto& row : TRY(m_database.run(
           "SELECT DISTINCT iif(worktree = ?2, path, worktree || '/' || path) AS shown FROM edits "
           "WHERE session = ?1 AND pending ORDER BY shown",
           {by.session, by.worktree}))) {
    files.push_back(row.text(0));
  }
  return files;
}

Result<std::vector<std::string>> Activity::edited_files(std::string_view session, EditedBy who) {
  std::vector<std::string> files;
  for (const auto& row : TRY(m_database.run(
           "SELECT worktree || '/' || path FROM edits GROUP BY path, worktree HAVING max(session = ?) = ?",
           {session, who == EditedBy::this_session ? 1 : 0}))) {
    files.push_back(row.text(0));
  }
  return files;
}

Result<> Activity::end_turn(const Presence& by, std::string_view outcome) {
  const std::string files = fmt::to_string(fmt::join(TRY(pending_files(by)), "\n"));
  if (files.empty() && outcome.empty()) return {};
  TRY(m_database.execute("UPDATE edits SET pending = 0 WHERE session = ? AND pending", {by.session}));
  return m_database.execute(
      "INSERT INTO turns SELECT NULL, ?1, ?2, ?3, ?4, ?5, ?6 WHERE ?1 NOT IN forgotten",
      {by.session, by.client, by.worktree, by.seen_at, files, outcome.empty() ? "(no answer)" : outcome});
}

Result<std::vector<Turn>> Activity::turns(std::string_view session, size_t limit) {
  // A turn that has not ended gets an id above any other, so that it comes first within its second.
  const auto rows = TRY(m_database.run(R"(
      SELECT session, client, edits.worktree, max(edits.at) AS ended, group_concat(path, char(10)), '', 1e18 AS id
      FROM edits JOIN presence USING (session) WHERE pending AND ?1 IN ('', session) GROUP BY session
      UNION ALL
      SELECT session, client, worktree, at, files, outcome, id FROM turns WHERE ?1 IN ('', session)
      ORDER BY ended DESC, id DESC LIMIT ?2)",
                                       {session, static_cast<std::int64_t>(limit)}));
  std::vector<Turn> turns;
  turns.reserve(rows.size());
  for (const auto& row : rows) {
    const std::string listed = row.text(4);
    const auto lines = util::lines(listed);
    const std::set<std::string> files(lines.begin(), lines.end());
    turns.push_back({{row.text(0), row.text(1), row.text(2), row.integer(3)},
                     {files.begin(), files.end()},
                     store::redact(row.text(5))});
  }
  return turns;
}

}  // namespace bellek::state
