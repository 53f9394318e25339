#pragma once

#include "clients/acts.hpp"
#include "clients/record.hpp"

namespace bellek::clients {

// What a client's reader puts acts into, and keeps its place in.
class ActSink {
 public:
  ActSink(ActCursor& cursor, const ActVisitor& visit) : m_cursor(cursor), m_visit(visit) {}

  void begin_record(Record::Value record);
  bool has_folder() const { return !m_cursor.folder.empty(); }
  void mark_as_subagent() { m_cursor.is_subagent = true; }

  void add(Act act);
  void add_words(std::string words, std::string_view manner = "");
  void add_agent_text(std::string text) { add({Act::Kind::agent, std::move(text)}); }
  void add_file(Act::Kind kind, const fs::path& file);
  // Adds the files that it shows, too. An empty `folder` is the conversation's.
  void add_command(const std::string& command, const fs::path& folder, Act::State state, std::string output);
  void add_code(Record::Value arguments);
  // Each item has a "status", and its words under `text_key`.
  void add_todo_list(Record::Value items, std::string_view text_key);

  // Only the latest few dozen are kept.
  void hold(std::string key, Act act = {});
  bool holds(std::string_view key) const;
  // The oldest of that key.
  std::optional<Act> release(std::string_view key);

 private:
  ActCursor& m_cursor;
  const ActVisitor& m_visit;
  std::string m_time;
  std::string m_record_id;
};

// The ways in which a person's words come, other than as a plain message.
inline constexpr std::string_view k_answering = "answering";
inline constexpr std::string_view k_declining_call = "declining a tool call";
inline constexpr std::string_view k_declining_plan = "declining a plan";

// What a person wrote in a message, which is a string or a list of parts. Empty if it is a machine's.
std::string typed_words(Record::Value content);
Act::State todo_state(Record::Value status);
// What follows the first `mark`; empty if there is none.
std::string_view text_after(std::string_view text, std::string_view mark);

// Each reads one record, and is false if it may be another client's.
bool read_claude_record(Record::Value record, ActSink& sink);
bool read_codex_record(Record::Value record, ActSink& sink);
bool read_gemini_record(Record::Value record, ActSink& sink);
// Whether it is the answer that Gemini CLI makes up after a summary. Copies of the kept turns follow it.
bool ends_gemini_summary(Record::Value record);
// Lets go of a last message that nothing has followed.
void finish_gemini_records(ActSink& sink);

}  // namespace bellek::clients
