#include "clients/reply.hpp"

#include <algorithm>

#include "clients/dialect.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

std::string for_the_model(std::string_view text, size_t parts = 1) {
  return util::shorten(util::printable(text), parts * k_context_limit);
}

// Codex drops all of a reply for one key that it does not know.
class ReplyWriter {
 public:
  ReplyWriter(const Dialect& dialect, const Event& event) : m_dialect(&dialect), m_event(&event) {}

  void add_context(const std::string& text) {
    if (!text.empty()) set_specific("additionalContext", text);
  }

  void deny(const std::string& reason) {
    if (reason.empty()) return;
    if (m_dialect->denies_by_decision) {
      decide("deny", reason);
    } else {
      set_specific("permissionDecision", "deny");
      set_specific("permissionDecisionReason", reason);
    }
  }

  void go_on(const std::string& order) {
    if (order.empty()) return;
    if (m_dialect->goes_on_by_context) {
      add_context(order);
    } else {
      decide("block", order);
    }
  }

  void halt(const std::string& reason) {
    if (reason.empty()) return;
    m_output["continue"] = false;
    m_output["stopReason"] = reason;
  }

  void add_notice(const std::string& text) {
    if (!text.empty()) m_output["systemMessage"] = text;
  }

  std::string line() const { return m_output.empty() ? "" : to_text(m_output) + "\n"; }

 private:
  void set_specific(const char* key, const std::string& value) {
    m_output["hookSpecificOutput"]["hookEventName"] = m_event->name;
    m_output["hookSpecificOutput"][key] = value;
  }

  void decide(const char* decision, const std::string& reason) {
    m_output["decision"] = decision;
    m_output["reason"] = reason;
  }

  const Dialect* m_dialect;
  const Event* m_event;
  Json m_output;
};

}  // namespace

// At a stop, context makes Claude Code go on working, and Codex drop the whole reply.
bool takes_context(const Client& client, EventKind kind) {
  if (kind == EventKind::before_tool) return client.dialect().takes_context_before_tool;
  return kind != EventKind::stop && kind != EventKind::subagent_stop && kind != EventKind::other;
}

bool takes_parts_at_once(const Client& client) {
  return std::ranges::all_of(client.dialect().events, [](const HookEvent& event) { return event.part == 1; });
}

std::string format_reply(const Client& client, const Event& event, const Reply& reply) {
  ReplyWriter writer(client.dialect(), event);
  if (takes_context(client, event.kind)) {
    writer.add_context(for_the_model(reply.context, takes_parts_at_once(client) ? k_reply_parts : 1));
  }
  if (event.kind == EventKind::before_tool) writer.deny(for_the_model(reply.deny));
  if (event.kind == EventKind::stop) writer.go_on(for_the_model(reply.go_on));
  writer.halt(for_the_model(reply.halt));
  writer.add_notice(util::printable(reply.notice));
  return writer.line();
}

bool can_halt(const Client& client, const Event& event) {
  const auto allows = client.dialect().can_halt;
  return allows != nullptr && event.agent.empty() && allows(event);
}

}  // namespace bellek::clients
