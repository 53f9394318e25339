#pragma once

#include <optional>

#include "clients/acts.hpp"
#include "clients/record_reader.hpp"

// A person can rewind a conversation to an earlier turn and go another way. Transcripts only grow, so the
// abandoned turns stay in the file, and each client marks the rewind in its own way:
//
//   Claude Code   The next prompt names an earlier record as its parent.
//   Codex         A record says how many turns were rolled back. Newer versions start another file instead,
//                 which names the part of the old one that still holds.
//   Gemini CLI    A record names the first message that was taken back.
//
// Transcripts are read a piece at a time, and a reader keeps too little to tell what a rewind took back. So
// it only notices that a record may be one. A survey of the whole file then lists the abandoned bytes, and
// if that list has changed the reader starts again and passes over them.
namespace bellek::clients {

// Whether a record of any client may be a rewind. `recent` is this function's memory between records.
bool may_rewind(Record::Value record, std::vector<std::uint64_t>& recent);

// The surveys, each of which reads from the start to the end.
Result<std::vector<ByteRange>> find_abandoned_in_claude(RecordReader& reader);
Result<std::vector<ByteRange>> find_abandoned_in_codex(RecordReader& reader);
Result<std::vector<ByteRange>> find_abandoned_in_gemini(RecordReader& reader);

// The first `size` bytes of `file` come before the records of a file that Codex started at a rewind.
struct Inheritance {
  fs::path file;
  std::uint64_t size;
};
std::optional<Inheritance> codex_base_of(const fs::path& file);

// Marks each of Codex's files whose conversation was rewound, and goes on in a later one.
void mark_replaced(std::vector<TranscriptFile>& files);

}  // namespace bellek::clients
