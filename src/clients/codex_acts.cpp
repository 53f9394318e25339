#include "clients/act_sink.hpp"
#include "clients/dialect.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Kind = Act::Kind;
using State = Act::State;
using Value = Record::Value;

constexpr const char* k_proposal = "proposal";  // a plan that the next message approves or not
constexpr const char* k_goal = "goal";
constexpr std::string_view k_note = "user_note: ";  // leads what the person typed beside their choice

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
  sink.add_agent_text(k_codex.agent_text(record));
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
  const std::string output = join_texts(payload["output"], [](Value /*part*/) { return true; });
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

// Its messages are left alone: they also carry AGENTS.md, hook context and summaries.
void read_response(Value payload, ActSink& sink) {
  const Value type = payload["type"];
  if (type.is("function_call")) {
    with_json(payload["arguments"].text(), [&](Value arguments) { read_call(payload, arguments, sink); });
  } else if (type.is("custom_tool_call")) {
    // A script holds its patches and commands as string literals.
    const std::string input = payload["input"].text();
    sink.add({Kind::code, util::replace_all(util::replace_all(input, "\\n", "\n"), "\\\"", "\"")});
    if (payload["name"].is("exec")) read_scripted_plan(input, sink);
    if (payload["name"].is(k_codex.patch_tool)) sink.hold(payload["call_id"].text(), {Kind::edit});
  } else if (type.is("function_call_output") || type.is("custom_tool_call_output")) {
    read_output(payload, sink);
  }
}

}  // namespace

bool read_codex_record(Value record, ActSink& sink) {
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

}  // namespace bellek::clients
