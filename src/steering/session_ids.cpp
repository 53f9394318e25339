#include "steering/session_ids.hpp"

#include <algorithm>

#include "clients/client.hpp"
#include "state/conversations.hpp"
#include "util/text.hpp"
#include "workspace/marks.hpp"

namespace bellek::steering {

Result<std::string> session_named(std::string_view given) {
  std::string session(
      util::trim(given.empty() ? clients::session_of_shell().value_or("") : std::string(given)));
  if (session.empty()) {
    return fail(
        Fault::misuse,
        "this belongs to one conversation, so name it with --session ID; an agent's briefing gives its "
        "id, and `bellek status` lists them");
  }
  if (session.size() > k_session_id_bytes || session != util::one_line(util::printable(session)))
    return fail(Fault::misuse, "that is not a conversation's id");
  return session;
}

Result<> check_not_subagent(std::string_view session) {
  if (!clients::inside_agent_shell() ||
      !may_be_subagent(clients::session_of_shell().value_or(std::string(session))))
    return {};
  return fail(
      Fault::invalid,
      "{} If you are the main agent, a subagent is using the shell too: run this command alone and in "
      "plain words, or use bellek's MCP tool",
      k_not_for_subagents);
}

Result<> check_not_abbreviated(const Workspace& workspace, std::string_view session) {
  constexpr size_t shortest = 6;
  constexpr size_t missing = 8;
  if (session.size() < shortest) return {};
  const auto known =
      workspace.read_state<state::Conversations>([](auto& table) { return table.seen_since(0); });
  if (!known || std::ranges::count(*known, session, &state::Presence::session) > 0) return {};
  for (const auto& other : *known) {
    if (other.session.size() >= session.size() + missing &&
        (other.session.starts_with(session) || other.session.ends_with(session)))
      return fail(Fault::misuse, "give the conversation's whole id, such as {}", other.session);
  }
  return {};
}

}  // namespace bellek::steering
