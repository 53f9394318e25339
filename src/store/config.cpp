#include "store/config.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

class ConfigReader {
 public:
  ConfigReader(Config& config, std::string name, bool trusted)
      : m_config(config), m_name(std::move(name)), m_trusted(trusted) {}

  void read(const fs::path& path) {
    const auto text = util::read_text(path, size_t{1} << 20U);
    if (!text) {
      if (text.error().fault != Fault::missing) m_config.problems.push_back(text.error().message);
      return;
    }
    try {
      for (const auto& [key, value] : toml::parse(*text)) read_setting(key.str(), value);
    } catch (const toml::parse_error& error) {
      report(error.source(), error.description());
    }
  }

 private:
  void read_setting(std::string_view key, const toml::node& value) {
    const std::string name = util::ascii_lower(key);
    if (name == "model") {
      read_model(value);
    } else if (name == "sources") {
      read_sources(value);
    } else if (name == "approval") {
      read_approval(value);
    } else if (name == "nudge") {
      if (!value.is_boolean()) report(value.source(), "nudge must be true or false");
      m_config.nudge = value.value_or(m_config.nudge);
    } else {
      report(value.source(),
             fmt::format("unknown key '{}'; the keys are model, sources, approval and nudge", key));
    }
  }

  void read_model(const toml::node& value) {
    const std::string model = value.value_or(std::string());
    const bool is_folder = model.starts_with('/') || model.starts_with('~') || model.starts_with('.');
    if (model.empty()) {
      report(value.source(), R"(model must be a string, such as "granite")");
    } else if (is_folder && !m_trusted) {
      report(value.source(),
             "a model folder can be named only in " + util::abbreviate_home(user_config_path()));
    } else {
      m_config.model =
          is_folder ? (user_config_path().parent_path() / util::expand_home(model)).string() : model;
    }
  }

  void read_approval(const toml::node& value) {
    const std::string mode = util::ascii_lower(value.value_or(std::string()));
    if (!m_trusted) {
      report(value.source(), "approval can be set only in " + util::abbreviate_home(user_config_path()));
    } else if (mode != "auto" && mode != "manual") {
      report(value.source(), R"(approval must be "manual" or "auto")");
    } else {
      m_config.auto_approval = mode == "auto";
    }
  }

  void read_sources(const toml::node& value) {
    if (const auto* globs = value.as_array()) {
      for (const auto& glob : *globs) read_glob(glob);
    } else {
      read_glob(value);
    }
  }

  void read_glob(const toml::node& value) {
    const std::string glob = value.value_or(std::string());
    if (glob.empty()) {
      report(value.source(), R"(sources must be a list of globs, such as ["docs/**/*.md"])");
    } else if (glob.starts_with('/') || glob.starts_with('~') ||
               std::ranges::count(util::split(glob, '/'), "..") > 0) {
      report(value.source(), fmt::format("source '{}' reaches outside the project", glob));
    } else {
      m_config.sources.push_back(glob);
    }
  }

  void report(const toml::source_region& where, std::string_view message) {
    m_config.problems.push_back(fmt::format("{}:{}: {}", m_name, where.begin.line, message));
  }

  Config& m_config;
  std::string m_name;
  bool m_trusted;
};

void read_user_config(Config& config) {
  ConfigReader(config, util::abbreviate_home(user_config_path()), true).read(user_config_path());
}

}  // namespace

fs::path user_config_path() {
  return util::config_home() / "bellek/config.toml";
}

Config load_config(const Project& project) {
  Config config;
  const fs::path path = project.store() / "config.toml";
  if (util::exists(path) && util::is_within(util::resolved(path), project.root)) {
    ConfigReader(config, project.display(path), false).read(path);
  }
  read_user_config(config);
  return config;
}

Config load_user_config() {
  Config config;
  read_user_config(config);
  return config;
}

}  // namespace bellek::store
