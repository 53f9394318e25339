#pragma once

#include "clients/shared/act_sink.hpp"
#include "clients/transcript_source.hpp"

namespace bellek::clients {

// The TranscriptSource of a client that appends one JSON record to a line of a file for all that happens.
//
// This class walks the files, keeps the cursor, and passes over abandoned turns. The client says what one
// record means, by implementing the second group of functions.
//
// Nothing in a file's name tells whose it is, but the clients' records do not resemble each other. So every
// JsonLinesSource can read the files of all the others: it offers each record to all of them, until one takes
// a record for its own. The cursor then remembers that client. A client's functions must therefore expect the
// records of other clients.
//
// A cursor's offset counts bytes. Its fingerprint hashes the first and last pages before the offset.
class JsonLinesSource : public TranscriptSource {
 public:
  // The conversation that a transcript belongs to.
  struct Origin {
    std::string session;
    fs::path cwd;
  };
  // The start of another file, whose records come before those of a transcript.
  struct Inheritance {
    fs::path file;
    std::uint64_t size;
  };

  std::vector<TranscriptFile> list(std::span<const fs::path> roots) const override;
  bool recognises(const fs::path& file) const final { return file.extension() == ".jsonl"; }
  fs::path folder_of(const fs::path& file) const final;
  size_t count_records(const fs::path& file, size_t limit) const final;
  Result<TranscriptRead> read_agent_texts(const fs::path& file, TranscriptCursor from,
                                          std::string_view needle, std::uint64_t byte_limit) const final;
  Result<> read_acts(const fs::path& file, ActCursor& cursor, const ActVisitor& visit,
                     std::uint64_t byte_limit) const final;
  bool is_continued(const fs::path& file, TranscriptCursor position) const final;
  Result<Rewinds> survey_rewinds(const fs::path& file) const final;
  // The first of this client's transcripts whose name ends so; empty if there is none.
  fs::path find(std::string_view ending) const;

  // The folders below which the client keeps the conversations that started in or below `roots`, and maybe
  // others. With no roots, they hold all its conversations.
  virtual std::vector<fs::path> folders(std::span<const fs::path> roots) const = 0;
  virtual std::optional<Origin> origin(Record::Value record, const fs::path& file) const = 0;
  // What the agent itself said in this record, if anything.
  virtual std::string agent_text(Record::Value record) const = 0;
  // Adds the record's acts to `sink`. It is false if the record may be another client's.
  virtual bool read_record(Record::Value record, ActSink& sink) const = 0;
  // Is called at the end of the file, which may still grow.
  virtual void finish_records(ActSink& /*sink*/) const {}
  // `recent` is this function's own memory between records.
  virtual bool may_rewind(Record::Value record, std::vector<std::uint64_t>& recent) const = 0;
  // Reads from the start to the end, and lists the turns that the person took back.
  virtual Result<std::vector<ByteRange>> find_abandoned(RecordReader& reader) const = 0;
  // For a client that starts a new file at a rewind, and leaves the earlier turns in the old one.
  virtual std::optional<Inheritance> inheritance(const fs::path& /*file*/) const { return std::nullopt; }
};

// A transcript cut into turns, each of which follows on from an earlier one. Those that lead up to the last
// are the conversation, and the others were abandoned. Turn 0 is whatever comes before the first message.
class TurnTree {
 public:
  size_t latest() const { return m_turns.size() - 1; }
  size_t before(size_t turn) const { return m_turns[turn].follows; }
  // Starts a turn at `offset`, which continues the existing turn `follows`.
  void open(std::uint64_t offset, size_t follows);
  std::vector<ByteRange> abandoned() const;

 private:
  struct Turn {
    std::uint64_t offset;
    size_t follows;
  };

  std::vector<Turn> m_turns{{0, 0}};
};

}  // namespace bellek::clients
