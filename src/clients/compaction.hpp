#pragma once

#include "clients/event.hpp"

namespace bellek::clients {

struct CompactionCheck {
  bool compacted = false;
  std::uint64_t offset = 0;  // to save, and pass to the next check in this session; below 2^63
};

// For a client that sends no event after a compaction: whether its next request to the model is the
// first after one, or else whether the transcript gained one past `offset`, which is 0 at first. Each
// is reported once, at a prompt or after a tool. Reads a bounded amount, and nothing for other clients.
CompactionCheck check_compaction(const Client& client, const Event& event, std::uint64_t offset);

}  // namespace bellek::clients
