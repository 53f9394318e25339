#include "clients/shared/hook_groups.hpp"

#include <algorithm>
#include <array>

#include "clients/shared/shell.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

struct Call {
  std::string program;
  size_t part;
};

// The call of bellek that `command` makes, if it is exactly a hook's command.
std::optional<Call> call_in(std::string_view command, std::string_view client) {
  const std::vector<ShellCommand> commands = split_commands(command);
  if (commands.empty()) return std::nullopt;
  const std::string& program = commands[0].words[0].text;
  for (size_t part = 1; part <= k_reply_parts; ++part) {
    if (command == hook_command(program, client, part)) return Call{program, part};
  }
  return std::nullopt;
}

std::span<const util::JsonNode> list_items(const util::JsonNode* node) {
  return node != nullptr && node->kind == util::JsonNode::Kind::array ? node->items
                                                                      : std::span<const util::JsonNode>();
}

std::string hook_title(std::string_view event, size_t part) {
  return part == 1 ? std::string(event) : fmt::format("{} (part {})", event, part);
}

std::string matcher_of(const HookEvent& event, const OwnOperations& operations) {
  std::string matcher(event.matcher);
  const bool is_before = event.kind == EventKind::before_tool;
  for (const std::string& tool : is_before ? operations.tools_hooked_before : operations.tools_hooked_after)
    matcher += util::replace_all(event.own_tool, "{}", tool);
  return matcher;
}

bool has_group_to_itself(const InstalledHook& hook, const JsonText& settings) {
  return settings.find(hook.group_path())->member("hooks")->items.size() == 1;
}

bool is_outdated(const InstalledHook& hook, const std::string& matcher, const JsonText& settings) {
  return !matcher.empty() && hook.matcher != matcher && has_group_to_itself(hook, settings);
}

JsonPath below(JsonPath object, const char* key) {
  object.emplace_back(key);
  return object;
}

// Whatever else the person set on the entry, such as its timeout, stays.
Result<> update(const HookGroups& groups, SettingsEditor& editor, const InstalledHook& hook,
                const std::string& program, const OwnOperations& operations) {
  const std::string title = hook_title(hook.event, hook.part);
  if (hook.program != program) {
    TRY(editor.set(below(hook.path(), "command"), hook_command(program, groups.client, hook.part)));
    editor.report(fmt::format("point the {} hook at {}", title, program));
  }
  const auto event =
      std::ranges::find_if(groups.events, [&](const HookEvent& known) { return hook.serves(known); });
  const std::string matcher = event == groups.events.end() ? "" : matcher_of(*event, operations);
  if (is_outdated(hook, matcher, editor.settings())) {
    TRY(editor.set(below(hook.group_path(), "matcher"), matcher));
    editor.report(fmt::format("make the {} hook match {}", title, matcher));
  }
  return {};
}

}  // namespace

std::vector<InstalledHook> HookGroups::find(const JsonText& settings) const {
  std::vector<InstalledHook> hooks;
  for (const util::JsonNode& event : settings.items({"hooks"})) {
    if (&event != settings.find({"hooks", event.key})) continue;  // a later one of that key hides it
    const auto groups = list_items(&event);
    for (size_t group = 0; group < groups.size(); ++group) {
      const auto handlers = list_items(groups[group].member("hooks"));
      for (size_t handler = 0; handler < handlers.size(); ++handler) {
        if (const auto call = call_in(handlers[handler].text_of("command"), client)) {
          hooks.push_back({event.key, group, handler, std::string(groups[group].text_of("matcher")),
                           call->program, call->part});
        }
      }
    }
  }
  return hooks;
}

std::vector<std::string> HookGroups::lacking(const JsonText& settings,
                                             const OwnOperations& operations) const {
  const std::vector<InstalledHook> hooks = find(settings);
  std::vector<std::string> titles;
  for (const HookEvent& event : events) {
    const auto hook =
        std::ranges::find_if(hooks, [&](const InstalledHook& own) { return own.serves(event); });
    if (hook == hooks.end() || is_outdated(*hook, matcher_of(event, operations), settings))
      titles.push_back(hook_title(event.name, event.part));
  }
  return titles;
}

// New groups go last, because Codex ties its trust in the person's hooks to their places.
Result<> HookGroups::install(SettingsEditor& editor, const std::string& program,
                             const OwnOperations& operations) const {
  const std::vector<InstalledHook> hooks = find(editor.settings());
  for (const InstalledHook& hook : hooks) TRY(update(*this, editor, hook, program, operations));
  for (const HookEvent& event : events) {
    if (std::ranges::any_of(hooks, [&](const InstalledHook& hook) { return hook.serves(event); })) continue;
    JsonValue::Members handler{
        {"type", "command"}, {"command", hook_command(program, client, event.part)}, {"timeout", timeout}};
    if (!handler_name.empty()) handler.emplace_back("name", handler_name);
    JsonValue::Members group;
    if (!event.matcher.empty()) group.emplace_back("matcher", matcher_of(event, operations));
    group.emplace_back("hooks", JsonValue::array(std::array{JsonValue::object(handler)}));
    TRY(editor.append({"hooks", std::string(event.name)}, JsonValue::object(group)));
    editor.report(fmt::format("add the {} hook", hook_title(event.name, event.part)));
  }
  return {};
}

Result<> HookGroups::remove(SettingsEditor& editor) const {
  const std::vector<InstalledHook> hooks = find(editor.settings());
  for (const InstalledHook& hook : hooks)
    editor.report(fmt::format("remove the {} hook", hook_title(hook.event, hook.part)));
  // They are erased from the back, so that the places of the others hold.
  for (size_t i = hooks.size(); i-- > 0;)
    TRY(editor.erase(has_group_to_itself(hooks[i], editor.settings()) ? hooks[i].group_path()
                                                                      : hooks[i].path()));
  return {};
}

}  // namespace bellek::clients
