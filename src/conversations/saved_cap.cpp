#include "conversations/saved_cap.hpp"

#include "conversations/cap.hpp"
#include "state/conversations.hpp"
#include "util/cache_file.hpp"
#include "util/hash.hpp"
#include "util/process.hpp"
#include "util/text.hpp"
#include "workspace/frame.hpp"

namespace bellek::conversations {
namespace {

// A hook reads this much in about a millisecond, so less is not worth saving.
constexpr std::uint64_t k_worth_saving = std::uint64_t{192} << 10U;

// A saved file's sections. That of a forgotten conversation has only the offset.
struct Saved {
  util::CacheBytes block;
  std::uint64_t offset = 0;
  std::string_view session;
  std::string_view digest;
};

fs::path folder_of(const Workspace& workspace) {
  return workspace.project().cache_dir() / "cap";
}

fs::path file_of(const Workspace& workspace, const fs::path& transcript) {
  return folder_of(workspace) / (util::hex(util::hash(transcript.native())) + ".cap");
}

fs::path lock_of(const Workspace& workspace, const fs::path& transcript) {
  return workspace.project().cache_dir() / fmt::format("cap-{}.lock", util::hash(transcript.native()) % 16);
}

// Empty if the file is absent, damaged or of another version.
Saved open_saved(const fs::path& file) {
  const util::CacheBytes block = util::load_cache(file, 0).value_or(util::CacheBytes());
  util::SectionReader reader(block.bytes);
  return {block, reader.next_value<std::uint64_t>(), reader.next_text(), reader.next_text()};
}

// If that cannot be told, nothing of it is saved.
bool is_forgotten(const Workspace& workspace, std::string_view session) {
  const auto forgotten =
      workspace.read_state<state::Conversations>([](auto& table) { return table.forgotten(); });
  return !forgotten || forgotten->contains(session);
}

void save(const Workspace& workspace, const fs::path& transcript, Digest& digest) {
  const clients::ActCursor& cursor = digest.reading.cursor;
  if (!store::prepare_state_dir(workspace.project())) return;
  const fs::path file = file_of(workspace, transcript);
  const bool is_kept = !is_forgotten(workspace, cursor.session);
  util::SectionWriter writer;
  writer.add_value(cursor.position.offset);
  if (is_kept) {
    writer.add(cursor.session);
    writer.add(digest.pack());
  }
  util::save_cache(file, 0, writer.take());
  // `history forget` may have come and gone meanwhile.
  if (is_kept && is_forgotten(workspace, cursor.session)) drop_cap(workspace, cursor.session);
}

Digest load(const Workspace& workspace, const fs::path& transcript) {
  return Digest::unpack(open_saved(file_of(workspace, transcript)).digest).value_or(Digest());
}

// Files are replaced whole and any of them is a true state, so callers need no lock.
Result<Digest> current_digest(const Workspace* workspace, const fs::path& transcript) {
  Digest digest = workspace != nullptr ? load(*workspace, transcript) : Digest();
  const std::uint64_t before = digest.reading.cursor.position.offset;
  const std::uint64_t surveyed = digest.reading.cursor.rewinds.surveyed;
  TRY(digest.catch_up(transcript));
  const std::uint64_t after = digest.reading.cursor.position.offset;
  // After a survey for rewinds, all of the transcript was read.
  const std::uint64_t read_from = surveyed == digest.reading.cursor.rewinds.surveyed ? before : 0;
  if (workspace != nullptr && (after < before || after - read_from >= k_worth_saving))
    save(*workspace, transcript, digest);
  return digest;
}

Cap framed_cap(const Digest& digest, const fs::path& transcript, std::span<const size_t> budgets,
               bool plain_messages, size_t reserved) {
  std::vector<size_t> inside;
  for (const size_t budget : budgets)
    inside.push_back(budget - std::min(budget, k_past_frame_size + reserved));
  const std::string path = util::shell_quote(util::printable(transcript.string()));
  Cap made = make_cap(digest, {inside, "bellek cap --transcript " + path + " --turn", plain_messages});
  for (std::string& part : made.parts) {
    if (!part.empty()) part = framed_as_past(part);
  }
  return made;
}

}  // namespace

Result<> follow_conversation(const Workspace& workspace, const fs::path& transcript) {
  std::error_code missing;
  const std::uint64_t size = fs::file_size(transcript, missing);
  if (missing || size < k_worth_saving) return {};
  const fs::path path = util::resolved(transcript);
  const Saved saved = open_saved(file_of(workspace, path));
  if (saved.offset <= size && size - saved.offset < k_worth_saving) return {};
  if (util::FileLock::is_held(lock_of(workspace, path))) return {};
  return workspace.start_job({"follow", path.string()});
}

void follow_in_background(const Workspace& workspace, const fs::path& transcript) {
  // Whoever opens state.db first locks it to index its log. A niced process could keep hooks waiting there.
  const auto kept_open = workspace.open_state(state::Caller::reader);
  util::lower_priority();
  if (!store::prepare_state_dir(workspace.project()) || !util::make_directories(folder_of(workspace), 0700))
    return;
  const auto lock = util::FileLock::try_acquire(lock_of(workspace, transcript));
  if (lock) std::ignore = current_digest(&workspace, transcript);
}

Result<std::vector<std::string>> cap_for_hook(const Workspace& workspace, const fs::path& transcript,
                                              std::span<const size_t> budgets) {
  const fs::path path = util::resolved(transcript);
  const Digest digest = TRY(current_digest(&workspace, path));
  return framed_cap(digest, path, budgets, !clients::keeps_messages(digest.reading.cursor), 0).parts;
}

Result<clients::ActCursor> current_cursor(const Workspace& workspace, const fs::path& transcript) {
  return TRY(current_digest(&workspace, util::resolved(transcript))).reading.cursor;
}

Result<> check_transcript(const Access& access, const fs::path& transcript) {
  if (!access.is_agent()) return {};
  const fs::path path = util::resolved(transcript);
  auto reached = access.check(path);
  for (const clients::Client* client : clients::all_clients()) {
    const fs::path folder = reached ? "" : clients::TranscriptFile{client, path}.folder();
    if (folder.is_absolute()) reached = access.check(folder);
  }
  return reached.and_then([&] { return access.check_not_denied(transcript); });
}

Result<CapReport> cap_of(const Workspace* workspace, const fs::path& transcript, size_t budget) {
  const fs::path path = util::resolved(transcript);
  const Digest digest = TRY(current_digest(workspace, path));
  const clients::ActCursor& cursor = digest.reading.cursor;
  if (cursor.client.empty() && cursor.position.offset > 0) {
    TRY(util::read_text(path));  // its error may name the cause
    return fail(Fault::invalid, "{} is in no transcript format that bellek knows", path.string());
  }
  const Cap made = framed_cap(digest, path, std::span(&budget, 1), true, 1);
  return CapReport{std::string(cursor.client),
                   cursor.session,
                   digest.reading.turn,
                   made.clipped,
                   made.left_out,
                   made.parts[0].empty() ? "" : made.parts[0] + '\n'};
}

std::set<std::string, std::less<>> saved_caps(const Workspace& workspace) {
  std::set<std::string, std::less<>> sessions;
  for (const fs::path& file : util::list_folder(folder_of(workspace)))
    sessions.emplace(open_saved(file).session);
  sessions.erase("");
  return sessions;
}

void drop_cap(const Workspace& workspace, std::string_view session) {
  std::error_code ignored;
  for (const fs::path& file : util::list_folder(folder_of(workspace))) {
    // One that cannot be read may be this conversation's.
    const Saved saved = open_saved(file);
    if (saved.offset == 0 || saved.session == session) fs::remove(file, ignored);
  }
}

}  // namespace bellek::conversations
