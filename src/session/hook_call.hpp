#pragma once

#include "clients/event.hpp"
#include "state/conversations.hpp"
#include "state/recall_log.hpp"
#include "steering/rulebook.hpp"
#include "workspace/workspace.hpp"

namespace bellek::session {

// One hook at work, with its use of state.db. Nothing here can fail: a failure is counted, and the hook
// goes on.
class HookCall {
 public:
  HookCall(const Workspace& in, const clients::Client& from, const clients::Event& about)
      : workspace(in), client(from), event(about), context{about.session, about.agent} {}

  const Workspace& workspace;
  const clients::Client& client;
  const clients::Event& event;
  const state::Context context;

  // Only this may see or change the conversation's plan and goal.
  bool is_main_agent() const { return !context.session.empty() && context.agent.empty(); }

  // Read when they are first asked for.
  const steering::Rulebook& rules();
  std::optional<state::Presence> presence();

  // Null if it cannot be opened, which is counted once.
  util::Database* database();
  // `work` is given a Table. What cannot be read reads as empty.
  template <typename Table, typename Read>
  auto read(Read work) {
    using Value = typename std::invoke_result_t<Read, Table&>::value_type;
    if (database() == nullptr) return Value();
    Table table(*database());
    auto result = work(table);
    return succeeded(result, state::FailureKind::state) ? std::move(*result) : Value();
  }
  // One unsynced transaction. False if it was not stored.
  template <typename Table, typename Write>
  bool write(Write work) {
    if (database() == nullptr) return false;
    Table table(*database());
    return succeeded(database()->transaction(Sync::no, [&]() -> Result<> { return work(table); }),
                     state::FailureKind::state);
  }
  // True the first time that this context asks, and never if that cannot be recorded.
  bool is_first(std::string_view what);

  template <typename T>
  bool succeeded(const Result<T>& result, state::FailureKind kind) {
    if (!result) count(result.error(), kind);
    return result.has_value();
  }
  // Whether state.db turned out to be damaged.
  bool met_damage() const { return m_met_damage; }

  // Starts the detached upkeep if it is due.
  void tidy_if_due();

 private:
  void count(const Error& error, state::FailureKind kind);

  bool m_met_damage = false;
  std::optional<Result<util::Database>> m_database;
  std::optional<steering::Rulebook> m_rules;
};

// Joins what a hook has to say.
void add_paragraph(std::string& text, std::string_view paragraph);

}  // namespace bellek::session
