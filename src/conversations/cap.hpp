#pragma once

#include <span>

#include "conversations/cap_shares.hpp"
#include "conversations/digest.hpp"

namespace bellek::conversations {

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
