#include "app/review/journal.hpp"

#include <algorithm>

#include "app/intake/queue.hpp"
#include "app/review/kindred.hpp"
#include "app/review/store_writer.hpp"
#include "learning/markers.hpp"
#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

// A new entry may well correct an old claim in much the same words, so only a near copy counts.
constexpr float k_repeat_share = 0.8F;

// The outcome that the same claim already had, if it was turned down or retired.
std::string earlier_outcome(const Workspace& workspace, std::string_view text) {
  const Searcher searcher(workspace);
  const auto is_retired = [](const recall::Hit& hit) {
    return hit.page().expired ||
           util::is_listed(store::EntryMarks::parse(hit.marks()).outcome, "rejected replaced");
  };
  for (const auto& note : Claim(searcher, std::string(text)).kindred(workspace.project(), is_retired)) {
    if (note.says_it() && note.shared_words >= k_repeat_share)
      return note.expired ? "expired" : note.marks.outcome;
  }
  return {};
}

}  // namespace

Result<Output> journal_add(const Workspace& workspace, const JournalRequest& request) {
  if (request.text.size() > 4 * learning::k_learning_limit)
    return fail(Fault::invalid, "an entry is at most {} KB", learning::k_learning_limit / 256);
  const std::string text(util::trim(store::sanitised(request.text)));
  if (text.empty()) return fail(Fault::misuse, "an entry needs its text");
  const store::EntryMarks marks{.learning = TRY(resolve_learning_id(workspace, request.learning)),
                                .repeats = earlier_outcome(workspace, text)};
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  const auto entry = store::journal_entry(text, marks, request.local);
  TRY(writer.commit({.entries = {entry}}));

  const std::string path = workspace.project().display(workspace.project().store() / entry.file);
  Output out{.data = {{"id", entry.id}, {"path", path}}};
  out.line("Added {} to {}.", entry.id, path);
  if (!marks.repeats.empty())
    out.warn(
        fmt::format("it repeats a claim that was {}, so it will not be offered with prompts", marks.repeats));
  return out;
}

}  // namespace bellek::app
