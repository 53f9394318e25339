#include <algorithm>
#include <set>

#include "conversations/saved_cap.hpp"
#include "session/conversation.hpp"
#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::session {
namespace {

using clients::Act;
using Texts = std::set<std::string, std::less<>>;

// A text may have been shortened when it was stored.
constexpr size_t k_compared_bytes = 120;

std::string start_of(std::string_view text) {
  return std::string(util::head(util::one_line(text), k_compared_bytes));
}

// Whether an act can have made a step or a goal: a todo, an approved plan, or a call of bellek's.
bool may_set_goal_or_step(const Act& act) {
  if (act.kind == Act::Kind::person)
    return util::contains(util::ascii_lower(util::head(act.text, 32)), "goal set");
  if (act.kind == Act::Kind::code)
    return util::contains(act.text, "plan") || util::contains(act.text, "steps: ");
  return act.kind == Act::Kind::todo || act.kind == Act::Kind::plan;
}

// A visitor that moves each text that an act sets from one collection to the other.
clients::ActVisitor finder(Texts& sought, Texts& found) {
  return [&](const Act& act) {
    if (sought.empty() || !may_set_goal_or_step(act)) return;
    const std::string text = util::one_line(store::sanitised(act.text));
    for (const std::string& each : Texts(sought)) {
      if (util::contains(text, each)) found.insert(sought.extract(each));
    }
  };
}

// Those of `texts` that an abandoned turn set, and no other. The rest of the transcript is read only if
// there are any.
Result<Texts> taken_back(const Workspace& workspace, const fs::path& transcript, Texts texts) {
  const clients::ActCursor cursor = TRY(conversations::current_cursor(workspace, transcript));
  Texts abandoned;
  TRY(clients::read_abandoned_acts(transcript, cursor, finder(texts, abandoned)));
  if (abandoned.empty()) return abandoned;
  clients::ActCursor whole{.rewinds = {cursor.rewinds.abandoned}};
  TRY(clients::read_acts(transcript, whole, finder(abandoned, texts)));
  return abandoned;
}

}  // namespace

steering::GoalAndPlan goal_and_plan_after_rewinds(HookCall& hook) {
  steering::GoalAndPlan kept = goal_and_plan(hook);
  Texts texts;
  for (const steering::Step& step : kept.plan.steps()) texts.insert(start_of(step.text));
  if (kept.goal) texts.insert(start_of(kept.goal->text));
  if (texts.empty() || !util::exists(hook.event.transcript)) return kept;
  // The cap counts a transcript that cannot be read.
  const Texts gone = taken_back(hook.workspace, hook.event.transcript, std::move(texts)).value_or(Texts());
  if (gone.empty()) return kept;

  kept.plan.remove_if([&](const steering::Step& step) { return gone.contains(start_of(step.text)); });
  hook.write<state::Conversations>(
      [&](auto& table) { return table.set_plan(hook.context.session, kept.plan.serialise()); });
  if (kept.goal && gone.contains(start_of(kept.goal->text))) {
    advance(hook, steering::GoalRewound());
    kept.goal.reset();
  }
  return kept;
}

}  // namespace bellek::session
