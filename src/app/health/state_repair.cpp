#include "app/health/state_repair.hpp"

#include <algorithm>

#include "app/intake/capture.hpp"
#include "app/intake/queue.hpp"
#include "learning/candidate.hpp"
#include "learning/markers.hpp"
#include "state/review_log.hpp"
#include "state/salvage.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

bool is_garbled(const state::Learning& learning) {
  return learning.id != learning::learning_id(learning.payload);
}

bool is_garbled(const state::CandidateRecord& record) {
  const auto candidate = learning::Candidate::parse(record.body);
  return !candidate || candidate->id() != record.id ||
         !util::is_listed(record.status, "pending approved rejected");
}

// A learning with a few wrong bytes is still worth reading; a candidate must be what was proposed.
Result<size_t> remove_garbled(util::Database& database) {
  size_t count = 0;
  state::Queue queue(database);
  for (const auto& learning : TRY(queue.waiting(INT32_MAX))) {
    if (!is_garbled(learning)) continue;
    ++count;
    TRY(queue.remove(learning.id));
    if (learning.payload.empty()) continue;
    TRY(queue.add(make_learning(learning.payload, "salvaged from a damaged state.db; may be garbled")));
  }
  state::ReviewLog log(database);
  for (const auto& record : TRY(log.candidates())) {
    count += is_garbled(record) ? 1 : 0;
    if (is_garbled(record)) TRY(log.remove_candidate(record.id));
  }
  return count;
}

}  // namespace

Result<> verify_state(const Workspace& workspace) {
  auto database = TRY(workspace.open_state(state::Caller::reader));
  TRY(state::check_whole(database));
  const auto garbled = [](const auto& row) { return is_garbled(row); };
  if (std::ranges::none_of(TRY(state::Queue(database).waiting(INT32_MAX)), garbled) &&
      std::ranges::none_of(TRY(state::ReviewLog(database).candidates()), garbled)) {
    return {};
  }
  return fail(Fault::damaged, "{}: a learning or a candidate is garbled",
              state::database_path(workspace.project().state_dir).string());
}

Result<std::string> salvage_state(const Workspace& workspace) {
  const state::Salvage saved = TRY(state::salvage(workspace.project().state_dir));
  size_t garbled = 0;
  TRY(workspace.write_state([&](util::Database& database) {
    return remove_garbled(database).map([&](size_t count) { garbled = count; });
  }));
  const size_t queued = tick(workspace, std::nullopt).value_or(Output()).data.value("queued", size_t{0});
  std::string text =
      fmt::format("state.db: {} salvaged", util::counted(static_cast<size_t>(saved.rows), "row"));
  if (garbled > 0) text += fmt::format(", {} garbled", garbled);
  if (!saved.incomplete.empty())
    text += fmt::format("; some of {} could not be read", fmt::join(saved.incomplete, ", "));
  if (queued > 0) text += fmt::format("; {} found again in transcripts", util::counted(queued, "learning"));
  return fmt::format("{}; the damaged file is kept as {}", text, saved.kept.string());
}

}  // namespace bellek::app
