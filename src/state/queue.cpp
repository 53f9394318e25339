#include "state/queue.hpp"

#include "state/state.hpp"
#include "util/clock.hpp"

namespace bellek::state {
namespace {

constexpr std::int64_t k_claim_seconds = std::int64_t{15} * 60;

std::vector<Learning> learnings_in(const util::Rows& rows) {
  std::vector<Learning> learnings;
  learnings.reserve(rows.size());
  for (const auto& row : rows) learnings.push_back({row.text(0), row.text(1), row.text(2), row.integer(3)});
  return learnings;
}

}  // namespace

Result<bool> Queue::add(const Learning& learning) {
  return !TRY(m_database.run(
                  "INSERT OR IGNORE INTO learnings VALUES (NULL, ?, ?, ?, ?, 0, '', 0) RETURNING 1",
                  {learning.id, learning.payload, learning.source, util::now()}))
              .empty();
}

Result<std::int64_t> Queue::size() {
  return TRY(m_database.run("SELECT count(*) FROM learnings WHERE NOT done")).at(0).integer(0);
}

Result<std::vector<Learning>> Queue::waiting(size_t limit) {
  return learnings_in(TRY(
      m_database.run("SELECT id, payload, source, at FROM learnings WHERE NOT done ORDER BY position LIMIT ?",
                     {static_cast<std::int64_t>(limit)})));
}

Result<std::vector<Learning>> Queue::imported() {
  return learnings_in(TRY(m_database.run(
      "SELECT id, payload, source, at FROM learnings WHERE NOT done AND source LIKE '% memory/%'")));
}

Result<std::vector<Learning>> Queue::claim(std::string_view claimant, size_t limit) {
  auto claimed = learnings_in(
      TRY(m_database.run("SELECT id, payload, source, at FROM learnings WHERE NOT done AND (claimant = ? OR "
                         "claimed_at < ?) ORDER BY position LIMIT ?",
                         {claimant, util::now() - k_claim_seconds, static_cast<std::int64_t>(limit)})));
  for (const auto& learning : claimed) {
    TRY(m_database.execute("UPDATE learnings SET claimant = ?, claimed_at = ? WHERE id = ?",
                           {claimant, util::now(), learning.id}));
  }
  return claimed;
}

Result<std::string> Queue::resolve(std::string_view prefix) {
  return resolve_id(m_database, "learnings", "learning", prefix);
}

Result<> Queue::acknowledge(std::string_view id) {
  return m_database.execute(
      "UPDATE learnings SET done = 1, payload = '', source = '', claimant = '' WHERE id = ?", {id});
}

Result<> Queue::remove(std::string_view id) {
  return m_database.execute("DELETE FROM learnings WHERE id = ?", {id});
}

Result<TranscriptPosition> Queue::position(const fs::path& transcript) {
  const auto rows = TRY(
      m_database.run("SELECT position, fingerprint FROM transcripts WHERE path = ?", {transcript.native()}));
  if (rows.empty()) return TranscriptPosition{};
  return TranscriptPosition{static_cast<std::uint64_t>(rows[0].integer(0)),
                            static_cast<std::uint64_t>(rows[0].integer(1))};
}

Result<> Queue::set_position(const fs::path& transcript, TranscriptPosition position) {
  return m_database.execute("REPLACE INTO transcripts VALUES (?, ?, ?)",
                            {transcript.native(), static_cast<std::int64_t>(position.offset),
                             static_cast<std::int64_t>(position.fingerprint)});
}

Result<std::int64_t> Queue::count_quiet_prompt(std::string_view session) {
  return TRY(m_database.run("INSERT INTO quiet_stretches VALUES (?1, 1, ?2) ON CONFLICT DO UPDATE SET "
                            "prompts = prompts + 1, at = ?2 RETURNING prompts",
                            {session, util::now()}))
      .at(0)
      .integer(0);
}

Result<> Queue::end_quiet_stretch(std::string_view session) {
  return m_database.execute("DELETE FROM quiet_stretches WHERE session = ?", {session});
}

Result<bool> ImportLog::add(std::string_view key) {
  return !TRY(m_database.run("INSERT OR IGNORE INTO imports VALUES (?) RETURNING 1", {key})).empty();
}

Result<std::set<std::string>> ImportLog::keys() {
  std::set<std::string> found;
  for (const auto& row : TRY(m_database.run("SELECT key FROM imports"))) found.insert(row.text(0));
  return found;
}

}  // namespace bellek::state
