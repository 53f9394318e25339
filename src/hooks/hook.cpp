#include "hooks/hook.hpp"

#include <algorithm>

#include "clients/extras.hpp"
#include "commands/table.hpp"
#include "recall/translation.hpp"
#include "session/dispatch.hpp"
#include "session/scheduled_prompts.hpp"
#include "util/console.hpp"
#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::hooks {
namespace {

// The value of `--name VALUE` or `--name=VALUE`. The option parser would exit with 2 on a flag from
// a later version, and building it takes longer than a hook that has nothing to do.
std::string_view option(std::span<const std::string_view> arguments, std::string_view name,
                        std::string_view otherwise) {
  for (size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at] == name && at + 1 < arguments.size()) return arguments[at + 1];
    if (arguments[at].starts_with(name) && arguments[at].substr(name.size()).starts_with('='))
      return arguments[at].substr(name.size() + 1);
  }
  return otherwise;
}

Result<clients::Event> read_event(const clients::Client* client) {
  auto payload = TRY(util::read_input("the hook's payload"));
  if (client == nullptr) return fail(Fault::invalid, "the hook was run without a known --client");
  return clients::parse_event(*client, std::move(payload));
}

void respond(const store::Project& project, const clients::Client& client, const clients::Event& event,
             const session::OwnCommands& own, size_t part) {
  const fs::path start = clients::starting_folder(client);
  const Access access({&client}, start.empty() ? project.root / event.cwd : start);
  const auto reply = session::handle_event(Workspace(project, true, access), client, event, own, part);
  std::ignore =
      util::write_to(util::Stream::output, "standard output", clients::format_reply(client, event, reply));
}

}  // namespace

void run(std::span<const std::string_view> arguments) {
  std::optional<store::Project> project;
  try {
    const clients::Client* client = clients::find_client(option(arguments, "--client", ""));
    const auto event = read_event(client);
    const size_t part = util::leading_number<size_t>(option(arguments, "--part", "1")).value_or(0);
    if (util::environment_flag(recall::k_translating_variable)) return;
    const session::OwnCommands own{event && commands::steers(*event), commands::run_typed};
    if (event ? !session::has_work(*event, own, part) : part != 1) return;
    if (std::ranges::count(arguments, "--plugin") > 0 && clients::is_set_up_beside_plugin()) return;
    const fs::path folder = option(arguments, "-C", ".");
    project =
        event ? session::project_for(*client, *event, folder / event->cwd) : store::find_project(folder);
    if (!project) return;
    if (state::is_off(project->state_dir)) {
      // A prompt that is scheduled now may arrive when the hooks are on again.
      if (event && !event->scheduled.empty())
        std::ignore = session::note_scheduled_prompts(Workspace(*project, true), *event);
    } else if (event) {
      respond(*project, *client, *event, own, part);
    } else {
      state::FailureLog(project->state_dir).count(state::FailureKind::payload, event.error().message);
    }
  } catch (const std::exception& error) {
    if (project) state::FailureLog(project->state_dir).count(state::FailureKind::internal, error.what());
  }
}

}  // namespace bellek::hooks
