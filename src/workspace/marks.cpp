#include "workspace/marks.hpp"

#include <algorithm>

#include "clients/client.hpp"
#include "git/checkout.hpp"
#include "util/atomic_file.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"

namespace bellek {
namespace {

using clients::Event;
using clients::EventKind;

constexpr auto k_kept_for = std::chrono::hours(24 * 30);
constexpr const char* k_starts = "starts";
constexpr const char* k_shells = "shells";
constexpr const char* k_calls = "calls";

fs::path folder_of(const char* kind) {
  return util::state_home() / "bellek/marks" / kind;
}

// An id is a client's text, so only its hash is fit for a name.
std::string name_of(std::string_view id) {
  return util::hex(util::hash(id));
}

Result<> leave(const fs::path& mark, const fs::path& folder) {
  if (util::read_file(mark) == folder.native()) return {};
  TRY(util::make_directories(mark.parent_path(), 0700));
  // A sweep lists the folder, so only about one new mark in sixteen makes one.
  if (mark.native().ends_with('0')) util::remove_older(mark.parent_path(), k_kept_for);
  return util::write_file(mark, folder.native(), {.mode = 0600, .durable = false});
}

std::vector<fs::path> shell_marks(std::string_view session) {
  std::vector<fs::path> marks = util::list_folder(folder_of(k_shells));
  std::erase_if(marks, [&](const fs::path& mark) { return mark.stem() != name_of(session); });
  return marks;
}

Result<> mark_shell(const Event& event, bool steers) {
  const fs::path own = folder_of(k_shells) / (name_of(event.session) + '.' + name_of(event.agent));
  if (!event.agent.empty()) {
    if (event.kind == EventKind::subagent_stop) std::ignore = util::remove_file(own);
    // A call that plainly changes the plan or the goal is denied, and never runs.
    return event.runs_shell && !steers ? leave(own, event.cwd) : Result<>();
  }
  // A subagent that was interrupted sends no event of its own.
  const bool is_alone = event.kind == EventKind::stop && !event.has_background_tasks;
  if (is_alone || (event.runs_shell && steers)) {
    for (const fs::path& mark : shell_marks(event.session)) std::ignore = util::remove_file(mark);
  }
  return {};
}

Result<> mark_start(const Event& event, const fs::path& start) {
  const fs::path mark = folder_of(k_starts) / name_of(event.session);
  const bool begins = event.kind == EventKind::session_start && !event.compacted;
  const bool was_missed = event.kind == EventKind::prompt && !util::exists(mark);
  return event.agent.empty() && (begins || was_missed) ? leave(mark, start) : Result<>();
}

Result<> mark_call(const Event& event) {
  if (event.own_tool_call.empty()) return {};
  const auto root_of = [](const fs::path& folder) {
    return git::find_checkout(util::resolved(folder)).value_or(git::Checkout()).root;
  };
  const fs::path start = marked_start(event.session);
  if (!start.empty() && root_of(start) == root_of(event.cwd)) return {};
  return leave(folder_of(k_calls) / name_of(event.own_tool_call), event.cwd);
}

}  // namespace

Result<> leave_marks(const clients::Client& client, const Event& event, bool steers) {
  if (event.session.empty() || !event.cwd.is_absolute()) return {};
  const fs::path start = clients::starting_folder(client);
  TRY(mark_start(event, start.empty() ? event.cwd : start));
  TRY(mark_shell(event, steers));
  return mark_call(event);
}

fs::path marked_start(std::string_view session) {
  return session.empty() ? "" : util::read_file(folder_of(k_starts) / name_of(session)).value_or("");
}

bool may_be_subagent(std::string_view session) {
  return clients::inside_subagent_shell() || !shell_marks(session).empty();
}

fs::path take_folder_of_call(std::string_view call_id) {
  const fs::path mark = folder_of(k_calls) / name_of(call_id);
  const auto folder = util::read_file(mark);
  if (folder) std::ignore = util::remove_file(mark);
  return folder.value_or("");
}

}  // namespace bellek
