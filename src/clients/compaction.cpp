// Gemini CLI compacts just before a request, when that request's hooks have run, and tells no hook
// afterwards. To reach that very request, a hook has to see the compaction coming.

#include "clients/compaction.hpp"

#include <algorithm>

#include "clients/dialect.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

// A compaction is followed by the turns that it kept, about a megabyte at most.
constexpr std::uint64_t k_window = std::uint64_t{4} << 20U;

// What one check leaves for the next, in the one number that callers save.
struct Cursor {
  static constexpr unsigned k_offset_bits = 40;
  static constexpr std::uint64_t k_largest_size = (std::uint64_t{1} << (63 - k_offset_bits)) - 1;
  static constexpr std::uint64_t k_nothing = 0;
  static constexpr std::uint64_t k_overdue = 1;  // the model answered again, and none had come

  std::uint64_t offset;
  std::uint64_t foreseen;  // the context's size when a compaction was reported ahead of time

  static Cursor unpack(std::uint64_t saved) {
    return {saved & ((std::uint64_t{1} << k_offset_bits) - 1), saved >> k_offset_bits};
  }
  std::uint64_t pack() const { return offset | (foreseen << k_offset_bits); }
};

// The whole lines that were added; one that is still being written waits for the next check.
std::string read_on(const util::RegularFile& file, Cursor& cursor) {
  const std::uint64_t from = cursor.offset <= file.size ? cursor.offset : 0;  // a shorter file is a new one
  const std::uint64_t start = file.size - std::min<std::uint64_t>(file.size - from, k_window);
  std::string added = file.read(start, file.size);
  added.resize(added.rfind('\n') + 1);
  cursor.offset = start + added.size();
  return added;
}

// In tokens; 0 if `records` hold no answer of the model's.
std::uint64_t latest_size(std::string_view records, std::string_view key) {
  const size_t at = records.rfind(key);
  if (at == std::string_view::npos) return 0;
  const auto size = util::leading_number<std::uint64_t>(records.substr(at + key.size())).value_or(0);
  return std::min(size, Cursor::k_largest_size);
}

// True once for each time that the context fills. An answer is recorded several times, with one size.
bool foresee(std::uint64_t size, std::uint64_t full, Cursor& cursor) {
  if (size < full) {
    cursor.foreseen = Cursor::k_nothing;
    return false;
  }
  const bool is_news = cursor.foreseen == Cursor::k_nothing;
  cursor.foreseen = is_news || cursor.foreseen == size ? size : Cursor::k_overdue;
  return is_news;
}

}  // namespace

CompactionCheck check_compaction(const Client& client, const Event& event, std::uint64_t offset) {
  const Dialect& dialect = client.dialect();
  // No other event can carry context. The start of a resumed session names a temporary file, too.
  const bool precedes_request = event.kind == EventKind::prompt || event.kind == EventKind::after_tool;
  if (dialect.compaction_record.empty() || !precedes_request) return {false, offset};
  const auto file = util::RegularFile::open(event.transcript);
  if (!file) return {false, offset};

  Cursor cursor = Cursor::unpack(offset);
  const std::string added = read_on(*file, cursor);
  std::string_view since = added;
  bool compacted = false;
  for (size_t at = 0; (at = since.find(dialect.compaction_record)) != std::string_view::npos;) {
    compacted = cursor.foreseen <= Cursor::k_overdue;
    cursor.foreseen = Cursor::k_nothing;
    since.remove_prefix(at + dialect.compaction_record.size());
  }
  const std::uint64_t size = latest_size(since, dialect.context_size_key);
  if (size > 0 && foresee(size, dialect.full_context(event), cursor)) compacted = true;
  return {compacted, cursor.pack()};
}

}  // namespace bellek::clients
