#include "clients/server.hpp"

#include "clients/settings_editor.hpp"
#include "clients/toml_text.hpp"

namespace bellek::clients {
namespace {

TomlPath toml_server_path() {
  return {"mcp_servers", std::string(k_server_name)};
}

bool is_toml(const fs::path& file) {
  return file.extension() == ".toml";
}

std::optional<Server> server_in(const TomlText& config) {
  const auto entry = config.find(toml_server_path());
  if (!entry) return std::nullopt;
  Server server{entry["command"].value_or(std::string())};
  if (const toml::array* arguments = entry["args"].as_array()) {
    for (const toml::node& word : *arguments) server.arguments.push_back(word.value_or(std::string()));
  }
  return server;
}

std::optional<Server> server_in(const JsonText& settings) {
  const util::JsonNode* entry = settings.find(server_path());
  if (entry == nullptr) return std::nullopt;
  Server server{std::string(entry->text_of("command"))};
  if (const util::JsonNode* arguments = entry->member("args")) {
    for (const util::JsonNode& word : arguments->items) server.arguments.push_back(word.text);
  }
  return server;
}

Result<> plan_toml_server(SetupPlan& plan, const Dialect& dialect, const fs::path& file,
                          const std::optional<std::string>& program) {
  TomlText config = TRY(TomlText::read(file));
  const SetupPlan::Target target{file, config.text()};
  const std::optional<Server> old = server_in(config);
  std::string change = server_change(old ? std::optional(old->program) : std::nullopt, program);
  if (change.empty()) return {};

  const std::string was_empty = "empty " + file.filename().string();
  if (util::exists(file) && config.text().empty()) plan.keep(was_empty);
  if (!program) {
    TRY(config.erase_table(toml_server_path()));
  } else if (old) {
    TRY(config.replace(toml_server_path(), "command", *program));
  } else {
    TRY(config.append_table(toml_server_path(), dialect.server_entry(*program, plan.options().operations)));
  }
  if (config.text().empty() && !plan.is_kept(was_empty) && plan.remove_emptied(target, {change})) return {};
  plan.write(target, config.text(), {std::move(change)});
  return {};
}

}  // namespace

Result<std::optional<Server>> find_server(const fs::path& file) {
  return is_toml(file) ? server_in(TRY(TomlText::read(file))) : server_in(TRY(JsonText::read(file)));
}

Result<> plan_server(SetupPlan& plan, const Dialect& dialect, const fs::path& file,
                     const std::optional<std::string>& program) {
  if (is_toml(file)) return plan_toml_server(plan, dialect, file, program);
  SettingsEditor editor = TRY(SettingsEditor::open(plan, dialect, file));
  TRY(editor.set_server(program));
  return editor.finish();
}

std::string server_change(const std::optional<std::string>& from, const std::optional<std::string>& to) {
  if (from == to) return {};
  if (!to) return "remove the MCP server";
  return from ? "point the MCP server at " + *to : "add the MCP server";
}

}  // namespace bellek::clients
