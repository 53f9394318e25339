#pragma once

#include "conversations/reading.hpp"
#include "conversations/usage_ranking.hpp"

namespace bellek::conversations {

// What opened a turn.
struct Message {
  enum class Kind : std::uint8_t { words, plan, finished_plan, cancelled_plan };

  Kind kind = Kind::words;
  std::uint32_t turn = 0;
  std::string text;        // clipped if it is shorter than `size`
  std::uint64_t size = 0;  // as it was written
  std::string manner;      // how it came, unless as a plain message
  std::string answers;     // the end of what the agent had just said, on one line
  bool sets_rule = false;
};

struct Todo {
  std::string id;
  std::string text;
  bool is_active = false;
};

struct Failure {
  std::string command;
  std::string output;  // clipped, on one line
};

// What is kept of a conversation so that a cap can be written for it at once.
//
// A transcript may have gigabytes, and the hook that runs after a compaction has milliseconds. So the
// transcript is folded, act by act, into this summary: the person's messages, the open todos, the latest
// failures and decisions, and the files, commands and names that were used most. A background job saves it
// now and then, and the hook reads only what the transcript has gained since.
//
// A digest holds no secrets, and stays under a megabyte by clipping and dropping old messages. It depends
// only on the acts so far, and not on where the reading paused.
struct Digest {
  Reading reading;
  std::vector<Message> messages;
  std::uint32_t lost_messages = 0;  // from the middle of a very long conversation
  std::string last_said;            // by the agent, since the last message; on one line
  std::vector<Todo> todos;          // the open ones
  std::vector<Failure> failures;    // that have not passed since; the latest last
  std::vector<std::string> decisions;
  std::uint32_t calls = 0;  // of tools; the clock of the rankings below
  UsageRanking edited{100, 200};
  UsageRanking read{60, 100};
  UsageRanking commands{100, 150};
  UsageRanking names{25, 500};

  // Takes in what the transcript has gained, or all of it if it was replaced.
  Result<> catch_up(const fs::path& transcript);
  void add(const Act& act);

  std::string pack() const;
  static std::optional<Digest> unpack(std::string_view bytes);
};

template <typename Archive>
void transfer(Archive& archive, Message& message) {
  archive(message.kind, message.turn, message.text, message.size, message.manner, message.answers,
          message.sets_rule);
}

template <typename Archive>
void transfer(Archive& archive, Todo& todo) {
  archive(todo.id, todo.text, todo.is_active);
}

template <typename Archive>
void transfer(Archive& archive, Failure& failure) {
  archive(failure.command, failure.output);
}

template <typename Archive>
void transfer(Archive& archive, Digest& digest) {
  archive(digest.reading, digest.messages, digest.lost_messages, digest.last_said, digest.todos,
          digest.failures, digest.decisions, digest.calls, digest.edited, digest.read, digest.commands,
          digest.names);
}

}  // namespace bellek::conversations
