#pragma once

#include <set>
#include <span>

#include "clients/acts.hpp"
#include "workspace/workspace.hpp"

namespace bellek::conversations {

inline constexpr size_t k_default_cap_budget = 9500;

// Keeps the cap's saved state near the transcript's end, so that the hook after a compaction has little
// to read. It reads nothing itself: once enough is new, it starts a detached job. A missing transcript
// is no error.
Result<> follow_conversation(const Workspace& workspace, const fs::path& transcript);
// That job.
void follow_in_background(const Workspace& workspace, const fs::path& transcript);

// The cap as the hooks inject it: for each of `budgets` one framed text, empty if it is not needed. The
// first is the best selection that fits; later ones carry what it could not hold. Processes that call
// this at once get the same texts. The person's messages are left out where the client keeps them.
Result<std::vector<std::string>> cap_for_hook(const Workspace& workspace, const fs::path& transcript,
                                              std::span<const size_t> budgets);

// The cursor at the end of a transcript, by way of the cap's saved state.
Result<clients::ActCursor> current_cursor(const Workspace& workspace, const fs::path& transcript);

// Refuses a transcript that the client denies, or whose file and conversation both lie out of reach.
Result<> check_transcript(const Access& access, const fs::path& transcript);

struct CapReport {
  std::string client;
  std::string session;
  size_t turns = 0;
  size_t clipped = 0;   // messages and plans that it does not hold whole
  size_t left_out = 0;  // those that it does not hold at all
  std::string text;     // framed, and with its last line ended; empty if there is nothing to keep
};
// The cap of a transcript, within `budget` bytes. It needs no project, so `workspace` may be null; with one,
// it uses the saved state.
Result<CapReport> cap_of(const Workspace* workspace, const fs::path& transcript, size_t budget);

// The conversations whose cap has saved state, and how to delete one's.
std::set<std::string, std::less<>> saved_caps(const Workspace& workspace);
void drop_cap(const Workspace& workspace, std::string_view session);

}  // namespace bellek::conversations
