
#include <algorithm>

#include "conversations/activity.hpp"
#include "session/conversation.hpp"
#include "state/activity.hpp"
#include "store/secrets.hpp"
#include "util/clock.hpp"
#include "util/markdown.hpp"
#include "util/text.hpp"
#include "workspace/frame.hpp"

namespace bellek::session {
namespace {

using state::Activity;

constexpr std::int64_t k_just_edited_seconds = std::int64_t{15} * 60;
constexpr size_t k_answer_bytes = 8000;
constexpr size_t k_line_bytes = 200;

std::string outcome_of(std::string_view answer) {
  const std::string visible = util::without_comments(util::printable(util::head(answer, k_answer_bytes)));
  return util::shorten(util::one_line(store::redact(visible)), k_line_bytes);
}

// A subagent and its own parent take turns.
bool is_rival(const state::Context& ours, const state::Context& theirs) {
  if (theirs.session != ours.session) return true;
  return !ours.agent.empty() && !theirs.agent.empty() && theirs.agent != ours.agent;
}

}  // namespace

void note_edits(HookCall& hook, const std::vector<Place>& files) {
  if (files.empty() || hook.context.session.empty()) return;
  hook.write<Activity>([&](Activity& activity) -> Result<> {
    for (const auto& [worktree, path] : files) TRY(activity.note_edit(hook.context, worktree.string(), path));
    return {};
  });
}

void note_end_of_turn(HookCall& hook) {
  if (!hook.is_main_agent()) return;
  const std::string& aside = hook.reply.notice;
  std::string outcome = outcome_of(hook.event.answer);
  if (!aside.empty()) outcome += fmt::format("{}({})", outcome.empty() ? "" : " ", aside);
  const state::Presence by = presence_of(hook, steering::Phase::waiting);
  hook.write<Activity>([&](Activity& activity) { return activity.end_turn(by, outcome); });
}

std::string warn_of_others(HookCall& hook, const std::vector<Place>& files) {
  std::vector<std::string> edited;
  std::int64_t latest = 0;
  for (const Place& file : files) {
    const auto edits = hook.read<Activity>([&](Activity& activity) {
      return activity.edits_of(file.worktree.string(), file.path, util::now() - k_just_edited_seconds);
    });
    const auto rival =
        std::ranges::find_if(edits, [&](const state::Edit& edit) { return is_rival(hook.context, edit.by); });
    if (rival == edits.end() || !hook.is_first("edited by another " + (file.worktree / file.path).string()))
      continue;
    edited.push_back(file.path);
    latest = std::max(latest, rival->at);
  }
  if (edited.empty()) return {};
  return fmt::format(
      "bellek: another agent in this worktree edited {} {}, and may still be at work there. Read what is "
      "there now before you change it, and keep its changes.",
      util::shorten(disarmed(conversations::files_line(edited)), 3 * k_line_bytes), util::ago(latest));
}

}  // namespace bellek::session
