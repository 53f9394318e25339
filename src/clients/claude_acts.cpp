#include <algorithm>

#include "clients/act_sink.hpp"
#include "clients/claude.hpp"
#include "clients/prompt.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Kind = Act::Kind;
using Value = Record::Value;

constexpr const char* k_queued = "queued";
constexpr const char* k_queued_command = "queued command";

std::string scheduled_key(Value prompt) {
  return fmt::format("scheduled {}", key_of_prompt(prompt.text()));
}

// What a call will have done, if it succeeds.
std::optional<Act> intent_of(const std::string& tool, Value input) {
  if (tool == k_claude.shell_tool) return Act{Kind::command, input["command"].text()};
  if (tool == k_claude.read_tool) return Act{Kind::read, input["file_path"].text()};
  if (tool == "ExitPlanMode") return Act{Kind::plan, input["plan"].text()};
  if (tool == "AskUserQuestion") return Act{Kind::person};
  if (tool == "TaskCreate") return Act{Kind::todo, input["subject"].text(), "", Act::State::open};
  if (tool == "TaskUpdate") {
    const Value id = input["taskId"];
    return Act{Kind::todo, input["subject"].text(), "", todo_state(input["status"]),
               id.text().empty() ? std::to_string(id.integer()) : id.text()};
  }
  const auto edit = std::ranges::find(k_claude.edit_tools, tool, &EditTool::name);
  if (edit == k_claude.edit_tools.end()) return std::nullopt;
  return Act{Kind::edit, input[edit->path_field].text()};
}

void read_answer(Value record, ActSink& sink) {
  sink.add_agent_text(k_claude.agent_text(record));
  for (const Value block : record["message"]["content"].items()) {
    if (!block["type"].is("tool_use")) continue;
    sink.add_code(block["input"]);
    if (is_scheduling_tool(block["name"]) && !sink.holds(scheduled_key(block["input"]["prompt"])))
      sink.hold(scheduled_key(block["input"]["prompt"]));
    if (block["name"].is("TodoWrite")) sink.add_todo_list(block["input"]["todos"], "content");
    if (auto intent = intent_of(block["name"].text(), block["input"]))
      sink.hold(block["id"].text(), std::move(*intent));
  }
}

std::string output_of(Value result) {
  return join_texts(result["content"], [](Value /*part*/) { return true; });
}

// True if the person refused the call; they may have said why.
bool read_refusal(std::string_view output, bool of_plan, ActSink& sink) {
  if (!output.starts_with("The user doesn't want to proceed")) return false;
  std::string_view said = text_after(output, "the user said:\n");
  said = util::trim(said.substr(0, said.find("\n\nNote: The user")));
  if (!said.starts_with("The user wants to clarify"))
    sink.add_words(std::string(said), of_plan ? k_declining_plan : k_declining_call);
  return true;
}

void read_choices(Value outcome, ActSink& sink) {
  for (const Value answer : outcome["answers"].members()) {
    std::string words = answer.text();
    for (const Value choice : answer.items()) words.append(words.empty() ? "" : " ").append(choice.text());
    if (const std::string notes = outcome["annotations"][answer.key()]["notes"].text(); !notes.empty())
      words.append("\n").append(notes);
    sink.add_agent_text(answer.key());
    sink.add_words(std::move(words), k_answering);
  }
}

void read_success(Act act, Value result, Value record, ActSink& sink) {
  const Value outcome = record["toolUseResult"];
  if (act.kind == Kind::command) {
    sink.add_command(act.text, record["cwd"].text(), Act::State::passed, "");
  } else if (act.kind == Kind::read || act.kind == Kind::edit) {
    sink.add_file(act.kind, act.text);
  } else if (act.kind == Kind::person) {
    read_choices(outcome, sink);
  } else if (act.kind == Kind::plan) {  // the person may have edited it
    sink.add({Kind::plan, outcome["plan"].exists() ? outcome["plan"].text() : act.text});
  } else if (!outcome["error"].exists()) {
    const std::string output = output_of(result);
    const std::string_view number = text_after(output, "#");
    if (act.id.empty()) act.id = number.substr(0, number.find_first_not_of("0123456789"));
    sink.add(std::move(act));
  }
}

void read_result(Value result, Value record, ActSink& sink) {
  std::optional<Act> act = sink.release(result["tool_use_id"].text());
  if (!result["is_error"].is_true()) {
    if (act) read_success(std::move(*act), result, record, sink);
    return;
  }
  const std::string output = output_of(result);
  if (read_refusal(output, act && act->kind == Kind::plan, sink)) return;
  if (act && act->kind == Kind::command && output.starts_with("Exit code"))
    sink.add_command(act->text, "", Act::State::failed, output);
}

// Such as /exit or /clear. A skill's record has the person as its origin, or begins with another tag.
bool is_bare_command(Value record, std::string_view words) {
  return !record["origin"].exists() && !util::contains(words, " ") &&
         record["message"]["content"].text().starts_with("<command-name>");
}

// The client wrote the rest of the message, and the agent the plan in it.
std::string feedback_on(std::string_view plan, std::string_view message) {
  const std::string_view said =
      text_after(text_after(message, util::trim(plan)), "\n\nUser feedback on this plan: ");
  return std::string(
      said.substr(0, said.find("\n\nIf you need specific details from before exiting plan mode")));
}

void read_message(Value record, ActSink& sink) {
  const Value origin = record["origin"]["kind"];
  const Value content = record["message"]["content"];
  for (const Value block : content.items()) {
    if (block["type"].is("tool_result")) read_result(block, record, sink);
  }
  if (record["isMeta"].is_true() || record["isCompactSummary"].is_true() ||
      record["turnOrigin"].is("scheduled"))
    return;
  std::string words = typed_words(content);
  if (record["planContent"].exists()) {  // approved with "clear context": it opens a new conversation
    const std::string plan = record["planContent"].text();
    sink.add({Kind::plan, plan});
    sink.add_words(feedback_on(plan, words));
  } else if ((!origin.exists() || origin.is("human")) && !is_bare_command(record, words)) {
    sink.add_words(std::move(words));
  }
}

// Input typed while the agent works. "remove" delivers it with no user record, and in older
// versions with no record at all; slash commands wait for the end of the turn. So do the prompts that the
// agent scheduled, which join the same queue with no mark.
void read_queue(Value record, ActSink& sink) {
  const Value operation = record["operation"];
  if (operation.is("enqueue")) {
    std::string words = typed_words(record["content"]);
    const bool is_command = words.starts_with('/') && words.find('/', 1) >= words.find(' ');
    const bool waits = is_command || sink.holds(scheduled_key(record["content"]));
    sink.hold(waits ? k_queued_command : k_queued, {Kind::person, std::move(words)});
  } else if (operation.is("remove")) {
    if (auto act = sink.release(k_queued)) sink.add(std::move(*act));
  } else if (operation.is("dequeue")) {
    if (!sink.release(k_queued_command)) sink.release(k_queued);
  } else if (operation.is("popAll")) {
    while (sink.release(k_queued) || sink.release(k_queued_command)) {
    }
  }
}

void read_attachment(Value attachment, ActSink& sink) {
  const Value origin = attachment["origin"]["kind"];
  if (attachment["type"].is("queued_command") && attachment["commandMode"].is("prompt") &&
      !attachment["isMeta"].is_true() && (!origin.exists() || origin.is("human")))
    sink.add_words(typed_words(attachment["prompt"]));
}

}  // namespace

bool read_claude_record(Value record, ActSink& sink) {
  const Value type = record["type"];
  if (record["isSidechain"].is_true()) {
    // Older versions put a subagent's records in its parent's transcript.
    if (!sink.has_folder() && record["agentId"].exists()) sink.mark_as_subagent();
    return true;
  }
  if (type.is("queue-operation")) {
    read_queue(record, sink);
  } else if (type.is("attachment")) {
    read_attachment(record["attachment"], sink);
  } else if (type.is("assistant")) {
    read_answer(record, sink);
  } else if (type.is("user") && record["message"].exists()) {
    read_message(record, sink);
  } else {
    return false;
  }
  return true;
}

}  // namespace bellek::clients
