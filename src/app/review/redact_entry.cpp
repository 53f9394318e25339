#include "app/review/redact_entry.hpp"

#include <algorithm>
#include <map>

#include "app/intake/capture.hpp"
#include "app/places.hpp"
#include "app/review/store_writer.hpp"
#include "learning/candidate.hpp"
#include "learning/likeness.hpp"
#include "recall/upkeep.hpp"
#include "state/queue.hpp"
#include "state/recall_log.hpp"
#include "state/review_log.hpp"
#include "util/numbers.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

constexpr size_t k_shortest_id = 4;
// A learning or a candidate that has this much of the entry, or the reverse, is a copy of it.
constexpr float k_copy_share = 0.8F;

struct Found {
  store::PageFile file;
  std::string text;  // of the file
  store::Entry entry;

  std::string_view entry_text() const { return entry.in(text); }
};

bool is_named(std::string_view name, const Found& found) {
  const size_t colon = name.rfind(':');
  if (colon == std::string_view::npos)
    return name.size() >= k_shortest_id && found.entry.marks.id.starts_with(util::ascii_lower(name));
  const size_t line = util::leading_number<size_t>(name.substr(colon + 1)).value_or(0);
  const auto file = name.substr(0, colon);
  return (found.file.path == file || found.file.path.ends_with(fmt::format("/{}", file))) &&
         line >= found.entry.line && line < found.entry.line + util::lines(found.entry_text()).size();
}

// The entries of the project's own history that pass a test, in order.
std::vector<Found> find_entries(const Workspace& workspace, const std::function<bool(const Found&)>& test) {
  const store::Project& project = workspace.project();
  std::vector<Found> matches;
  for (const auto& file : workspace.list_pages().pages) {
    if (!store::is_history(file.kind) || !project.is_in_store(file.path)) continue;
    Found found{file, store::read_page(project, file.path, file.kind).value_or("")};
    for (auto& entry : store::parse_entries(file.path, found.text, file.kind)) {
      found.entry = std::move(entry);
      if (test(found)) matches.push_back(found);
    }
  }
  return matches;
}

Result<Found> find_entry(const Workspace& workspace, std::string_view name) {
  auto matches = find_entries(workspace, [&](const Found& found) { return is_named(name, found); });
  if (matches.size() == 1) return std::move(matches.front());
  if (matches.empty()) return fail(Fault::missing, "no entry is named '{}'; give its id, or path:line", name);
  return fail(Fault::invalid, "'{}' names {} entries; give path:line", name, matches.size());
}

// The entry itself, and the record of a rejection, which quotes what it rejects.
bool carries(const Found& other, const Found& leak) {
  const store::EntryMarks& own = leak.entry.marks;
  if (other.entry.marks.id == own.id) return true;
  if (other.entry.marks.outcome != "rejected") return false;
  const auto is_origin = [&](const std::string& id) { return id == own.id || id == own.learning; };
  return std::ranges::any_of(other.entry.marks.about, is_origin) ||
         learning::containment(store::words_of(leak.entry_text()), other.entry_text()) >= k_copy_share;
}

Result<> purge_state(util::Database& database, const Found& found) {
  const std::string words = store::words_of(found.entry_text());
  const auto is_copy = [&](std::string_view text) {
    return std::max(learning::containment(words, text), learning::containment(text, words)) >= k_copy_share;
  };
  state::ReviewLog log(database);
  state::Queue queue(database);
  TRY(log.release_entry(found.entry.marks.id));
  TRY(state::RecallLog(database).forget_prompts());
  for (const auto& learning : TRY(queue.waiting(INT32_MAX))) {
    if (learning.id == found.entry.marks.learning || is_copy(learning.payload))
      TRY(queue.acknowledge(learning.id));
  }
  for (const auto& record : TRY(log.candidates())) {
    const auto candidate = TRY(learning::Candidate::parse(record.body));
    const bool same_origin = !candidate.learning.empty() && candidate.learning == found.entry.marks.learning;
    if (same_origin || is_copy(candidate.claim())) TRY(log.remove_candidate(record.id));
  }
  return {};
}

std::vector<std::uint64_t> chunk_keys(const Found& found) {
  const auto last_line = found.entry.line + util::lines(found.entry_text()).size();
  std::vector<std::uint64_t> keys;
  for (const auto& chunk : recall::chunk_page(found.file, {found.text, 0}).chunks) {
    if (chunk.line >= found.entry.line && chunk.line < last_line) keys.push_back(recall::key_of(chunk));
  }
  return keys;
}

}  // namespace

Result<Output> redact_entry(const Workspace& workspace, std::string_view name) {
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  const Found leak = TRY(find_entry(workspace, name));
  const auto carriers = find_entries(workspace, [&](const Found& other) { return carries(other, leak); });
  queue_spooled(workspace);
  // State goes first: while the entry is still in its file, a run that is cut short can be repeated.
  for (const Found& found : carriers)
    TRY(workspace.write_state([&](util::Database& database) { return purge_state(database, found); }));
  TRY(TRY(workspace.open_state(state::Caller::command)).scrub());
  std::error_code ignored;
  fs::remove_all(workspace.project().drafts_dir(), ignored);
  fs::remove(default_report_path(workspace.project()), ignored);  // it quotes candidates

  Output out{.data = {{"id", leak.entry.marks.id}, {"path", leak.file.path}, {"line", leak.entry.line}}};
  std::map<std::string, std::pair<std::string, std::string>> files;  // as read, and as redacted
  std::vector<std::uint64_t> keys;
  // From the end, so that earlier offsets stay true.
  for (const Found& found : std::vector(carriers.rbegin(), carriers.rend())) {
    std::string& text = files.try_emplace(found.file.path, found.text, found.text).first->second.second;
    text.replace(found.entry.begin, found.entry_text().size(),
                 store::redaction_stub(found.entry.marks, found.file.kind));
    std::ranges::copy(chunk_keys(found), std::back_inserter(keys));
    out.line("Redacted {}:{}.", found.file.path, found.entry.line);
  }
  StoreChange change;
  for (const auto& [path, texts] : files)
    TRY(change.write(workspace.project(), path, texts.first, texts.second));
  TRY(writer.commit(change));
  TRY(recall::purge_chunks(workspace.corpus(), keys));
  out.line(
      "It is purged from bellek's state and caches. Commits, other checkouts, pages made from it and the "
      "client's transcript may still hold it; if it was a credential, rotate it.");
  return out;
}

}  // namespace bellek::app
