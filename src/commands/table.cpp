#include "commands/table.hpp"

#include "conversations/saved_cap.hpp"
#include "health/maintenance.hpp"
#include "learning/capture.hpp"
#include "map/operations.hpp"
#include "recall/translation.hpp"
#include "util/text.hpp"

namespace bellek::commands {
namespace {

Result<Output> run_job(const Workspace& workspace, const Call& call) {
  const std::string job = call.text("JOB");
  const std::string subject = call.text("SUBJECT");
  if (job == "capture") learning::capture_in_background(workspace, subject);
  if (job == "follow") conversations::follow_in_background(workspace, subject);
  if (job == "index") health::index_in_background(workspace);
  if (job == "map") map::map_in_background(workspace);
  if (job == "tidy") health::tidy_in_background(workspace);
  if (job == "translate") recall::translate_in_background(workspace, subject);
  return Output();
}

Operations hidden_operations(const FrontEnds& front_ends) {
  return {
      {.name = "background",
       .help = "Work that a hook leaves to a detached process",
       .parameters = {text("JOB", "", {"capture", "follow", "index", "map", "tidy", "translate"}).required(),
                      text("SUBJECT", "")},
       .run = in_project(run_job),
       .who = Who::program},
      {.name = "man",
       .help = "Print the manual page, in roff",
       .run = front_ends.manual,
       .who = Who::program}};
}

// The words of a command line that are neither an option nor the value of one.
std::vector<std::string_view> operands_of(const clients::OwnCall& call, const Operation& operation) {
  const auto takes_value = [&](const std::string& word) {
    return word == "-C" || std::ranges::any_of(operation.parameters, [&](const Parameter& parameter) {
             return parameter.is_option() && parameter.type != Parameter::Type::flag &&
                    word == parameter.name;
           });
  };
  std::vector<std::string_view> operands;
  bool is_value = false;
  for (const std::string& word : call.arguments) {
    if (!is_value && !word.starts_with('-')) operands.emplace_back(word);
    is_value = !is_value && takes_value(word);
  }
  return operands;
}

bool is_call_of(const clients::OwnCall& call, const Operation& operation) {
  const auto name = util::split(operation.name, ' ');
  return std::ranges::mismatch(name, operands_of(call, operation)).in1 == name.end();
}

}  // namespace

Operations all_operations(const FrontEnds& front_ends) {
  Operations all;
  const auto add = [&](const char* group, Operations part) {
    for (Operation& operation : part) all.emplace_back(std::move(operation)).group = group;
  };
  add("Set-up", setup_operations(front_ends));
  add("Recall", recall_operations());
  add("Recall", asks_operations());
  add("Learning", queue_operations());
  add("Learning", proposal_operations());
  add("Learning", inspection_operations(front_ends));
  add("A person's decisions, at a terminal or as a whole prompt", decision_operations(front_ends));
  add("Map", map_operations());
  add("Steering", steering_operations());
  add("Steering", conversation_operations());
  add("", hidden_operations(front_ends));
  return all;
}

clients::OwnOperations installed_names() {
  // Release 0.1.0 had the client ask before this command, which refuses an agent by itself.
  clients::OwnOperations names{.formerly_asked_commands = {{"history forget"}}};
  for (const Operation& operation : all_operations()) {
    // A permission for a command covers the commands under it.
    const bool is_covered = !names.allowed_commands.empty() &&
                            operation.name.starts_with(names.allowed_commands.back().words + ' ');
    const bool is_unasked =
        operation.who == Who::anyone_unasked || operation.who == Who::anyone_unasked_if_bare;
    if (is_unasked && !is_covered)
      names.allowed_commands.push_back({std::string(operation.name), operation.who == Who::anyone_unasked});

    const std::string tool(operation.tool.name);
    if (operation.tool.is_optional) names.optional_tools.push_back(tool);
    if (operation.tool.is_hooked_after) names.tools_hooked_after.push_back(tool);
    if (operation.steers && !tool.empty() && std::ranges::count(names.tools_hooked_before, tool) == 0)
      names.tools_hooked_before.push_back(tool);
  }
  // A client's file must not change because the help is put in another order.
  std::ranges::sort(names.allowed_commands, {}, &clients::AllowedCommand::words);
  return names;
}

bool steers(const clients::Event& event) {
  if (event.own_calls.empty()) return false;
  for (const Operation& operation : all_operations()) {
    const auto is_its_call = [&](const clients::OwnCall& call) { return is_call_of(call, operation); };
    if (operation.steers && std::ranges::any_of(event.own_calls, is_its_call)) return true;
  }
  return false;
}

}  // namespace bellek::commands
