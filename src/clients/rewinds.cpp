#include "clients/rewinds.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "clients/act_sink.hpp"
#include "clients/dialect.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Value = Record::Value;
using Ranges = std::vector<ByteRange>;

// A record hangs on one of the last few, even after many tools ran at once.
constexpr size_t k_recent_records = 64;
constexpr size_t k_uuid_size = 36;

// A transcript cut into turns, each of which follows on from an earlier one. Those that lead up to the last
// are the conversation, and the others were abandoned. Turn 0 is whatever comes before the first message.
class Turns {
 public:
  size_t latest() const { return m_turns.size() - 1; }
  size_t before(size_t turn) const { return m_turns[turn].follows; }
  void open(std::uint64_t offset, size_t follows) { m_turns.push_back({offset, follows}); }

  Ranges abandoned() const {
    Ranges ranges;
    for (size_t turn = latest(); turn > 0; turn = before(turn)) {
      if (before(turn) + 1 < turn) ranges.push_back({m_turns[before(turn) + 1].offset, m_turns[turn].offset});
    }
    std::ranges::reverse(ranges);
    return ranges;
  }

 private:
  struct Turn {
    std::uint64_t offset;
    size_t follows;
  };

  std::vector<Turn> m_turns{{0, 0}};
};

// Calls `visit` with each record and its offset.
template <typename Visit>
Result<> survey(RecordReader& reader, Visit visit) {
  const RecordReader::Visitor read = [&](Value record) { visit(record, reader.offset()); };
  while (TRY(reader.next("", read))) {
  }
  return {};
}

bool is_boundary(Value record) {
  return record["subtype"].is("compact_boundary");
}

bool is_claude_prompt(Value record) {
  return record["type"].is("user") && !record["isMeta"].is_true() && !record["isCompactSummary"].is_true() &&
         !typed_words(record["message"]["content"]).empty();
}

// A compaction starts a new chain, and names the end of the old one apart. One of only a part of the
// conversation names the end of what it kept, which is no rewind.
Value parent_of(Value record) {
  if (!is_boundary(record)) return record["parentUuid"];
  const Value compaction = record["compactMetadata"];
  const bool is_of_all = compaction["trigger"].is("manual") && !compaction["messagesSummarized"].exists();
  return is_of_all && record["logicalParentUuid"].exists() ? record["logicalParentUuid"] : Value();
}

// Claude Code links each record to its parent, but the links alone mislead: after a compaction the next
// message may hang on an attachment from long before, though nothing between them was taken back. So a
// link across a compaction counts only if an earlier prompt had the same place, which the new one takes.
class ClaudeSurvey {
 public:
  void add(Value record, std::uint64_t offset) {
    const std::string id = record["uuid"].text();
    if (id.empty() || record["isSidechain"].is_true() || m_records.contains(util::hash(id))) return;
    const Link link = link_of(record);
    const bool is_prompt = is_claude_prompt(record);
    if (is_prompt || is_boundary(record)) open_turn(link, offset);
    if (is_boundary(record)) m_last_compaction = m_turns.latest();
    if (is_boundary(record) || record["type"].is("assistant")) m_is_just_compacted = is_boundary(record);
    const bool is_message = is_prompt || is_boundary(record) || record["type"].is("assistant") ||
                            record["isCompactSummary"].is_true();
    const Link own{util::hash(id), m_turns.latest()};
    Link& saved = m_records[own.message] = is_message ? own : link;
    saved.is_attachment = record["type"].is("attachment");
  }

  Ranges abandoned() const { return m_turns.abandoned(); }

 private:
  // The nearest message at or above a record. Attachments come and go between messages.
  struct Link {
    std::uint64_t message = 0;  // the hash of its id; 0 for the start of the conversation
    size_t turn = 0;
    bool is_known = true;
    bool is_attachment = false;  // the record itself
  };

  Link link_of(Value record) {
    const Value parent = parent_of(record);
    const auto found = m_records.find(util::hash(parent.text()));
    if (found == m_records.end())
      return {.is_known = parent.is_null() && (m_has_links || m_turns.latest() == 0)};
    m_has_links = true;
    return found->second;
  }

  void open_turn(const Link& link, std::uint64_t offset) {
    const auto rival = m_turn_after.find(link.message);
    const bool crosses_compaction = link.turn < m_last_compaction;
    size_t follows = m_turns.latest();
    if (link.is_known && !(crosses_compaction && m_is_just_compacted && link.is_attachment)) {
      if (rival != m_turn_after.end()) {
        follows = m_turns.before(rival->second);
      } else if (!crosses_compaction) {
        follows = link.turn;
      }
    }
    m_turns.open(offset, follows);
    if (link.is_known) m_turn_after[link.message] = m_turns.latest();
  }

  Turns m_turns;
  std::unordered_map<std::uint64_t, Link> m_records;
  std::unordered_map<std::uint64_t, size_t> m_turn_after;  // the latest to have hung on each message
  size_t m_last_compaction = 0;                            // as a turn
  bool m_is_just_compacted = false;                        // and the model has not answered since
  bool m_has_links = false;
};

// Codex names a file rollout-TIME-THREAD.jsonl, and rollout-TIME-THREAD_PART.jsonl after a rewind.
struct RolloutName {
  explicit RolloutName(const fs::path& file) {
    const std::string stem = file.stem().string();
    if (!stem.starts_with("rollout-")) return;
    const size_t mark = stem.find('_');
    thread = util::tail(std::string_view(stem).substr(0, mark), k_uuid_size);
    if (mark != std::string::npos) part = stem.substr(mark + 1);
  }

  std::string thread;
  std::string part;  // it begins with the time, so a later one is greater
};

}  // namespace

bool may_rewind(Value record, std::vector<std::uint64_t>& recent) {
  if (record["$rewindTo"].exists() || record["payload"]["type"].is("thread_rolled_back")) return true;
  const std::string id = record["uuid"].text();
  if (id.empty() || record["isSidechain"].is_true()) return false;
  const Value parent = parent_of(record);
  const bool jumps = !recent.empty() && (parent.exists() || parent.is_null()) &&
                     std::ranges::count(recent, util::hash(parent.text())) == 0;
  if (is_claude_prompt(record)) recent.clear();
  if (recent.size() == k_recent_records) recent.erase(recent.begin());
  recent.push_back(util::hash(id));
  return jumps;
}

Result<Ranges> find_abandoned_in_claude(RecordReader& reader) {
  ClaudeSurvey links;
  TRY(survey(reader, [&](Value record, std::uint64_t offset) { links.add(record, offset); }));
  return links.abandoned();
}

Result<Ranges> find_abandoned_in_codex(RecordReader& reader) {
  Turns turns;
  std::vector<size_t> standing;  // the turns that a message opened, and that are not rolled back
  std::string form;              // of the first message, because some versions record each in two forms
  TRY(survey(reader, [&](Value record, std::uint64_t offset) {
    const Value payload = record["payload"];
    if (payload["type"].is("user_message") || payload["item"]["type"].is("UserMessage")) {
      if (form.empty()) form = payload["type"].text();
      if (!payload["type"].is(form)) return;
      turns.open(offset, turns.latest());
      standing.push_back(turns.latest());
    } else if (payload["type"].is("thread_rolled_back") && payload["num_turns"].integer() > 0 &&
               !standing.empty()) {
      const size_t kept =
          standing.size() - std::min(standing.size(), static_cast<size_t>(payload["num_turns"].integer()));
      turns.open(offset, turns.before(standing[kept]));
      standing.resize(kept);
    }
  }));
  return turns.abandoned();
}

// A compaction copies the messages that it keeps under new ids, and a rewind to a copy takes back the
// original too.
Result<Ranges> find_abandoned_in_gemini(RecordReader& reader) {
  Turns turns;
  std::unordered_map<std::string, size_t> by_id;
  std::unordered_map<std::uint64_t, size_t> by_words;
  bool is_copying = false;
  TRY(survey(reader, [&](Value record, std::uint64_t offset) {
    if (const auto target = by_id.find(record["$rewindTo"].text()); target != by_id.end())
      turns.open(offset, turns.before(target->second));
    const std::string id = record["id"].text();
    is_copying = !id.empty() && (is_copying || ends_gemini_summary(record));
    if (id.empty() || by_id.contains(id)) return;
    turns.open(offset, turns.latest());
    const std::string words = record["type"].is("user") ? typed_words(record["content"]) : "";
    const auto original = is_copying ? by_words.find(util::hash(words)) : by_words.end();
    by_id[id] = original != by_words.end() ? original->second : turns.latest();
    if (!is_copying && !words.empty()) by_words[util::hash(words)] = turns.latest();
  }));
  return turns.abandoned();
}

std::optional<Inheritance> codex_base_of(const fs::path& file) {
  if (RolloutName(file).part.empty()) return std::nullopt;
  std::string ending;
  std::uint64_t size = 0;
  const auto read = [&](Value record) {
    const Value base = record["payload"]["history_base"];
    ending = base["thread_id"].text() + ".jsonl";
    size = static_cast<std::uint64_t>(base["end_byte_offset"].large_integer());
  };
  auto reader = RecordReader::open(file);
  if (!reader || !reader->next("", read) || size == 0) return std::nullopt;
  const fs::path base = find_transcript(k_codex, ending);
  return base.empty() || base == file ? std::nullopt : std::optional(Inheritance{base, size});
}

void mark_replaced(std::vector<TranscriptFile>& files) {
  std::map<std::string, std::string> last_parts;
  for (const TranscriptFile& file : files) {
    const RolloutName name(file.path);
    if (!name.part.empty()) last_parts[name.thread] = std::max(last_parts[name.thread], name.part);
  }
  if (last_parts.empty()) return;
  for (TranscriptFile& file : files) {
    const RolloutName name(file.path);
    const auto last = last_parts.find(name.thread);
    file.is_replaced = last != last_parts.end() && name.part < last->second;
  }
}

}  // namespace bellek::clients
