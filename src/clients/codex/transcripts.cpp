#include <algorithm>
#include <map>

#include "clients/codex/codex.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::clients::codex {
namespace {

using Kind = Act::Kind;
using State = Act::State;
using Value = Record::Value;

constexpr const char* k_proposal = "proposal";  // a plan that the next message approves or not
constexpr const char* k_goal = "goal";
constexpr std::string_view k_note = "user_note: ";  // leads what the person typed beside their choice
constexpr size_t k_uuid_size = 36;

// response_item records do not count: they also hold summaries, and a subagent's copy of its parent.
std::string text_of_answer(Value record) {
  if (!record["type"].is("event_msg")) return {};
  const Value payload = record["payload"];
  if (payload["type"].is("agent_message")) return payload["message"].text();  // as in version 0.140
  if (!payload["type"].is("item_completed") || !payload["item"]["type"].is("AgentMessage")) return {};
  return join_texts(payload["item"]["content"], [](Value part) { return part["type"].is("Text"); });
}

// Some fields are JSON inside a string.
template <typename Visit>
void with_json(std::string json, Visit visit) {
  if (const auto record = Record::parse(json)) visit(record->root());
}

// ["/bin/bash", "-lc", "make test"] is `make test`.
std::string command_of(Value command) {
  const std::vector<Value> words = command.items();
  if (words.size() == 3 && (words[1].is("-lc") || words[1].is("-c"))) return words[2].text();
  std::string joined = command.text();
  for (const Value word : words)
    joined.append(joined.empty() ? "" : " ").append(util::shell_quote(word.text()));
  return joined;
}

void read_execution(Value item, ActSink& sink) {
  if (!item["exit_code"].exists() || item["status"].is("declined")) return;
  const std::string cwd = item["cwd"].text();
  sink.add_command(command_of(item["command"]),
                   cwd.starts_with("file://") ? util::percent_decoded(text_after(cwd, "//")) : cwd,
                   item["exit_code"].integer() == 0 ? State::passed : State::failed,
                   item["aggregated_output"].text());
}

void read_message(Value content, ActSink& sink) {
  std::string words = typed_words(content);
  if (words.empty()) return;
  std::optional<Act> plan = sink.release(k_proposal);
  // These are the client's own words for its button. "Implement the plan only if…" approves nothing.
  const bool approves = plan && (words == "Implement the plan" || words.starts_with("Implement the plan."));
  if (plan && !approves) sink.add_agent_text(plan->text);
  sink.add_words(std::move(words));
  if (approves) sink.add(std::move(*plan));
}

// The person's /goal is no message, and its record comes again with each change of status.
void read_goal(Value goal, ActSink& sink) {
  const std::string set_at = std::to_string(goal["createdAt"].integer());
  if (sink.release(k_goal).value_or(Act()).id != set_at)
    sink.add_words(goal["objective"].text(), "setting a goal");
  sink.hold(k_goal, {.id = set_at});
}

void read_item(Value item, ActSink& sink) {
  const Value type = item["type"];
  if (type.is("UserMessage")) read_message(item["content"], sink);
  if (type.is("Plan")) {
    sink.release(k_proposal);
    sink.hold(k_proposal, {Kind::plan, item["text"].text()});
  }
  if (type.is("CommandExecution")) read_execution(item, sink);
  if (type.is("FileChange") && item["status"].is("completed")) {
    for (const Value change : item["changes"].members()) sink.add_file(Kind::edit, change.key());
  }
}

void read_event(Value record, ActSink& sink) {
  const Value payload = record["payload"];
  sink.add_agent_text(text_of_answer(record));
  if (payload["type"].is("item_completed")) read_item(payload["item"], sink);
  if (payload["type"].is("user_message")) read_message(payload["message"], sink);
  if (payload["type"].is("thread_goal_updated")) read_goal(payload["goal"], sink);
}

// Versions up to 0.140 have no items: a call and its output are all that there is.
void read_call(Value call, Value arguments, ActSink& sink) {
  const std::string id = call["call_id"].text();
  sink.add_code(arguments);
  if (call["name"].is("update_plan")) {
    sink.add_todo_list(arguments["plan"], "step");
  } else if (call["name"].is("request_user_input")) {
    for (const Value question : arguments["questions"].items()) {
      if (!question["isSecret"].is_true())
        sink.hold(id + " " + question["id"].text(), {Kind::agent, question["question"].text()});
    }
    sink.hold(id, {Kind::person});
  } else if (call["name"].is("write_stdin")) {
    if (auto running = sink.release(fmt::format("process {}", arguments["session_id"].integer())))
      sink.hold(id, std::move(*running));
  } else if (call["name"].is("exec_command") || call["name"].is("shell") ||
             call["name"].is("shell_command")) {
    const Value command = arguments["cmd"].exists() ? arguments["cmd"] : arguments["command"];
    sink.hold(id, {Kind::command, command_of(command), arguments["workdir"].text()});
  }
}

void read_choices(const std::string& id, Value outcome, ActSink& sink) {
  for (const Value answer : outcome["answers"].members()) {
    auto question = sink.release(id + " " + answer.key());
    if (!question) continue;  // it asked for a secret
    sink.add(std::move(*question));
    std::string words;
    for (const Value choice : answer["answers"].items()) {
      const std::string text = choice.text();
      words.append(words.empty() ? "" : "\n")
          .append(text.substr(text.starts_with(k_note) ? k_note.size() : 0));
    }
    sink.add_words(std::move(words), k_answering);
  }
}

// The held command's detail is its folder, and its state tells whether it was added while it ran.
void read_command_output(Act command, std::string_view output, ActSink& sink) {
  const std::string_view head = output.substr(0, output.find("Output:\n"));
  const std::string_view process = text_after(head, "Process running with session ID ");
  if (!process.empty()) {
    if (command.state != State::active) sink.add_command(command.text, command.detail, State::unknown, "");
    command.state = State::active;
    sink.hold(fmt::format("process {}", process.substr(0, process.find('\n'))), std::move(command));
    return;
  }
  for (const char* mark : {"Process exited with code ", "Exit code: "}) {
    const std::string_view code = text_after(head, mark);
    if (code.empty()) continue;
    sink.add_command(command.text, command.detail, code.starts_with('0') ? State::passed : State::failed,
                     std::string(text_after(output, "Output:\n")));
    return;
  }
}

void read_patch_output(const std::string& output, ActSink& sink) {
  std::string report = output;
  with_json(output, [&](Value wrapped) { report = wrapped["output"].text(); });
  for (const std::string_view line : util::lines(text_after(report, "Updated the following files:\n"))) {
    if (line.size() > 2 && line[1] == ' ') sink.add_file(Kind::edit, line.substr(2));
  }
}

void read_output(Value payload, ActSink& sink) {
  const std::string id = payload["call_id"].text();
  std::optional<Act> act = sink.release(id);
  if (!act) return;
  const std::string output = join_texts(payload["output"]);
  if (act->kind == Kind::person) {
    with_json(output, [&](Value outcome) { read_choices(id, outcome, sink); });
  } else if (act->kind == Kind::edit) {
    read_patch_output(output, sink);
  } else if (output.starts_with('{')) {  // the oldest tool, `shell`, answers in JSON
    with_json(output, [&](Value outcome) {
      const Value code = outcome["metadata"]["exit_code"];
      if (code.exists())
        sink.add_command(act->text, act->detail, code.integer() == 0 ? State::passed : State::failed,
                         outcome["output"].text());
    });
  } else {
    read_command_output(std::move(*act), output, sink);
  }
}

// What stands between the quotes of a JavaScript string, as JSON would have it.
std::string as_json_text(std::string_view literal) {
  std::string text;
  for (size_t at = 0; at < literal.size(); ++at) {
    const bool is_escaped = literal[at] == '\\' && at + 1 < literal.size();
    at += is_escaped ? 1 : 0;
    if (literal[at] == '"' || (is_escaped && util::contains(R"(\/bfnrtu)", literal.substr(at, 1))))
      text += '\\';
    text += literal[at];
  }
  return text;
}

// A plan that is updated from a script leaves no other record. Its steps are JavaScript literals.
void read_scripted_plan(std::string_view script, ActSink& sink) {
  const size_t call = script.rfind("tools.update_plan(");
  if (call == std::string_view::npos) return;
  static const util::Pattern item(R"(\{(?:[^{}"'`]++|(["'`])(?:\\.|(?!\1).)*+\1)++\})");
  static const util::Pattern step(R"(\bstep["']?\s*:\s*(["'`])\K(?:\\.|(?!\1).)*+)");
  static const util::Pattern status(R"(\bstatus["']?\s*:\s*["'`]\K\w+)");
  std::vector<std::string> steps;
  for (const auto found : item.find_all(std::string_view(script).substr(call))) {
    if (const auto words = step.find(found))
      steps.push_back(fmt::format(R"({{"step":"{}","status":"{}"}})", as_json_text(*words),
                                  status.find(found).value_or("")));
  }
  if (steps.empty()) return;
  with_json(fmt::format(R"({{"plan":[{}]}})", fmt::join(steps, ",")),
            [&](Value read) { sink.add_todo_list(read["plan"], "step"); });
}

// The messages here are left alone, because they also carry AGENTS.md, hook context and summaries.
void read_response(Value payload, ActSink& sink) {
  const Value type = payload["type"];
  if (type.is("function_call")) {
    with_json(payload["arguments"].text(), [&](Value arguments) { read_call(payload, arguments, sink); });
  } else if (type.is("custom_tool_call")) {
    // A script holds its patches and commands as string literals.
    const std::string input = payload["input"].text();
    sink.add({Kind::code, util::replace_all(util::replace_all(input, "\\n", "\n"), "\\\"", "\"")});
    if (payload["name"].is("exec")) read_scripted_plan(input, sink);
    if (payload["name"].is(k_patch_tool)) sink.hold(payload["call_id"].text(), {Kind::edit});
  } else if (type.is("function_call_output") || type.is("custom_tool_call_output")) {
    read_output(payload, sink);
  }
}

bool is_message(Value payload) {
  return payload["item"]["type"].is("UserMessage") || payload["item"]["type"].is("AgentMessage");
}

Answer tells_interrupt(Value record) {
  const Value payload = record["payload"];
  if (payload["type"].is("turn_aborted")) return payload["reason"].is("interrupted");
  return is_message(payload) ? Answer(false) : std::nullopt;
}

// Only this turn counts: clearing a goal leaves no event, so an earlier one may be out of date.
Answer tells_own_goal(Value record) {
  const Value payload = record["payload"];
  if (payload["type"].is("thread_goal_updated")) return payload["goal"]["status"].is("active");
  if (payload["type"].is("task_started")) return payload["turn_attribution"]["turn_trigger"].is("goal");
  return std::nullopt;
}

Answer tells_turn_under_way(Value record) {
  const Value payload = record["payload"];
  if (payload["type"].is("task_started")) return false;
  return is_message(payload) || payload["type"].text().ends_with("_call_output") ? Answer(true)
                                                                                 : std::nullopt;
}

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

// Codex marks a rewind in two ways. Older versions add a record that says how many turns were rolled back.
// Newer ones start another file, whose first record names the part of the old file that still holds.
class Transcripts final : public JsonLinesSource {
 public:
  std::vector<TranscriptFile> list(std::span<const fs::path> roots) const override {
    std::vector<TranscriptFile> files = JsonLinesSource::list(roots);
    std::map<std::string, std::string> last_parts;
    for (const TranscriptFile& file : files) {
      const RolloutName name(file.path);
      if (!name.part.empty()) last_parts[name.thread] = std::max(last_parts[name.thread], name.part);
    }
    if (last_parts.empty()) return files;
    for (TranscriptFile& file : files) {
      const RolloutName name(file.path);
      const auto last = last_parts.find(name.thread);
      file.is_replaced = last != last_parts.end() && name.part < last->second;
    }
    return files;
  }

  std::vector<fs::path> folders(std::span<const fs::path> /*roots*/) const override {
    return {installer().user_folder() / "archived_sessions", installer().user_folder() / "sessions"};
  }

  std::optional<Origin> origin(Value record, const fs::path& /*file*/) const override {
    if (!record["type"].is("session_meta")) return std::nullopt;
    const Value payload = record["payload"];
    const std::string session = payload["session_id"].text();
    return Origin{session.empty() ? payload["id"].text() : session, payload["cwd"].text()};
  }

  std::string agent_text(Value record) const override { return text_of_answer(record); }

  bool read_record(Value record, ActSink& sink) const override {
    const Value payload = record["payload"];
    if (record["type"].is("session_meta")) {
      if (payload["thread_source"].is("subagent") || payload["source"]["subagent"].exists())
        sink.mark_as_subagent();
    } else if (record["type"].is("event_msg")) {
      read_event(record, sink);
    } else if (record["type"].is("response_item")) {
      read_response(payload, sink);
    } else {
      return false;
    }
    return true;
  }

  bool may_rewind(Value record, std::vector<std::uint64_t>& /*recent*/) const override {
    return record["payload"]["type"].is("thread_rolled_back");
  }

  Result<std::vector<ByteRange>> find_abandoned(RecordReader& reader) const override {
    TurnTree turns;
    std::vector<size_t> in_force;  // the turns that a message opened, and that are not rolled back
    std::string form;              // of the first message, because some versions record each in two forms
    TRY(reader.read_to_end([&](Value record) {
      const Value payload = record["payload"];
      if (payload["type"].is("user_message") || payload["item"]["type"].is("UserMessage")) {
        if (form.empty()) form = payload["type"].text();
        if (!payload["type"].is(form)) return;
        turns.open(reader.offset(), turns.latest());
        in_force.push_back(turns.latest());
      } else if (payload["type"].is("thread_rolled_back") && payload["num_turns"].integer() > 0 &&
                 !in_force.empty()) {
        const size_t kept =
            in_force.size() - std::min(in_force.size(), static_cast<size_t>(payload["num_turns"].integer()));
        turns.open(reader.offset(), turns.before(in_force[kept]));
        in_force.resize(kept);
      }
    }));
    return turns.abandoned();
  }

  std::optional<Inheritance> inheritance(const fs::path& file) const override {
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
    const fs::path base = find(ending);
    return base.empty() || base == file ? std::nullopt : std::optional(Inheritance{base, size});
  }

  bool was_interrupted(const Event& event) const override {
    return latest_answer(event.transcript, tells_interrupt);
  }
  bool has_own_goal(const Event& event) const override {
    return latest_answer(event.transcript, tells_own_goal);
  }
  bool keeps_messages() const override { return true; }
};

}  // namespace

bool is_turn_under_way(const fs::path& transcript) {
  return latest_answer(transcript, tells_turn_under_way);
}

const JsonLinesSource& transcripts() {
  static const Transcripts one;
  return one;
}

}  // namespace bellek::clients::codex
