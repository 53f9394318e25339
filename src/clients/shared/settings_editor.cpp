#include "clients/shared/settings_editor.hpp"

#include <algorithm>
#include <cassert>

#include "util/text.hpp"

namespace bellek::clients {

Result<SettingsEditor> SettingsEditor::open(SetupPlan& plan, const fs::path& file) {
  SettingsEditor editor(plan, file, TRY(JsonText::read(file)));
  if (util::exists(file) && editor.m_settings.find({}) == nullptr)
    editor.m_kept.push_back(editor.blank_entry());
  return editor;
}

Result<> SettingsEditor::append(const JsonPath& list, const JsonValue& value) {
  keep_empty_containers(list);
  return naming_the_file(m_settings.append(list, value));
}

Result<> SettingsEditor::set(JsonPath path, const JsonValue& value) {
  assert(!path.empty());
  keep_empty_containers(path);
  const std::string key = std::move(path.back());
  path.pop_back();
  return naming_the_file(m_settings.set(path, key, value));
}

Result<> SettingsEditor::erase(JsonPath path) {
  do {
    TRY(m_settings.erase(path));
    path.pop_back();
  } while (!path.empty() && m_settings.is_empty_container(path) && !m_plan->is_kept(empty_entry(path)));
  return {};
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

  if (m_settings.is_empty_container({}) && m_plan->is_kept(blank_entry())) {
    TRY(m_settings.erase({}));
  } else if (util::trim(m_settings.text()) == "{}" && !m_plan->is_kept(empty_entry({})) &&
             m_plan->remove_emptied(m_target, m_changes)) {
    return {};
  }
  m_plan->write(m_target, m_settings.text(), std::move(m_changes));
  return {};
}

void SettingsEditor::keep_empty_containers(JsonPath path) {
  for (;; path.pop_back()) {
    if (m_settings.is_empty_container(path)) m_kept.push_back(empty_entry(path));
    if (path.empty()) break;
  }
}

Result<> SettingsEditor::naming_the_file(Result<> result) const {
  if (result) return {};
  return fail(Fault::invalid, "{}: {}", m_target.file.string(), result.error().message);
}

std::optional<JsonPath> SettingsEditor::find_rule(JsonPath list, const std::string& rule) const {
  const auto rules = m_settings.items(list);
  const auto found = std::ranges::find(rules, rule, &util::JsonNode::text);
  if (found == rules.end() || m_settings.find(list)->kind != util::JsonNode::Kind::array) return std::nullopt;
  list.push_back(std::to_string(found - rules.begin()));
  return list;
}

std::string SettingsEditor::entry(std::string_view kind, const JsonValue& which) const {
  return fmt::format("{} {} {}", kind, m_target.file.filename().string(), which.text());
}

}  // namespace bellek::clients
