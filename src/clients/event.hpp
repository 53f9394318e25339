#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clients/client.hpp"

namespace bellek::clients {

enum class EventKind : std::uint8_t {
  session_start,
  prompt,
  before_tool,
  after_tool,
  stop,
  subagent_start,
  subagent_stop,
  other,
};

// What the agent's own todo or plan tool did to its list.
struct TodoUpdate {
  enum class Status : std::uint8_t { unchanged, pending, active, done, dropped };
  struct Item {
    std::string id;    // the client's own; empty if it gives the whole list each time
    std::string text;  // empty if unchanged
    Status status = Status::unchanged;
  };

  bool is_whole_list = false;  // otherwise each item is new, or changes the one of its id
  std::vector<Item> items;
};

// One call of a hook, the same for every client. All text is valid UTF-8.
struct Event {
  EventKind kind = EventKind::other;
  std::string name;  // the client's own name for the event
  std::string session;
  std::string agent;       // a subagent's id; empty in the main conversation
  std::string agent_type;  // the name of that subagent's definition
  fs::path cwd;            // empty if the payload names none
  fs::path transcript;     // may be empty, or not exist yet

  bool context_reset = false;         // session_start: after a compaction or a clear
  bool compacted = false;             // session_start: after a compaction
  bool resumed = false;               // session_start: an earlier conversation goes on
  bool has_background_tasks = false;  // stop: the client will wake the agent when one of them ends
  bool usurps_course = false;  // before_tool: a subagent runs bellek to change its parent's plan or goal

  std::string prompt;         // the person's words, without what the client wrapped around them
  bool from_machine = false;  // prompt: no person wrote it

  std::string answer;         // stop and subagent_stop: the agent's own text
  fs::path agent_transcript;  // subagent_stop: the subagent's own; may be empty

  std::string tool_call_id;             // before_tool and after_tool; empty if the client gives none
  std::vector<fs::path> files_to_edit;  // before_tool: absolute paths, each once
  // after_tool: absolute paths. Those taken from a shell command are its file operands, and need
  // not exist.
  std::vector<fs::path> files_read;
  std::vector<fs::path> files_edited;  // after_tool: absolute paths, if the edit succeeded
  std::optional<TodoUpdate> todos;     // after_tool
};

// Broken, empty or wrongly typed JSON is Fault::invalid, with a message that never quotes the
// payload. Lone surrogates and bytes that are not UTF-8 are read as U+FFFD.
Result<Event> parse_event(const Client& client, std::string payload);

// Whether the client runs with no person to read or answer it. False when that cannot be told.
// Call it in the hook's own process: it looks at what the client left there.
bool is_headless(const Client& client, const Event& event);
// False where context at session start would do harm, and should come with the first prompt.
bool takes_briefing_at_start(const Client& client, const Event& event);

// These three read the end of the transcript, a few megabytes at most, and are false if it does not tell.
// prompt: the person cut the previous turn short, and did not merely type while it ran.
bool was_interrupted(const Client& client, const Event& event);
// stop: the client's own goal feature is driving this conversation.
bool has_own_goal(const Client& client, const Event& event);
// For the event that tells of a compaction: whether Reply::halt stops the agent there, without
// swallowing a person's prompt. Unless that is a session_start, the reply's context is lost.
bool can_halt(const Client& client, const Event& event);

// Whether Reply::context reaches the model.
bool takes_context(const Client& client, EventKind kind);
// Past this a client replaces the context with a fragment of it and a file name.
inline constexpr size_t k_context_limit = 10'000;
// After a compaction the hook runs this many times, at once, each with its own --part.
inline constexpr size_t k_reply_parts = 3;
// True where it runs only once, and that reply has room for all the parts.
bool takes_parts_at_once(const Client& client);

// A client may pass a continuation to the prompt hook; this is how it is told from a person's words.
inline constexpr std::string_view k_go_on_start = "[bellek goal]";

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

struct CompactionCheck {
  bool compacted = false;
  std::uint64_t offset = 0;  // to save, and pass to the next check in this session; below 2^63
};

// For a client that sends no event after a compaction: whether its next request to the model is the
// first after one, or else whether the transcript gained one past `offset`, which is 0 at first. Each
// is reported once, at a prompt or after a tool. Reads a bounded amount, and nothing for other clients.
CompactionCheck check_compaction(const Client& client, const Event& event, std::uint64_t offset);

}  // namespace bellek::clients
