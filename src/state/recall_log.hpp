#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "util/database.hpp"

namespace bellek::state {

// One conversation or subagent. What it was shown is forgotten at each compaction.
struct Context {
  std::string session;
  std::string agent;
};

struct PromptRecord {
  std::int64_t at;
  std::string client;
  std::string session;
  std::string reason;  // why the hook spoke or did not; never the prompt itself
  std::string text;    // what it injected; empty for silence
};

struct PageUsage {
  std::string path;
  std::int64_t offered;
  std::int64_t opened;
};

struct Counter {
  std::int64_t count = 0;
  std::int64_t at = 0;  // when it last rose
};

// The name of the counter that shows whether a client's hooks fire.
inline std::string hook_counter(std::string_view client) {
  return fmt::format("hook:{}", client);
}

// What the hooks said, and what came of it. Callers put related writes in one transaction.
class RecallLog {
 public:
  explicit RecallLog(util::Database database) : m_database(std::move(database)) {}

  // Records that the context is shown `key`, and returns whether that is new. `path`, if any, counts as
  // offered.
  Result<bool> claim(const Context& context, std::uint64_t key, std::string_view path);
  Result<bool> was_shown(const Context& context, std::uint64_t key);
  Result<> forget_shown(const Context& context);
  Result<> note_opened(const Context& context, std::string_view path);

  // How far a transcript has been searched for compactions.
  Result<std::uint64_t> compaction_cursor(std::string_view session);
  Result<> set_compaction_cursor(std::string_view session, std::uint64_t position);

  Result<> record(const PromptRecord& prompt);
  Result<std::optional<PromptRecord>> last_prompt(bool that_got_text);

  Result<> forget_prompts();

  Result<> count(std::string_view name);
  Result<Counter> counter(std::string_view name);
  // Most offered first.
  Result<std::vector<PageUsage>> page_usage();

  Result<std::set<std::string, std::less<>>> muted();
  Result<> set_muted(std::string_view path, bool muted);

 private:
  util::Database m_database;
};

struct DayCounts {
  std::int64_t prompts = 0;
  std::int64_t recalled = 0;  // of those, the ones that got a passage or a rule
  std::int64_t opened = 0;    // offered pages that were then read
};

// What recall did on each day, by the local clock.
class RecallDays {
 public:
  explicit RecallDays(util::Database database) : m_database(std::move(database)) {}

  Result<> add_to_today(const DayCounts& counts);
  // By date, as 2027-01-02.
  Result<std::map<std::string, DayCounts>> all();

 private:
  util::Database m_database;
};

}  // namespace bellek::state
