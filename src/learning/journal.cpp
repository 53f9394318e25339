#include "learning/journal.hpp"

#include <algorithm>

#include "learning/candidate.hpp"
#include "learning/likeness.hpp"
#include "learning/markers.hpp"
#include "learning/queue.hpp"
#include "learning/similar_notes.hpp"
#include "learning/store_writer.hpp"
#include "recall/outcomes.hpp"
#include "state/review_log.hpp"
#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

// A new entry may well correct an old claim in much the same words, so only a near copy counts.
constexpr float k_repeat_share = 0.8F;

// The outcome that the same claim already had, if it was turned down or retired.
std::string earlier_outcome(const Workspace& workspace, std::string_view text) {
  const auto rejected =
      workspace.read_state<state::ReviewLog>([](auto& log) { return log.candidates("rejected"); });
  for (const auto& record : rejected.value_or(std::vector<state::CandidateRecord>())) {
    // A rejected update is mostly the text of a page that still holds.
    const auto candidate = Candidate::parse(record.body);
    if (candidate && candidate->base.empty() && says_the_same(text, candidate->claim(), k_repeat_share))
      return "rejected";
  }
  const recall::Searcher searcher(workspace);
  const recall::Outcomes outcomes(searcher.index());
  const auto is_retired = [&](const recall::Hit& hit) {
    const std::string own = store::EntryMarks::parse(hit.marks()).outcome;
    return hit.page().expired || own == "replaced" ||
           (store::has_entries(hit.page().kind) && outcomes.of(hit) == "rejected");
  };
  for (const auto& note : Claim(searcher, std::string(text)).similar_notes(workspace.project(), is_retired)) {
    if (note.says_it() && note.shared_words >= k_repeat_share)
      return note.expired ? "expired" : outcomes.of(note.marks);
  }
  return {};
}

}  // namespace

Result<AddedEntry> journal_add(const Workspace& workspace, const JournalRequest& request) {
  if (request.text.size() > 4 * k_learning_limit)
    return fail(Fault::invalid, "an entry is at most {} KB", k_learning_limit / 256);
  const std::string text(util::trim(store::sanitised(request.text)));
  if (text.empty()) return fail(Fault::misuse, "an entry needs its text");
  const store::EntryMarks marks{.learning = TRY(resolve_learning_id(workspace, request.learning)),
                                .repeats = earlier_outcome(workspace, text)};
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  // A claim that a person turned down may have been turned down as private.
  const bool is_imported = is_from_private_memory(workspace, marks.learning, text);
  const auto entry =
      store::journal_entry(text, marks, request.local || is_imported || marks.repeats == "rejected");
  TRY(writer.commit({.entries = {entry}}));

  const std::string path = workspace.project().display(workspace.project().store() / entry.file);
  return AddedEntry{entry.id, path, is_imported, marks.repeats};
}

}  // namespace bellek::learning
