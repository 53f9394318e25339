#include "session/scheduled_prompts.hpp"

#include <algorithm>
#include <sstream>

#include "util/atomic_file.hpp"
#include "util/clock.hpp"
#include "util/hash.hpp"

namespace bellek::session {
namespace {

using clients::EventKind;
using clients::ScheduledPrompt;

// A client lets a schedule run for 30 days.
constexpr auto k_kept_for = std::chrono::hours(24 * 31);

struct Note {
  std::uint64_t session = 0;  // a hash of the conversation that last listed or got the prompt
  std::int64_t due = 0;
  std::int64_t awaited = 0;  // how many times it is still to come

  bool operator==(const Note&) const = default;
};

fs::path folder_of(const Workspace& workspace) {
  return workspace.project().state_dir / "scheduled";
}

// Zeros if the file is missing or damaged.
Note read_note(const fs::path& file) {
  Note note;
  std::istringstream(util::read_file(file).value_or("")) >> note.session >> note.due >> note.awaited;
  return note;
}

Result<> write_note(const fs::path& file, const Note& note) {
  return util::write_file(file, fmt::format("{} {} {}\n", note.session, note.due, note.awaited),
                          {.mode = 0600, .durable = false});
}

// One that has left the list before it was due has been deleted.
void drop_finished(const fs::path& folder, const clients::Event& event) {
  util::remove_older(folder, k_kept_for);
  for (const fs::path& file : util::list_folder(folder)) {
    const Note note = read_note(file);
    const bool is_listed = std::ranges::any_of(event.scheduled, [&](const ScheduledPrompt& prompt) {
      return file.filename() == util::hex(prompt.key);
    });
    const bool is_over = note.awaited == 0 || note.due > util::now();
    if (note.session == util::hash(event.session) && !is_listed && is_over)
      std::ignore = util::remove_file(file);
  }
}

}  // namespace

Result<> note_scheduled_prompts(const Workspace& workspace, const clients::Event& event) {
  if (event.kind == EventKind::stop) drop_finished(folder_of(workspace), event);
  if (event.scheduled.empty() || event.kind == EventKind::prompt) return {};
  TRY(store::prepare_state_dir(workspace.project()));
  for (const auto& [key, due] : event.scheduled) {
    const fs::path file = folder_of(workspace) / util::hex(key);
    const Note before = read_note(file);
    const std::int64_t listed = std::ranges::count(event.scheduled, key, &ScheduledPrompt::key);
    Note note{util::hash(event.session), due, std::max(before.awaited, listed)};
    if (event.kind == EventKind::before_tool) note.awaited = before.awaited + 1;
    // Of several with the same words, another may be due sooner. A subagent's list may not be its parent's.
    if (note.awaited > 1 || !event.agent.empty()) note.due = 0;
    if (note != before) TRY(write_note(file, note));
  }
  return {};
}

bool take_scheduled_prompt(const Workspace& workspace, const clients::Event& event) {
  if (event.kind != EventKind::prompt || event.from_machine) return false;
  const fs::path file = folder_of(workspace) / util::hex(event.prompt_key);
  if (!util::exists(file))
    return std::ranges::count(event.scheduled, event.prompt_key, &ScheduledPrompt::key) > 0;
  // The note stays until the turn's stop tells whether the prompt recurs.
  Note note = read_note(file);
  note.session = util::hash(event.session);
  note.awaited = std::max<std::int64_t>(note.awaited - 1, 0);
  std::ignore = write_note(file, note);
  return true;
}

}  // namespace bellek::session
