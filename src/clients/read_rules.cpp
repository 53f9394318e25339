#include "clients/read_rules.hpp"

#include <algorithm>

#include "clients/dialect.hpp"
#include "clients/toml_text.hpp"
#include "util/environment.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Folders = std::span<const fs::path>;
using List = ReadRules::List;

#ifdef __APPLE__
constexpr const char* k_claude_managed = "/Library/Application Support/ClaudeCode";
constexpr const char* k_gemini_managed = "/Library/Application Support/GeminiCli";
#else
constexpr const char* k_claude_managed = "/etc/claude-code";
constexpr const char* k_gemini_managed = "/etc/gemini-cli";
#endif
constexpr const char* k_codex_managed = "/etc/codex";

// As util::PathRules takes a path: with no slash before it.
std::string folded(std::string_view path) {
  return util::ascii_lower(path.substr(std::min(path.find_first_not_of('/'), path.size())));
}

// Every hook reads the settings, so a file that cannot hold a rule is not parsed.
bool mentions(const fs::path& file, std::string_view word) {
  return util::contains(util::read_file(file).value_or(""), word);
}

std::vector<std::string> strings_at(const fs::path& file, const JsonPath& path) {
  std::vector<std::string> strings;
  const auto setting = mentions(file, '"' + path.back() + '"') ? find_setting({file}, path) : std::nullopt;
  if (!setting) return strings;
  for (const util::JsonNode& item : setting->value.items) strings.push_back(item.text);
  return strings;
}

// `//x` is absolute, `~/x` is in the home folder, and `/x` starts where the settings belong. Any other
// pattern is as in .gitignore once its `./` and `/**` are gone, so `./secrets/**` matches at any depth.
void add_claude_pattern(std::string_view pattern, Folders own_folders, Folders folders, List& list) {
  const bool denies = !pattern.starts_with('!');
  pattern.remove_prefix(denies ? 0 : 1);
  if (pattern.starts_with("//") || pattern.starts_with("~/")) {
    list.add_absolute(util::expand_home(pattern.substr(pattern.starts_with("//") ? 1 : 0)), denies);
    return;
  }
  if (pattern.starts_with("./")) pattern.remove_prefix(2);
  if (pattern.size() > 3 && pattern.ends_with("/**")) pattern.remove_suffix(3);
  for (const fs::path& folder : pattern.starts_with('/') ? own_folders : folders) {
    if (pattern.starts_with("../")) {
      list.add_absolute(folder / pattern, denies);
    } else {
      list.add(folder, pattern, denies);
    }
  }
}

void read_claude_file(const fs::path& file, Folders own_folders, Folders folders, ReadRules& rules) {
  if (!mentions(file, "\"Read(") && !mentions(file, "\"Read\"")) return;
  for (const char* key : {"deny", "ask"}) {
    List list(false);
    for (const std::string& rule : strings_at(file, {"permissions", key})) {
      if (rule == "Read" || rule == "Read(*)") {
        list.add("/", "*", true);
      } else if (rule.starts_with("Read(") && rule.ends_with(')')) {
        const std::string pattern = rule.substr(5, rule.size() - 6);
        add_claude_pattern(util::trim(pattern), own_folders, folders, list);
      }
    }
    rules.add(std::move(list));
  }
}

bool is_codex_denial(const toml::node& access) {
  return access.value_or(std::string()) == "deny" || access.value_or(std::string()) == "none";
}

// An entry names a path, or else a table of paths below a folder or below each root of the workspace.
void add_codex_entries(const toml::table& entries, Folders folders, List& list) {
  for (const auto& [key, access] : entries) {
    const bool is_workspace = key == ":workspace_roots" || key == ":project_roots";
    const std::vector named{util::expand_home(key.str())};
    if (!is_workspace && !named.front().is_absolute()) continue;
    for (const fs::path& base : is_workspace ? folders : Folders(named)) {
      if (!access.is_table()) {
        list.add_absolute(base, is_codex_denial(access));
        continue;
      }
      for (const auto& [inner, inner_access] : *access.as_table())
        list.add_absolute(base / inner.str(), is_codex_denial(inner_access));
    }
  }
}

// `configs` has the one that prevails last. A profile's entries prevail over those of the one it extends.
void add_codex_profile(std::span<const TomlText> configs, const std::string& name, Folders folders,
                       List& list, int depth = 0) {
  constexpr int depth_limit = 8;
  for (const TomlText& config : configs) {
    const auto profile = config.find({"permissions", name});
    if (const auto parent = profile["extends"].value<std::string>(); parent && depth < depth_limit)
      add_codex_profile(configs, *parent, folders, list, depth + 1);
    if (const auto* entries = profile["filesystem"].as_table()) add_codex_entries(*entries, folders, list);
  }
}

void read_codex_requirements(ReadRules& rules) {
  const auto requirements = TomlText::read(fs::path(k_codex_managed) / "requirements.toml");
  const auto* paths =
      requirements ? requirements->find({"permissions", "filesystem", "deny_read"}).as_array() : nullptr;
  if (paths == nullptr) return;
  List list(false);
  for (const toml::node& path : *paths)
    list.add_absolute(k_codex_managed / util::expand_home(path.value_or(std::string())), true);
  rules.add(std::move(list));
}

bool names_read_tool(const toml::node& name) {
  const auto* names = name.as_array();
  return names != nullptr ? std::ranges::any_of(*names, names_read_tool)
                          : name.value_or(std::string()) == k_gemini.read_tool;
}

void read_gemini_policy(const fs::path& file, ReadRules& rules) {
  if (file.extension() != ".toml" || !mentions(file, k_gemini.read_tool)) return;
  const auto policy = TomlText::read(file);
  const auto* listed = policy ? policy->find({"rule"}).as_array() : nullptr;
  if (listed == nullptr) return;
  for (const toml::node& node : *listed) {
    const toml::node_view rule(node);
    const auto pattern = rule["argsPattern"].value<std::string>();
    if (pattern && rule["toolName"] && names_read_tool(*rule["toolName"].node()) &&
        rule["decision"].value_or(std::string()) != "allow")
      rules.add_arguments_pattern(*pattern);
  }
}

}  // namespace

void List::add(const fs::path& base, std::string_view pattern, bool denies) {
  m_patterns.add(folded(base.native()), util::ascii_lower(pattern), denies);
}

void List::add_absolute(const fs::path& glob, bool denies) {
  const std::string written = '/' + util::join_path("", glob.native());
  const size_t wildcard = written.find_first_of("*?[");
  const size_t plain_end = wildcard == std::string::npos ? written.size() : written.rfind('/', wildcard);
  add("/", written, denies);
  if (plain_end > 0)
    add("/", util::resolved(written.substr(0, plain_end)).string() + written.substr(plain_end), denies);
}

void List::add_ignore_file(const fs::path& base, const fs::path& file) {
  m_patterns.add_ignore_file(folded(base.native()), util::ascii_lower(util::read_text(file).value_or("")));
}

bool List::denies(std::string_view path) const {
  if (!m_patterns.may_match(path)) return false;
  bool is_denied = false;
  for (size_t end = 0; end != std::string_view::npos && (m_deepest_decides || !is_denied);) {
    end = path.find('/', end + 1);
    is_denied = m_patterns.verdict(path.substr(0, end), end != std::string_view::npos).value_or(is_denied);
  }
  return is_denied;
}

ReadRules::ReadRules(std::span<const Client* const> clients, Folders folders)
    : m_folders(folders.begin(), folders.end()) {
  for (const Client* client : clients) client->dialect().read_denials(folders, *this);
}

void ReadRules::add_arguments_pattern(std::string_view source) {
  try {
    m_argument_patterns.emplace_back(source);
  } catch (const std::logic_error&) {
    return;  // the client rejects such a rule too
  }
}

// A call may name the file by its whole path, or from the project's folder.
bool ReadRules::denies_arguments(std::string_view path) const {
  const auto matches = [&](std::string_view name) {
    const std::string arguments = to_text({{"file_path", name}});
    return std::ranges::any_of(m_argument_patterns, [&](const util::Pattern& pattern) {
      return pattern.find(arguments).has_value();
    });
  };
  return matches(path) || std::ranges::any_of(m_folders, [&](const fs::path& folder) {
           return path.size() > folder.native().size() && util::is_under(path, folder.native()) &&
                  matches(path.substr(folder.native().size() + 1));
         });
}

bool ReadRules::denies(std::string_view path) const {
  if (!m_argument_patterns.empty() && denies_arguments(path)) return true;
  if (m_lists.empty()) return false;
  const std::string name = folded(path);
  return std::ranges::any_of(m_lists, [&](const List& list) { return list.denies(name); });
}

void read_claude_denials(Folders folders, ReadRules& rules) {
  const std::vector user{util::resolved(k_claude.user_folder())};
  read_claude_file(user.front() / k_claude.settings_file, user, folders, rules);
  std::vector<fs::path> files = util::list_folder(fs::path(k_claude_managed) / "managed-settings.d");
  files.insert(files.end(),
               {fs::path(k_claude_managed) / "managed-settings.json", user.front() / "remote-settings.json"});
  for (const fs::path& folder : folders) {
    for (const auto name : {k_claude.settings_file, k_claude.local_settings_file})
      files.push_back(folder / k_claude.project_folder / name);
  }
  for (const fs::path& file : files) read_claude_file(file, folders, folders, rules);
}

void read_codex_denials(Folders folders, ReadRules& rules) {
  read_codex_requirements(rules);
  std::vector<fs::path> homes{k_codex_managed, k_codex.user_folder()};
  for (const fs::path& folder : folders) homes.push_back(folder / k_codex.project_folder);
  std::vector<TomlText> configs;
  for (const fs::path& home : homes) {
    if (!mentions(home / "config.toml", "permissions")) continue;
    if (auto config = TomlText::read(home / "config.toml")) configs.push_back(std::move(*config));
  }
  // Every profile that a file chooses counts, since Codex may not trust the project that chooses the last.
  for (const TomlText& config : configs) {
    const auto name = config.find({"default_permissions"}).value<std::string>();
    if (!name) continue;
    List list(true);
    for (const fs::path& folder : folders) list.add_absolute(folder, false);
    add_codex_profile(configs, *name, folders, list);
    rules.add(std::move(list));
  }
}

void read_gemini_denials(Folders folders, ReadRules& rules) {
  for (const fs::path& home : {fs::path(k_gemini_managed), k_gemini.user_folder()}) {
    for (const fs::path& file : util::list_folder(home / "policies")) read_gemini_policy(file, rules);
  }
  std::vector<fs::path> files = settings_files(k_gemini, folders.front());
  files.insert(files.begin(), util::environment("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
                                  .value_or(k_gemini_managed / fs::path(k_gemini.settings_file)));
  std::erase_if(files, [](const fs::path& file) { return !mentions(file, "fileFiltering"); });
  std::vector<std::string> names;
  const auto respects = find_setting(files, {"context", "fileFiltering", "respectGeminiIgnore"});
  if (!respects || respects->value.text != "false") names.emplace_back(".geminiignore");
  for (const fs::path& file : files)
    std::ranges::move(strings_at(file, {"context", "fileFiltering", "customIgnoreFilePaths"}),
                      std::back_inserter(names));
  for (const fs::path& source : folders) {
    List list(false);
    for (const fs::path& base : folders) {
      for (const std::string& name : names) list.add_ignore_file(base, source / name);
    }
    rules.add(std::move(list));
  }
}

std::vector<fs::path> added_folders(const Client& client) {
  const Dialect& dialect = client.dialect();
  if (dialect.added_folders_setting.empty()) return {};
  const auto keys = util::split(dialect.added_folders_setting, '.');
  std::vector<fs::path> folders;
  for (const std::string& name :
       strings_at(dialect.user_folder() / dialect.settings_file, {keys.begin(), keys.end()})) {
    if (const fs::path folder = util::expand_home(name); folder.is_absolute()) folders.push_back(folder);
  }
  return folders;
}

}  // namespace bellek::clients
