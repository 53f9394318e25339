#pragma once

#include "clients/event.hpp"

namespace bellek::clients {

// For the event that tells of a compaction: whether Reply::halt stops the agent there, without
// swallowing a person's prompt. Unless that is a session_start, the reply's context is lost.
bool can_halt(const Client& client, const Event& event);

// Whether Reply::context reaches the model.
bool takes_context(const Client& client, EventKind kind);

// Past this many bytes, a client replaces the context with a fragment of it and a file name.
inline constexpr size_t k_context_limit = 10'000;

// After a compaction the hook runs this many times, at once, each with its own --part.
inline constexpr size_t k_reply_parts = 3;

// Whether the client runs the hook only once, and takes all the parts in that one reply.
bool takes_parts_at_once(const Client& client);

// A client may pass a continuation to the prompt hook; this is how it is told from a person's words.
inline constexpr std::string_view k_go_on_start = "[bellek goal]";

// What a hook answers, the same for every client. An empty field says nothing.
struct Reply {
  std::string context;  // for the model; cut to k_context_limit bytes a part
  std::string notice;   // for the person
  std::string deny;     // before_tool: refuses the call, and tells the model why
  std::string go_on;    // stop: sends the agent on with this, which must begin with k_go_on_start
  std::string halt;     // ends the turn after a compaction, and tells the person why
};

// What the hook prints: one line of JSON, or nothing if there is nothing to say. Context is left
// out where the client would drop it, or take it as an order to go on.
std::string format_reply(const Client& client, const Event& event, const Reply& reply);

}  // namespace bellek::clients
