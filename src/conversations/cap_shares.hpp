#pragma once

#include <cstddef>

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

}  // namespace bellek::conversations
