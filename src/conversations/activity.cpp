#include "conversations/activity.hpp"

#include <algorithm>
#include <array>

#include "state/activity.hpp"
#include "steering/goal_and_plan.hpp"
#include "steering/session_ids.hpp"
#include "util/clock.hpp"
#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::conversations {
namespace {

using state::Activity;
using state::Conversations;
using state::Presence;

// No client reliably says that a conversation has ended.
constexpr std::int64_t k_live_seconds = 3600;
constexpr std::int64_t k_live_with_goal_seconds = std::int64_t{24} * 3600;

constexpr size_t k_line_bytes = 200;
constexpr size_t k_files_named = 6;
constexpr std::array k_phase_names = {"waiting", "working", "working", "waiting"};

Json data_of(const Presence& presence) {
  return {{"at", util::iso_time(presence.seen_at)},
          {"client", presence.client},
          {"worktree", presence.worktree},
          {"session", presence.session}};
}

std::string heading_of(const Presence& presence) {
  return util::one_line(fmt::format("{} · {} · {}", presence.client, util::abbreviate_home(presence.worktree),
                                    presence.session));
}

Result<> add_agent(util::Database& database, const Presence& presence, Output& out) {
  Conversations conversations(database);
  const auto goal = TRY(conversations.goal(presence.session));
  const bool has_goal = goal && steering::is_unfinished(*goal);
  if (!has_goal && util::now() - presence.seen_at > k_live_seconds) return {};
  const auto plan = steering::Plan::parse(TRY(conversations.plan(presence.session)));
  const auto turns = TRY(Activity(database).turns(presence.session, 1));
  std::string last;
  if (!turns.empty())
    last = turns[0].outcome.empty() ? "editing " + files_line(turns[0].files) : turns[0].outcome;
  const char* phase = k_phase_names.at(static_cast<size_t>(presence.phase));
  Json& data = out.data.emplace_back(data_of(presence));
  data.update({{"state", phase},
               {"goal", steering::goal_data(goal)},
               {"plan", steering::plan_data(plan)},
               {"last", last}});
  out.line("{} · {}, {}", heading_of(presence), phase, util::ago(presence.seen_at));
  if (goal)
    out.line("  goal  {} ({})", util::shorten(util::one_line(goal->text), k_line_bytes),
             steering::describe(*goal));
  if (!plan.steps().empty()) out.line("  plan  {}", plan.stepper(k_line_bytes));
  if (!last.empty()) out.line("  last  {}", last);
  return {};
}

}  // namespace

Result<Output> activity_log(const Workspace& workspace, std::string_view session, size_t limit) {
  TRY(steering::check_not_abbreviated(workspace, session));
  Output out{.data = Json::array()};
  for (const auto& [by, files, outcome] :
       TRY(workspace.read_state<Activity>([&](auto& activity) { return activity.turns(session, limit); }))) {
    out.data.emplace_back(data_of(by)).update({{"files", files}, {"outcome", outcome}});
    out.line("{} · {}", util::local_time(by.seen_at, "%F %H:%M"), heading_of(by));
    if (!files.empty()) out.line("  edited {}", files_line(files));
    out.line("  {}", outcome.empty() ? "(no answer yet)" : outcome);
  }
  if (out.data.empty()) out.warn("no activity is recorded yet");
  return out;
}

Result<Output> live_agents(const Workspace& workspace) {
  Output out{.data = Json::array()};
  TRY(workspace.read_state<util::Database>([&](util::Database& database) -> Result<> {
    for (const auto& presence :
         TRY(Conversations(database).seen_since(util::now() - k_live_with_goal_seconds)))
      TRY(add_agent(database, presence, out));
    return {};
  }));
  return out;
}

std::string files_line(const std::vector<std::string>& files) {
  const size_t named = std::min(files.size(), k_files_named);
  return util::one_line(fmt::format("{}{}", fmt::join(std::span(files).first(named), ", "),
                                    named < files.size() ? fmt::format(", +{}", files.size() - named) : ""));
}

}  // namespace bellek::conversations
