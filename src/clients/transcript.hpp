#pragma once

#include <cstdint>
#include <functional>

#include "clients/client.hpp"

namespace bellek::clients {

// How far a transcript has been read. A new one starts at the beginning.
struct TranscriptCursor {
  std::uint64_t offset = 0;
  std::uint64_t fingerprint = 0;  // of what was read: a replaced or truncated file is read again

  bool operator==(const TranscriptCursor&) const = default;
};

// Something that an agent or a subagent itself said, as valid UTF-8.
struct AgentText {
  std::string text;
  std::string session;  // as hooks name it, so a subagent's is its parent's
  fs::path cwd;         // empty if the transcript names none

  bool operator==(const AgentText&) const = default;
};

struct TranscriptRead {
  std::vector<AgentText> texts;
  TranscriptCursor cursor;
  bool reached_end = false;  // false if the byte limit stopped the read
};

// The agent's texts past `from` that contain `needle`, in any client's transcript: never thinking,
// tool calls or their output, the person's words, hook context or summaries. A forked conversation
// may repeat its parent's.
//
// Stops at a line end once about `byte_limit` bytes are read. An invalid or huge line costs only
// itself, and an incomplete last one waits for the next read. A missing file is Fault::missing.
Result<TranscriptRead> read_agent_texts(const fs::path& file, TranscriptCursor from, std::string_view needle,
                                        std::uint64_t byte_limit);

struct TranscriptFile {
  const Client* client;
  fs::path path;
  bool is_replaced = false;  // its conversation was rewound, and another file stands for it

  // Where its conversation started. Empty if it does not say yet.
  fs::path folder() const;
};

// Every client's transcripts of the conversations that started in or below one of `roots`, and
// maybe others. None is opened.
std::vector<TranscriptFile> list_transcripts(std::span<const fs::path> roots);

// Every client's transcripts, subagents' too, of the conversations whose folder `belongs` to a
// project. Only conversations that started in or below one of `roots` are sure to be considered.
std::vector<fs::path> find_transcripts(const std::function<bool(const fs::path& cwd)>& belongs,
                                       std::span<const fs::path> roots);

// Finds the clients that may have changed their format. For each client, it gives the newest transcript if
// neither that one nor the few before it can be understood.
std::vector<TranscriptFile> unreadable_transcripts(std::span<const fs::path> roots);

}  // namespace bellek::clients
