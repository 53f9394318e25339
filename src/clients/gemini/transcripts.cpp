#include <algorithm>
#include <unordered_map>

#include "clients/gemini/gemini.hpp"
#include "util/hash.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::clients::gemini {
namespace {

using Kind = Act::Kind;
using Value = Record::Value;

// A compaction writes its summary as a plain user message, then an answer that it makes up, then
// copies of the turns that it keeps. So a message is held until the next record shows what it was.
constexpr const char* k_message = "message";
constexpr const char* k_restarted = "restarted";  // by a compaction or a resume, and nothing said since
constexpr const char* k_copying = "copying";
constexpr std::string_view k_interrupted = "[The previous response was interrupted";
constexpr std::string_view k_made_up_answer = "Got it. Thanks for the additional context!";

constexpr auto k_machine_openings = std::to_array<std::string_view>(
    {"<session_context>", "<state_snapshot>", "<scratchpad>", "System: Please continue.",
     "System: Potential loop detected", "I ran the following shell command:"});

// An answer is recorded without its HTML comments; only the copy that a compaction makes keeps them.
std::string text_of_answer(Value record) {
  if (!record["type"].is("gemini")) return {};
  return join_texts(record["content"], [](Value part) { return !part["thought"].is_true(); });
}

// Whether this is the answer that the client makes up after a summary. Copies of the kept turns follow.
bool ends_summary(Value record) {
  return !record["model"].exists() && text_of_answer(record) == k_made_up_answer;
}

// A message is written again whenever one of its calls moves on.
bool is_new(const std::string& id, ActSink& sink) {
  const bool was_seen = sink.release(id).has_value();
  sink.hold(id);
  return !was_seen || id.empty();
}

std::string output_of(Value call) {
  std::string output;
  for (const Value part : call["result"].items()) {
    const Value response = part["functionResponse"]["response"];
    output.append(response["output"].text()).append(response["error"].text());
  }
  output = output.substr(0, output.find("\n\n<hook_context>"));
  if (output.starts_with("<untrusted_context"))
    output.erase(0, output.find('>') + 1);  // it may name a source
  return std::string(util::trim(util::replace_all(output, "</untrusted_context>", "")));
}

// The status is "success" whenever the tool itself worked. The command's fate is in the lines that the
// client adds below its output, or in a sentence that takes their place.
Act::State fate_of(std::string_view output) {
  static const util::Pattern failure(R"((?:^|\n)(?:Exit Code: (?!0|\(none)|Signal: (?!\(none)).*)"
                                     R"((?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*$)");
  if (output.starts_with("Command was automatically cancelled") || failure.find(output))
    return Act::State::failed;
  const bool is_unfinished =
      output.starts_with("Command was cancelled") || output.starts_with("Command moved to background");
  return is_unfinished ? Act::State::unknown : Act::State::passed;
}

void read_command(Value call, ActSink& sink) {
  const std::string output = output_of(call);
  const Act::State fate = fate_of(output);
  if (fate != Act::State::failed && !call["status"].is("success")) return;  // it never ran
  sink.add_command(call["args"]["command"].text(), call["args"][k_tools.shell_folder_field].text(), fate,
                   output);
}

// A plan is written to a file of the client's own, which the request for approval only names.
void read_edit(const fs::path& file, Value arguments, ActSink& sink) {
  if (file.parent_path().filename() == "plans") {
    const std::string key = "plan " + file.filename().string();
    std::string plan = sink.release(key).value_or(Act()).text;
    const std::string old_text = arguments["old_string"].text();
    if (!old_text.empty()) plan = util::replace_all(plan, old_text, arguments["new_string"].text());
    sink.hold(key, {Kind::plan, arguments["content"].exists() ? arguments["content"].text() : plan});
  }
  if (!util::contains(file.native(), "/.gemini/tmp/")) sink.add_file(Kind::edit, file);
}

void read_plan_review(Value call, ActSink& sink) {
  const std::string output = output_of(call);
  const std::string_view feedback = text_after(output, "User feedback: ");
  if (output.starts_with("Plan approved")) {
    if (auto plan =
            sink.release("plan " + fs::path(call["args"]["plan_filename"].text()).filename().string()))
      sink.add(std::move(*plan));
  } else {
    sink.add_words(std::string(feedback.substr(0, feedback.find("\n\nThe plan is stored at"))),
                   k_declining_plan);
  }
}

// The answers are JSON, by the number of their question.
void read_choices(Value call, ActSink& sink) {
  std::string output = output_of(call);
  const auto outcome = Record::parse(output);
  size_t number = 0;
  for (const Value question : call["args"]["questions"].items()) {
    sink.add_agent_text(question["question"].text());
    if (outcome) sink.add_words(outcome->root()["answers"][std::to_string(number++)].text(), k_answering);
  }
}

void read_call(Value call, ActSink& sink) {
  const Value status = call["status"];
  const bool has_ended = status.is("success") || status.is("error") || status.is("cancelled");
  if (!has_ended || !is_new(call["id"].text(), sink)) return;
  const std::string tool = call["name"].text();
  const Value arguments = call["args"];
  sink.add_code(arguments);
  if (tool == k_tools.shell) read_command(call, sink);
  if (tool == "exit_plan_mode") read_plan_review(call, sink);
  if (!status.is("success")) return;
  if (tool == "ask_user") read_choices(call, sink);
  if (tool == k_tools.read) sink.add_file(Kind::read, arguments["file_path"].text());
  if (tool == "write_todos") sink.add_todo_list(arguments["todos"], "description");
  if (const auto field = k_tools.edited_field(tool); !field.empty())
    read_edit(arguments[field].text(), arguments, sink);
}

void read_answer(Value record, ActSink& sink) {
  std::string text = text_of_answer(record);
  if (!text.empty() && !text.starts_with(k_interrupted) && is_new(record["id"].text(), sink))
    sink.add_agent_text(std::move(text));
  for (const Value call : record["toolCalls"].items()) read_call(call, sink);
}

// What was typed has a field of its own if anything was added to it.
void read_message(Value record, ActSink& sink) {
  const Value shown = record["displayContent"];
  std::string words = typed_words(shown.exists() ? shown : record["content"]);
  const auto opens = [&](std::string_view opening) { return words.starts_with(opening); };
  if (words.empty() || std::ranges::any_of(k_machine_openings, opens) || !is_new(record["id"].text(), sink))
    return;
  sink.hold(k_message, {.kind = Kind::person, .text = std::move(words), .time = record["timestamp"].text()});
}

// Adds the person's message that is being held, if there is one.
void add_held_message(ActSink& sink) {
  if (auto message = sink.release(k_message)) {
    sink.add(std::move(*message));
    sink.release(k_restarted);
  }
}

// The cancelled tool's result and a made-up answer may follow the notice.
Answer tells_interrupt(Value record) {
  if (record["type"].is("info") && record["content"].is("Request cancelled.")) return true;
  if (!record["type"].is("user")) return std::nullopt;
  const std::string text = join_texts(record["content"]);
  return util::trim(text).empty() || read_prompt(text).from_machine ? std::nullopt : Answer(false);
}

// Gemini CLI compacts just before a request, when that request's hooks have run, and tells no hook
// afterwards. To reach that very request, a hook has to see the compaction coming. So each check reads the
// lines that the transcript has gained, and compares the size of the latest request with the size at which
// the client compacts. A compaction that was not foreseen, or that came late, is reported afterwards.

// This is the made-up answer as it is recorded. The $patch and $set records that come with it would not do,
// because they are also written on resume. No message can forge it, since its quotes would be escaped.
constexpr std::string_view k_compaction_record =
    R"("type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}])";
constexpr std::string_view k_size_key = R"("tokens":{"input":)";  // comes before the size of a request
constexpr double k_context_window = 1'048'576;                    // tokens, for every Gemini model
constexpr double k_default_compression_threshold = 0.5;
// A compaction is followed by the turns that it kept, about a megabyte at most.
constexpr std::uint64_t k_window = std::uint64_t{4} << 20U;

// What one check leaves for the next, in the one number that callers save.
struct CompactionCursor {
  static constexpr unsigned k_offset_bits = 40;
  static constexpr std::uint64_t k_largest_size = (std::uint64_t{1} << (63 - k_offset_bits)) - 1;
  static constexpr std::uint64_t k_nothing = 0;
  static constexpr std::uint64_t k_overdue = 1;  // the model answered again, and none had come

  std::uint64_t offset;
  std::uint64_t foreseen;  // the context's size when a compaction was reported ahead of time

  static CompactionCursor unpack(std::uint64_t saved) {
    return {saved & ((std::uint64_t{1} << k_offset_bits) - 1), saved >> k_offset_bits};
  }
  std::uint64_t pack() const { return offset | (foreseen << k_offset_bits); }
};

// The whole lines that were added; one that is still being written waits for the next check.
std::string read_on(const util::RegularFile& file, CompactionCursor& cursor) {
  const std::uint64_t from = cursor.offset <= file.size ? cursor.offset : 0;  // a shorter file is a new one
  const std::uint64_t start = file.size - std::min<std::uint64_t>(file.size - from, k_window);
  std::string added = file.read(start, file.size);
  added.resize(added.rfind('\n') + 1);
  cursor.offset = start + added.size();
  return added;
}

// The size of the latest request in tokens; 0 if `records` hold no answer of the model's.
std::uint64_t latest_size(std::string_view records) {
  const size_t at = records.rfind(k_size_key);
  if (at == std::string_view::npos) return 0;
  const auto size = util::leading_number<std::uint64_t>(records.substr(at + k_size_key.size())).value_or(0);
  return std::min(size, CompactionCursor::k_largest_size);
}

// The size in tokens at which the next request is compacted.
std::uint64_t full_context(const Event& event) {
  const auto setting = find_setting(installer().settings_files(event.cwd), {"model", "compressionThreshold"});
  const double chosen = setting ? std::strtod(setting->value.text.c_str(), nullptr) : 0;
  const double share = chosen > 0 ? std::min(chosen, 1.0) : k_default_compression_threshold;
  return static_cast<std::uint64_t>(share * k_context_window);
}

// True once for each time that the context fills. An answer is recorded several times, with one size.
bool foresee(std::uint64_t size, std::uint64_t full, CompactionCursor& cursor) {
  if (size < full) {
    cursor.foreseen = CompactionCursor::k_nothing;
    return false;
  }
  const bool is_news = cursor.foreseen == CompactionCursor::k_nothing;
  cursor.foreseen = is_news || cursor.foreseen == size ? size : CompactionCursor::k_overdue;
  return is_news;
}

class Transcripts final : public JsonLinesSource {
 public:
  std::vector<fs::path> folders(std::span<const fs::path> /*roots*/) const override {
    std::vector<fs::path> found = util::list_folder(installer().user_folder() / "tmp");
    for (fs::path& folder : found) folder /= "chats";
    return found;
  }

  // A transcript lies in <project>/chats, and a subagent's in a folder there named for its parent.
  std::optional<Origin> origin(Value record, const fs::path& file) const override {
    const std::string session = record["sessionId"].text();
    if (session.empty()) return std::nullopt;
    const fs::path folder = file.parent_path();
    const bool is_nested = folder.parent_path().filename() == "chats";
    const fs::path project = (is_nested ? folder.parent_path() : folder).parent_path();
    const std::string root = util::read_text(project / ".project_root").value_or("");
    return Origin{is_nested ? folder.filename().string() : session, util::trim(root)};
  }

  std::string agent_text(Value record) const override { return text_of_answer(record); }

  bool read_record(Value record, ActSink& sink) const override {
    const bool is_update = record["$set"].exists() || record["$patch"].exists();
    const bool is_message = record["type"].is("user") && record["content"].exists();
    if (record["projectHash"].exists()) {
      if (record["kind"].is("subagent")) sink.mark_as_subagent();
      return true;
    }
    if (!is_update && !is_message && !record["type"].is("gemini")) return false;
    if (ends_summary(record)) {
      sink.release(k_message);
      sink.release(k_restarted);
      if (!sink.holds(k_copying)) sink.hold(k_copying);
      return true;
    }
    add_held_message(sink);
    if (is_update) {
      sink.release(k_copying);
      if (record["$set"]["sessionId"].exists() && !sink.holds(k_restarted)) sink.hold(k_restarted);
    } else if (!sink.holds(k_copying)) {
      is_message ? read_message(record, sink) : read_answer(record, sink);
    }
    return true;
  }

  // A last message that nothing has followed is the person's, unless it may still turn out to be a summary.
  void finish_records(ActSink& sink) const override {
    if (!sink.holds(k_restarted)) add_held_message(sink);
  }

  // The record of a rewind names the first message that was taken back.
  bool may_rewind(Value record, std::vector<std::uint64_t>& /*recent*/) const override {
    return record["$rewindTo"].exists();
  }

  // A compaction copies the messages that it keeps under new ids, and a rewind to a copy takes back the
  // original too.
  Result<std::vector<ByteRange>> find_abandoned(RecordReader& reader) const override {
    TurnTree turns;
    std::unordered_map<std::string, size_t> by_id;
    std::unordered_map<std::uint64_t, size_t> by_words;
    bool is_copying = false;
    TRY(reader.read_to_end([&](Value record) {
      if (const auto target = by_id.find(record["$rewindTo"].text()); target != by_id.end())
        turns.open(reader.offset(), turns.before(target->second));
      const std::string id = record["id"].text();
      is_copying = !id.empty() && (is_copying || ends_summary(record));
      if (id.empty() || by_id.contains(id)) return;
      turns.open(reader.offset(), turns.latest());
      const std::string words = record["type"].is("user") ? typed_words(record["content"]) : "";
      const auto original = is_copying ? by_words.find(util::hash(words)) : by_words.end();
      by_id[id] = original != by_words.end() ? original->second : turns.latest();
      if (!is_copying && !words.empty()) by_words[util::hash(words)] = turns.latest();
    }));
    return turns.abandoned();
  }

  bool was_interrupted(const Event& event) const override {
    return latest_answer(event.transcript, tells_interrupt);
  }

  CompactionCheck check_compaction(const Event& event, std::uint64_t offset) const override {
    // No other event can carry context. The start of a resumed session names a temporary file, too.
    const bool precedes_request = event.kind == EventKind::prompt || event.kind == EventKind::after_tool;
    if (!precedes_request) return {false, offset};
    const auto file = util::RegularFile::open(event.transcript);
    if (!file) return {false, offset};

    CompactionCursor cursor = CompactionCursor::unpack(offset);
    const std::string added = read_on(*file, cursor);
    std::string_view since = added;
    bool compacted = false;
    for (size_t at = 0; (at = since.find(k_compaction_record)) != std::string_view::npos;) {
      compacted = cursor.foreseen <= CompactionCursor::k_overdue;
      cursor.foreseen = CompactionCursor::k_nothing;
      since.remove_prefix(at + k_compaction_record.size());
    }
    const std::uint64_t size = latest_size(since);
    if (size > 0 && foresee(size, full_context(event), cursor)) compacted = true;
    return {compacted, cursor.pack()};
  }
};

}  // namespace

const JsonLinesSource& transcripts() {
  static const Transcripts one;
  return one;
}

}  // namespace bellek::clients::gemini
