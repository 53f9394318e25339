#include "clients/settings_editor.hpp"

#include <algorithm>

#include "clients/server.hpp"
#include "util/text.hpp"

namespace bellek::clients {

JsonPath server_path() {
  return {"mcpServers", std::string(k_server_name)};
}

SettingsEditor::SettingsEditor(SetupPlan& plan, const Dialect& dialect, fs::path file, JsonText settings)
    : m_plan(&plan),
      m_dialect(&dialect),
      m_target{std::move(file), settings.text()},
      m_settings(std::move(settings)),
      m_old_hooks(find_hooks(dialect, m_settings)) {}

Result<SettingsEditor> SettingsEditor::open(SetupPlan& plan, const Dialect& dialect, const fs::path& file) {
  SettingsEditor editor(plan, dialect, file, TRY(JsonText::read(file)));
  if (util::exists(file) && editor.m_settings.find({}) == nullptr) {
    editor.m_kept.push_back(editor.entry("blank", JsonPath()));
  }
  return editor;
}

// New groups go last: Codex ties its trust in the person's hooks to their places.
Result<> SettingsEditor::bind_hooks(const std::string& program) {
  for (const InstalledHook& hook : m_old_hooks) TRY(update_hook(hook, program));
  for (const HookEvent& event : m_dialect->events) {
    if (std::ranges::any_of(m_old_hooks, [&](const InstalledHook& hook) { return hook.serves(event); }))
      continue;
    TRY(append({"hooks", std::string(event.name)}, hook_group(*m_dialect, event, program)));
    m_changes.push_back(fmt::format("add the {} hook", hook_title(event.name, event.part)));
  }
  if (const std::string objection = syntax_objection(*m_dialect, m_settings); !objection.empty()) {
    m_plan->note(fmt::format("{}, so the hooks will not run until {} is plain JSON.", objection,
                             m_target.file.string()));
  }
  return {};
}

// Whatever else the person set on the entry, such as its timeout, stays.
Result<> SettingsEditor::update_hook(const InstalledHook& hook, const std::string& program) {
  const std::string title = hook_title(hook.event, hook.part);
  if (hook.program != program) {
    TRY(m_settings.set(handler_path(hook), "command", hook_command(*m_dialect, program, hook.part)));
    m_changes.push_back(fmt::format("point the {} hook at {}", title, program));
  }
  const auto event =
      std::ranges::find_if(m_dialect->events, [&](const HookEvent& known) { return hook.serves(known); });
  if (event != m_dialect->events.end() && is_outdated(hook, *event, m_settings)) {
    TRY(m_settings.set(group_path(hook), "matcher", event->matcher));
    m_changes.push_back(fmt::format("make the {} hook match {}", title, event->matcher));
  }
  return {};
}

Result<> SettingsEditor::unbind_hooks() {
  // From the back, so that the places of the others hold.
  for (size_t i = m_old_hooks.size(); i-- > 0;) {
    const InstalledHook& hook = m_old_hooks[i];
    TRY(erase(has_group_to_itself(hook, m_settings) ? group_path(hook) : handler_path(hook)));
    m_changes.insert(m_changes.begin(), fmt::format("remove the {} hook", hook_title(hook.event, hook.part)));
  }
  return {};
}

Result<> SettingsEditor::set_server(const std::optional<std::string>& program) {
  const JsonPath path = server_path();
  const util::JsonNode* old = m_settings.find(path);
  const auto old_program =
      old == nullptr ? std::nullopt : std::optional<std::string>(old->text_of("command"));
  std::string change = server_change(old_program, program);
  if (change.empty()) return {};
  m_changes.push_back(std::move(change));
  if (!program) return erase(path);
  if (old_program) return m_settings.set(path, "command", *program);
  keep_hollow_parts(path);
  return naming_the_file(
      m_settings.set({path[0]}, path[1], m_dialect->server_entry(*program, m_plan->options().operations)));
}

Result<> SettingsEditor::set_rules(const JsonPath& list, const std::vector<std::string>& wanted,
                                   const std::vector<std::string>& former, std::string_view verb) {
  for (const std::string& rule : wanted) {
    if (!find_rule(list, rule)) {
      TRY(append(list, rule));
      m_changes.push_back(fmt::format("{} {}", verb, rule));
    } else if (std::ranges::count(former, rule) == 0) {
      m_kept.push_back(entry("rule", rule));
    }
  }
  for (const std::string& rule : former) {
    const auto path = find_rule(list, rule);
    if (!path || std::ranges::count(wanted, rule) > 0 || m_plan->is_kept(entry("rule", rule))) continue;
    TRY(erase(*path));
    m_changes.push_back(fmt::format("no longer {} {}", verb, rule));
  }
  return {};
}

Result<> SettingsEditor::finish() {
  if (m_changes.empty()) return {};
  for (std::string& thing : m_kept) m_plan->keep(std::move(thing));

  if (m_settings.is_hollow({}) && m_plan->is_kept(entry("blank", JsonPath()))) {
    TRY(m_settings.erase({}));
  } else if (util::trim(m_settings.text()) == "{}" && !m_plan->is_kept(entry("empty", JsonPath())) &&
             m_plan->remove_emptied(m_target, m_changes)) {
    return {};
  }
  m_plan->write(m_target, m_settings.text(), std::move(m_changes));
  return {};
}

Result<> SettingsEditor::append(const JsonPath& list, const Json& value) {
  keep_hollow_parts(list);
  return naming_the_file(m_settings.append(list, value));
}

void SettingsEditor::keep_hollow_parts(JsonPath path) {
  for (;; path.pop_back()) {
    if (m_settings.is_hollow(path)) m_kept.push_back(entry("empty", path));
    if (path.empty()) break;
  }
}

Result<> SettingsEditor::naming_the_file(Result<> result) const {
  if (result) return {};
  return fail(Fault::invalid, "{}: {}", m_target.file.string(), result.error().message);
}

// Also erases the lists and objects that this leaves empty, unless the person had them.
Result<> SettingsEditor::erase(JsonPath path) {
  do {
    TRY(m_settings.erase(path));
    path.pop_back();
  } while (!path.empty() && m_settings.is_hollow(path) && !m_plan->is_kept(entry("empty", path)));
  return {};
}

std::optional<JsonPath> SettingsEditor::find_rule(JsonPath list, const std::string& rule) const {
  const auto rules = m_settings.items(list);
  const auto found = std::ranges::find(rules, rule, &util::JsonNode::text);
  if (found == rules.end() || m_settings.find(list)->kind != util::JsonNode::Kind::array) return std::nullopt;
  list.push_back(std::to_string(found - rules.begin()));
  return list;
}

std::string SettingsEditor::entry(std::string_view kind, const Json& which) const {
  return fmt::format("{} {} {}", kind, m_target.file.filename().string(), to_text(which));
}

}  // namespace bellek::clients
