#include "clients/acts.hpp"

#include <algorithm>
#include <array>

#include "clients/act_sink.hpp"
#include "clients/dialect.hpp"
#include "clients/record_reader.hpp"

namespace bellek::clients {
namespace {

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
  bool has_more = true;
  while (has_more && !cursor.is_subagent && reader.offset() - cursor.position.offset < byte_limit)
    has_more = TRY(reader.next("", read));
  if (cursor.is_subagent) reader.seek(reader.size());
  const Client* client = find_client(cursor.client);
  if (!has_more && client != nullptr && client->dialect().finish_acts != nullptr)
    client->dialect().finish_acts(sink);
  cursor.position = {reader.offset(), TRY(reader.fingerprint(reader.offset()))};
  return {};
}

bool keeps_messages(const ActCursor& cursor) {
  const Client* client = find_client(cursor.client);
  return client != nullptr && client->dialect().keeps_messages;
}

}  // namespace bellek::clients
