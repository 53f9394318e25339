#include "clients/acts.hpp"

#include <algorithm>
#include <array>

#include "clients/act_sink.hpp"
#include "clients/dialect.hpp"
#include "clients/rewinds.hpp"

namespace bellek::clients {
namespace {

// Each rewind adds one file, and a damaged one could name itself.
constexpr int k_inheritance_limit = 200;

void read_record(Record::Value record, const fs::path& file, ActCursor& cursor, ActSink& sink) {
  sink.begin_record(record);
  for (const Client* client : all_clients()) {
    if (!cursor.client.empty() && cursor.client != client->name()) continue;
    if (!client->dialect().read_acts(record, sink)) continue;
    cursor.client = client->name();
    if (!cursor.session.empty() || !cursor.folder.empty()) return;
    if (const auto origin = client->dialect().origin(record, file)) {
      cursor.session = origin->session;
      cursor.folder = origin->cwd;
    }
  }
}

// A client that keeps a rewound conversation in a new file leaves the earlier turns in the old one.
Result<> read_inherited(const fs::path& file, const RecordReader::Visitor& read, int depth = 0) {
  const auto base = depth < k_inheritance_limit ? codex_base_of(file) : std::nullopt;
  auto reader = base ? RecordReader::open(base->file) : fail(Fault::missing, "");
  if (!reader) return {};
  TRY(read_inherited(base->file, read, depth + 1));
  while (reader->offset() < base->size && TRY(reader->next("", read))) {
  }
  return {};
}

void skip_abandoned(RecordReader& reader, const Rewinds& rewinds) {
  const auto range = std::ranges::upper_bound(rewinds.abandoned, reader.offset(), {}, &ByteRange::to);
  if (range != rewinds.abandoned.end() && range->from <= reader.offset()) reader.seek(range->to);
}

}  // namespace

bool is_continued(const fs::path& file, const ActCursor& cursor) {
  const auto reader = RecordReader::open(file);
  return reader && cursor.position.offset <= reader->size() &&
         reader->fingerprint(cursor.position.offset) == cursor.position.fingerprint;
}

Result<> read_acts(const fs::path& file, ActCursor& cursor, const ActVisitor& visit,
                   std::uint64_t byte_limit) {
  RecordReader reader = TRY(RecordReader::open(file));
  reader.seek(cursor.position.offset);
  ActSink sink(cursor, visit);
  const RecordReader::Visitor read = [&](Record::Value record) { read_record(record, file, cursor, sink); };
  const RecordReader::Visitor read_own = [&](Record::Value record) {
    read(record);
    if (may_rewind(record, cursor.rewinds.recent) && reader.offset() >= cursor.rewinds.surveyed)
      cursor.rewinds.needs_survey = true;
  };
  bool has_more = true;
  while (has_more && !cursor.is_subagent && reader.offset() - cursor.position.offset < byte_limit) {
    skip_abandoned(reader, cursor.rewinds);
    const bool is_first = reader.offset() == 0;
    has_more = TRY(reader.next("", read_own));
    if (is_first && reader.offset() > 0) TRY(read_inherited(file, read));
  }
  if (cursor.is_subagent) reader.seek(reader.size());
  const Client* client = find_client(cursor.client);
  if (!has_more && client != nullptr && client->dialect().finish_acts != nullptr)
    client->dialect().finish_acts(sink);
  cursor.position = {reader.offset(), TRY(reader.fingerprint(reader.offset()))};
  return {};
}

Result<bool> restart_if_rewound(const fs::path& file, ActCursor& cursor) {
  const Client* client = find_client(cursor.client);
  if (!std::exchange(cursor.rewinds.needs_survey, false) || client == nullptr) return false;
  RecordReader reader = TRY(RecordReader::open(file));
  std::vector<ByteRange> abandoned = TRY(client->dialect().find_abandoned(reader));
  cursor.rewinds.surveyed = reader.offset();
  if (abandoned == cursor.rewinds.abandoned) return false;
  cursor = {.rewinds = {std::move(abandoned), reader.offset()}};
  return true;
}

Result<> read_abandoned_acts(const fs::path& file, const ActCursor& cursor, const ActVisitor& visit) {
  for (const auto [from, to] : cursor.rewinds.abandoned) {
    ActCursor within{.position = {from}, .client = cursor.client};
    TRY(read_acts(file, within, visit, to - from));
  }
  return {};
}

bool keeps_messages(const ActCursor& cursor) {
  const Client* client = find_client(cursor.client);
  return client != nullptr && client->dialect().keeps_messages;
}

}  // namespace bellek::clients
