#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "clients/client.hpp"

namespace bellek::clients {

enum class EventKind : std::uint8_t { session_start, prompt, after_tool, other };

// One call of a hook, the same for every client. All text is valid UTF-8.
struct Event {
  EventKind kind = EventKind::other;
  std::string name;  // the client's own name for the event
  std::string session;
  std::string agent;    // a subagent's id; empty in the main conversation
  fs::path cwd;         // empty if the payload names none
  fs::path transcript;  // may be empty, or not exist yet

  bool context_reset = false;  // session_start: after a compaction or a clear

  std::string prompt;         // the person's words, without what the client wrapped around them
  bool from_machine = false;  // prompt: no person wrote it

  // after_tool: absolute paths. Those taken from a shell command are its file operands, and need
  // not exist.
  std::vector<fs::path> files_read;
};

// Broken, empty or wrongly typed JSON is Fault::invalid, with a message that never quotes the
// payload. Lone surrogates and bytes that are not UTF-8 are read as U+FFFD.
Result<Event> parse_event(const Client& client, std::string payload);

// Past this a client replaces the context with a fragment of it and a file name.
inline constexpr size_t k_context_limit = 10'000;

struct Reply {
  std::string context;  // for the model; cut to k_context_limit bytes
  std::string notice;   // for the person
};

// What the hook prints: one line of JSON, or nothing if there is nothing to say.
std::string format_reply(const Client& client, const Event& event, const Reply& reply);

struct CompactionCheck {
  bool compacted = false;
  std::uint64_t offset = 0;  // to save, and pass to the next check in this session
};

// For a client that sends no event after a compaction: whether its transcript gained one past
// `offset`, which is 0 at first. Reads a bounded amount, and nothing for the other clients.
CompactionCheck check_compaction(const Client& client, const Event& event, std::uint64_t offset);

}  // namespace bellek::clients
