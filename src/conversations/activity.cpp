#include "conversations/activity.hpp"

#include <algorithm>
#include <array>

#include "steering/conversation_state.hpp"
#include "steering/goal_and_plan.hpp"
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

constexpr size_t k_files_named = 6;

// Nothing if the conversation has probably ended.
Result<std::optional<LiveAgent>> live_agent(util::Database& database, const Presence& presence) {
  Conversations conversations(database);
  const auto goal = TRY(conversations.goal(presence.session));
  const bool has_goal = goal && steering::is_unfinished(*goal);
  if (!has_goal && util::now() - presence.seen_at > k_live_seconds) return std::nullopt;
  LiveAgent agent{presence, goal, steering::Plan::parse(TRY(conversations.plan(presence.session)))};
  for (const state::Turn& turn : TRY(Activity(database).turns(presence.session, 1)))
    agent.last_activity = turn.outcome.empty() ? "editing " + files_line(turn.files) : turn.outcome;
  return agent;
}

}  // namespace

Result<std::vector<state::Turn>> latest_turns(const Workspace& workspace, std::string_view session,
                                              size_t limit) {
  TRY(steering::check_not_abbreviated(workspace, session));
  return workspace.read_state<Activity>([&](auto& activity) { return activity.turns(session, limit); });
}

Result<std::vector<LiveAgent>> live_agents(const Workspace& workspace) {
  return workspace.read_state<util::Database>([](util::Database& database) -> Result<std::vector<LiveAgent>> {
    std::vector<LiveAgent> agents;
    for (const auto& presence :
         TRY(Conversations(database).seen_since(util::now() - k_live_with_goal_seconds))) {
      if (auto agent = TRY(live_agent(database, presence))) agents.push_back(std::move(*agent));
    }
    return agents;
  });
}

std::string describe(const std::vector<state::Turn>& turns) {
  std::string text;
  for (const auto& [by, files, outcome] : turns) {
    text += fmt::format("{} · {}\n", util::local_time(by.seen_at, "%F %H:%M"), describe(by));
    if (!files.empty()) text += fmt::format("  edited {}\n", files_line(files));
    text += fmt::format("  {}\n", outcome.empty() ? "(no answer yet)" : outcome);
  }
  return text;
}

std::string describe(const Presence& presence) {
  return util::one_line(fmt::format("{} · {} · {}", presence.client, util::abbreviate_home(presence.worktree),
                                    presence.session));
}

std::string files_line(const std::vector<std::string>& files) {
  const size_t named = std::min(files.size(), k_files_named);
  return util::one_line(fmt::format("{}{}", fmt::join(std::span(files).first(named), ", "),
                                    named < files.size() ? fmt::format(", +{}", files.size() - named) : ""));
}

}  // namespace bellek::conversations
