#include <algorithm>
#include <array>

#include "clients/act_sink.hpp"
#include "clients/dialect.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::clients {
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
  sink.add_command(call["args"]["command"].text(), call["args"][k_gemini.shell_folder_field].text(), fate,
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

void read_verdict(Value call, ActSink& sink) {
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
  if (tool == k_gemini.shell_tool) read_command(call, sink);
  if (tool == "exit_plan_mode") read_verdict(call, sink);
  if (!status.is("success")) return;
  if (tool == "ask_user") read_choices(call, sink);
  if (tool == k_gemini.read_tool) sink.add_file(Kind::read, arguments["file_path"].text());
  if (tool == "write_todos") sink.add_todo_list(arguments["todos"], "description");
  const auto edit = std::ranges::find(k_gemini.edit_tools, tool, &EditTool::name);
  if (edit != k_gemini.edit_tools.end()) read_edit(arguments[edit->path_field].text(), arguments, sink);
}

void read_answer(Value record, ActSink& sink) {
  std::string text = k_gemini.agent_text(record);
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

void let_go(ActSink& sink) {
  if (auto message = sink.release(k_message)) {
    sink.add(std::move(*message));
    sink.release(k_restarted);
  }
}

}  // namespace

bool ends_gemini_summary(Value record) {
  return !record["model"].exists() && k_gemini.agent_text(record) == k_made_up_answer;
}

bool read_gemini_record(Value record, ActSink& sink) {
  const bool is_update = record["$set"].exists() || record["$patch"].exists();
  const bool is_message = record["type"].is("user") && record["content"].exists();
  if (record["projectHash"].exists()) {
    if (record["kind"].is("subagent")) sink.mark_as_subagent();
    return true;
  }
  if (!is_update && !is_message && !record["type"].is("gemini")) return false;
  if (ends_gemini_summary(record)) {
    sink.release(k_message);
    sink.release(k_restarted);
    if (!sink.holds(k_copying)) sink.hold(k_copying);
    return true;
  }
  let_go(sink);
  if (is_update) {
    sink.release(k_copying);
    if (record["$set"]["sessionId"].exists() && !sink.holds(k_restarted)) sink.hold(k_restarted);
  } else if (!sink.holds(k_copying)) {
    is_message ? read_message(record, sink) : read_answer(record, sink);
  }
  return true;
}

void finish_gemini_records(ActSink& sink) {
  if (!sink.holds(k_restarted)) let_go(sink);
}

}  // namespace bellek::clients
