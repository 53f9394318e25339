#include "clients/hook_entries.hpp"

#include <unistd.h>

#include "clients/reply.hpp"
#include "clients/shell.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

struct Call {
  std::string program;
  size_t part;
};

std::optional<Call> call_in(const Dialect& dialect, std::string_view command) {
  const std::vector<ShellCommand> commands = split_commands(command);
  if (commands.empty()) return std::nullopt;
  const std::string& program = commands[0].words[0].text;
  for (size_t part = 1; part <= k_reply_parts; ++part) {
    if (command == hook_command(dialect, program, part)) return Call{program, part};
  }
  return std::nullopt;
}

std::span<const util::JsonNode> list_items(const util::JsonNode* node) {
  return node != nullptr && node->kind == util::JsonNode::Kind::array ? node->items
                                                                      : std::span<const util::JsonNode>();
}

}  // namespace

// If the binary is gone or cannot start, `cat` turns that into success (Gemini CLI blocks the prompt
// on status 127) and takes the payload, so that the client does not write into a closed pipe.
std::string hook_command(const Dialect& dialect, std::string_view program, size_t part) {
  return fmt::format("{} hook --client {}{} 2>/dev/null || cat >/dev/null", util::shell_quote(program),
                     dialect.name, part == 1 ? "" : fmt::format(" --part {}", part));
}

bool can_run(const fs::path& program) {
  return program.has_parent_path() ? access(program.c_str(), X_OK) == 0
                                   : util::find_program(program.string()).has_value();
}

std::string hook_title(std::string_view event, size_t part) {
  return part == 1 ? std::string(event) : fmt::format("{} (part {})", event, part);
}

Json hook_group(const Dialect& dialect, const HookEvent& event, std::string_view program) {
  Json handler = {{"type", "command"}, {"command", hook_command(dialect, program, event.part)}};
  handler["timeout"] = dialect.hook_timeout;
  if (!dialect.hook_name.empty()) handler["name"] = dialect.hook_name;
  Json group;
  if (!event.matcher.empty()) group["matcher"] = event.matcher;
  group["hooks"] = Json::array({handler});
  return group;
}

std::vector<InstalledHook> find_hooks(const Dialect& dialect, const JsonText& settings) {
  std::vector<InstalledHook> hooks;
  for (const util::JsonNode& event : settings.items({"hooks"})) {
    if (&event != settings.find({"hooks", event.key})) continue;  // a later one of that key hides it
    const auto groups = list_items(&event);
    for (size_t group = 0; group < groups.size(); ++group) {
      const auto handlers = list_items(groups[group].member("hooks"));
      for (size_t handler = 0; handler < handlers.size(); ++handler) {
        if (const auto call = call_in(dialect, handlers[handler].text_of("command"))) {
          hooks.push_back({event.key, group, handler, std::string(groups[group].text_of("matcher")),
                           call->program, call->part});
        }
      }
    }
  }
  return hooks;
}

JsonPath group_path(const InstalledHook& hook) {
  return {"hooks", hook.event, std::to_string(hook.group)};
}

JsonPath handler_path(const InstalledHook& hook) {
  JsonPath path = group_path(hook);
  path.insert(path.end(), {"hooks", std::to_string(hook.handler)});
  return path;
}

bool has_group_to_itself(const InstalledHook& hook, const JsonText& settings) {
  return settings.find(group_path(hook))->member("hooks")->items.size() == 1;
}

bool is_outdated(const InstalledHook& hook, const HookEvent& event, const JsonText& settings) {
  return !event.matcher.empty() && hook.matcher != event.matcher && has_group_to_itself(hook, settings);
}

std::string syntax_objection(const Dialect& dialect, const JsonText& settings) {
  const util::JsonExtensions& used = settings.extensions();
  const util::JsonExtensions& taken = dialect.settings_syntax;
  const auto objection = [&](std::string_view what) {
    return fmt::format("{} does not read settings with {}", dialect.title, what);
  };
  if (used.comments && !taken.comments) return objection("comments");
  if (used.trailing_commas && !taken.trailing_commas) return objection("trailing commas");
  return used.byte_order_mark && !taken.byte_order_mark ? objection("a byte order mark") : "";
}

}  // namespace bellek::clients
