// Gemini CLI compacts just before a request, when that request's hooks have run, and tells no hook
// afterwards. To reach that very request, a hook has to see the compaction coming.

#include <algorithm>
#include <charconv>

#include "clients/dialect.hpp"

namespace bellek::clients {
namespace {

constexpr size_t k_nowhere = std::string_view::npos;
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
std::string read_on(const Tail& tail, Cursor& cursor) {
  const std::uint64_t from = cursor.offset <= tail.size() ? cursor.offset : 0;  // a shorter file is a new one
  const std::uint64_t start = tail.size() - std::min(tail.size() - from, k_window);
  std::string added = tail.read(start, tail.size());
  added.resize(added.rfind('\n') + 1);
  cursor.offset = start + added.size();
  return added;
}

// In tokens; 0 if `records` hold no answer of the model's.
std::uint64_t latest_size(std::string_view records, std::string_view key) {
  const size_t at = records.rfind(key);
  if (at == k_nowhere) return 0;
  records.remove_prefix(at + key.size());
  std::uint64_t size = 0;
  std::from_chars(records.data(), records.data() + records.size(), size);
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
  const auto tail = Tail::open(event.transcript);
  if (!tail) return {false, offset};

  Cursor cursor = Cursor::unpack(offset);
  const std::string added = read_on(*tail, cursor);
  std::string_view since = added;
  bool compacted = false;
  for (size_t at = 0; (at = since.find(dialect.compaction_record)) != k_nowhere;) {
    compacted = cursor.foreseen <= Cursor::k_overdue;
    cursor.foreseen = Cursor::k_nothing;
    since.remove_prefix(at + dialect.compaction_record.size());
  }
  const std::uint64_t size = latest_size(since, dialect.context_size_key);
  if (size > 0 && foresee(size, dialect.full_context(event), cursor)) compacted = true;
  return {compacted, cursor.pack()};
}

}  // namespace bellek::clients
