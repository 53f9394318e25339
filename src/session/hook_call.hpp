#pragma once

#include "clients/event.hpp"
#include "clients/reply.hpp"
#include "session/injection.hpp"
#include "state/recall_log.hpp"
#include "workspace/workspace.hpp"

namespace bellek::session {

// A person's command that was the whole of a prompt, and has been carried out.
struct TypedCommand {
  std::string name;    // "approve", "goal set"
  std::string result;  // as the person is shown it
  bool has_failed = false;
  bool starts_work = false;  // it opened a goal, so the agent is to begin
  std::string goal;          // the text of a goal that it set
};

// What a hook needs from the table of operations, which lies above this layer.
struct OwnCommands {
  bool steers = false;  // the event is a tool call that plainly runs bellek to change the plan or the goal
  // Carries out a prompt that is a command. `session` is empty unless the prompt is for the main agent.
  std::function<std::optional<TypedCommand>(const Workspace&, std::string_view session,
                                            std::string_view prompt)>
      run_typed;
};

// One call of a hook: its event, its use of state.db, and the answer that its handlers build up.
//
// A hook must never block the person's work, so nothing here can fail. A failure is counted for `doctor`, and
// the hook goes on with what it has. The database and the rules are opened when they are first needed, which
// keeps a hook with nothing to do short.
//
// Handlers do not write the model's context themselves. They add to `suggested`, and inject() decides at the
// end what is sent. They put everything else, such as a notice for the person, into `reply`.
class HookCall {
 public:
  HookCall(const Workspace& in, const clients::Client& from, const clients::Event& about,
           const OwnCommands& own)
      : workspace(in), client(from), event(about), commands(own), context{about.session, about.agent} {}

  const Workspace& workspace;
  const clients::Client& client;
  const clients::Event& event;
  const OwnCommands& commands;
  const state::Context context;

  Suggestions suggested;
  clients::Reply reply;

  // Only this may see or change the conversation's plan and goal.
  bool is_main_agent() const { return !context.session.empty() && context.agent.empty(); }

  const steering::Rulebook& rules();
  // The pages with their triggers. Unless `must_be_current`, a large store's may be as they were last saved.
  const steering::AutoNotes& pages(bool must_be_current);

  // Null if it cannot be opened, which is counted once.
  util::Database* database();
  // `work` is given a Table. What cannot be read reads as empty.
  template <typename Table, typename Read>
  auto read(Read work) {
    using Value = std::invoke_result_t<Read, Table&>::value_type;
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
  // Whether is_first() may still be true. It records nothing.
  bool is_due(std::string_view what);

  template <typename T>
  bool succeeded(const Result<T>& result, state::FailureKind kind) {
    if (!result) count(result.error(), kind);
    return result.has_value();
  }
  // Whether state.db turned out to be damaged.
  bool met_damage() const { return m_met_damage; }

  // Starts the detached job that trims the state, if that is due.
  void tidy_if_due();

 private:
  void count(const Error& error, state::FailureKind kind);

  bool m_met_damage = false;
  std::optional<Result<util::Database>> m_database;
  std::optional<steering::Rulebook> m_rules;
  std::optional<steering::AutoNotes> m_pages;
  bool m_pages_are_current = false;
};

// Joins what a hook has to say.
void add_paragraph(std::string& text, std::string_view paragraph);

}  // namespace bellek::session
