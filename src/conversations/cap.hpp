#pragma once

#include <cstddef>
#include <span>

#include "conversations/digest.hpp"

// The cap is a recap of a conversation, which is injected after a compaction.
//
// A client's own summary is written by a model, and loses the person's exact words and the names of files and
// commands. The cap is made with no model, from pieces of the transcript that are quoted as they were:
//
//   reading.hpp     numbers the turns of a transcript's acts
//   digest.hpp      folds the acts into a bounded summary
//   saved_cap.hpp   keeps that summary near the transcript's end, for the hooks
//   selection.hpp   chooses what of it fits into a budget, by the shares below
//
// Whatever had to be cut short names its turn, and the cap says which command prints a turn in full.
namespace bellek::conversations {

// The most that each kind of text may take of the cap, in percent, so that none crowds out the others.
// `./dev eval fit-cap` searches for better ones.
struct CapShares {
  // Of the budget:
  size_t newest_message = 8;  // the last message, and as much for the first
  size_t todos = 25;          // open todos
  size_t last_failure = 25;   // the last failing command
  size_t edited = 15;         // edited files
  size_t whole_message = 15;  // the longest message that is kept whole at first
  size_t first_commands = 3;  // a first few commands
  size_t first_reads = 3;     // a first few files that were read
  size_t first_names = 4;     // a first few code names

  // Of the room that is left when their turn comes:
  size_t message_starts = 80;  // the start of every message
  size_t whole_messages = 90;  // the rest of the short ones
  size_t answers = 70;         // what the agent last said, and what short replies answered
  size_t longer_clips = 40;    // more of the long messages
  size_t names = 35;
  size_t reads = 30;
  size_t commands = 35;
  size_t decisions = 30;
  size_t failures = 30;
  size_t longer_answers = 50;  // more of what the agent said
  size_t more_names = 50;
};

struct CapRequest {
  std::span<const size_t> budgets;  // in bytes, one for each part
  std::string turn_command;         // prints a turn in full, given its number after this
  bool plain_messages = true;       // false where the client keeps them itself
  CapShares shares;
};

struct Cap {
  // One for each budget, and never larger; empty if not needed. The first is the best selection that
  // fits, and each later one carries what those before could not hold. Each can be read alone.
  std::vector<std::string> parts;
  size_t clipped = 0;  // messages and plans that no part holds whole
  size_t left_out = 0;
};

Cap make_cap(const Digest& digest, const CapRequest& request);

}  // namespace bellek::conversations
