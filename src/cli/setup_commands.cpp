
#include "cli/help.hpp"
#include "clients/extras.hpp"
#include "health/doctor.hpp"
#include "health/setup.hpp"
#include "health/state_repair.hpp"
#include "mcp/server.hpp"
#include "recall/controls.hpp"
#include "session/briefing.hpp"
#include "steering/session_ids.hpp"
#include "util/console.hpp"

namespace bellek::cli {
namespace {

using enum Option::Type;

std::vector<std::string> client_names() {
  std::vector<std::string> names;
  for (const auto* client : clients::all_clients()) names.emplace_back(client->name());
  return names;
}

Command init() {
  return {"init",
          "Make the store, bind the clients, get the model and index",
          {{"--no-hooks", flag, "Leave the clients' settings alone"},
           {"--no-model", flag, "Do not download the model"}},
          [](const Arguments& given) {
            return health::init(given.folder, {!given.has("--no-hooks"), !given.has("--no-model")},
                                util::ProgressBar());
          }};
}

Command setup_hooks() {
  return {"setup-hooks",
          "Install bellek's hooks, skills and permissions in the clients",
          {{"--client", text, "Only this client; by default, those that are installed", client_names()},
           {"--scope", text, "Where to install; user by default", {"user", "project"}},
           {"--remove", flag, "Undo it"},
           {"--dry-run", flag, "Print the changes without making them"}},
          [](const Arguments& given) {
            health::SetupRequest request{
                .scope = given.text("--scope") == "project" ? clients::Scope::project : clients::Scope::user,
                .remove = given.has("--remove"),
                .dry_run = given.has("--dry-run")};
            for (const auto& name : given.list("--client"))
              request.clients.push_back(clients::find_client(name));
            return health::setup_hooks(given.folder, request);
          }};
}

Command switch_hooks(const char* name, const char* help, bool on) {
  return {name, help, {}, in_project([on](const auto& workspace, const auto&) {
            return recall::switch_hooks(workspace, on);
          })};
}

// A client may pipe in JSON that names the conversation and its folder.
Output status_line(const Arguments& given) {
  const bool is_piped =
      !util::is_terminal(util::Stream::input) && util::wait_for_input(std::chrono::milliseconds(50));
  const auto where = clients::read_status_line_input(is_piped ? util::read_input("").value_or("") : "");
  const std::string session = given.has("--session") ? given.text("--session") : where.session;
  if (!given.access.check(given.folder / where.cwd)) return {.data = {{"line", ""}}};
  return session::status_line(given.folder / where.cwd, steering::session_named(session).value_or(""));
}

Command status() {
  return {"status",
          "Show the store, model, index, hooks and agents on one screen",
          {{"--line", flag, "Only the step, the goal and what awaits you, for a client's status line"},
           {"--session", text, "The conversation for --line, unless the client pipes it in"}},
          [](const Arguments& given) -> Result<Output> {
            if (given.has("--line")) return status_line(given);
            return health::status(TRY(learning::open_workspace(given.folder, given.access)));
          }};
}

Command completions() {
  return {"completions",
          "Print the completion script for a shell",
          {{"SHELL", text, "Which", {"bash", "zsh", "fish"}, true}},
          [](const Arguments& given) {
            const std::string script = completion_script(given.text("SHELL"), all_commands());
            return Output{script, {{"script", script}}};
          }};
}

Command doctor() {
  return {
      "doctor",
      "Check this installation, and say how to mend each fault",
      {{"--fix", flag, "Mend what can be mended"},
       {"--adopt", text, "Take over the learnings and candidates in a state folder that doctor names"}},
      in_project([](const auto& workspace, const Arguments& given) {
        if (given.has("--adopt")) {
          const fs::path folder = given.folder / given.text("--adopt");
          return given.access.check(folder).and_then([&] { return health::adopt_state(workspace, folder); });
        }
        // A repair that could not see every page would take those for lost.
        const bool fixes = given.has("--fix");
        return health::doctor(fixes ? Workspace(workspace.project()) : workspace, fixes, util::ProgressBar());
      })};
}

Option plugin() {
  return {"--plugin", flag, "Stand down if setup-hooks has connected the client too"};
}

// Only for the help: run() hands a real call to the hooks layer before any parsing.
Command hook() {
  return {"hook",
          "Answer one event of a client; the payload comes on standard input",
          {{"--client", text, "The client that calls", client_names()},
           {"--part", number, "Which part of a long reply; 1 by default"},
           plugin()},
          [](const Arguments&) -> Result<Output> {
            return fail(Fault::misuse, "hook must come first: bellek hook --client NAME");
          }};
}

Command serve() {
  return {"mcp",
          "Serve bellek's tools to a client, over standard input and output",
          {plugin()},
          [](const Arguments& given) {
            const bool stands_down = given.has("--plugin") && clients::is_set_up_beside_plugin();
            return mcp::serve(given.folder, BELLEK_VERSION, !stands_down).map([] { return Output(); });
          }};
}

}  // namespace

CommandGroup setup_commands() {
  return {"Set-up",
          {init(), setup_hooks(), status(), doctor(),
           switch_hooks("off", "Silence the hooks in this project", false),
           switch_hooks("on", "Turn them back on", true), completions(), hook(), serve()}};
}

}  // namespace bellek::cli
