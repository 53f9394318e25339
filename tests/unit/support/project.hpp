#pragma once

#include "store/project.hpp"
#include "support/scratch.hpp"
#include "workspace/workspace.hpp"

namespace bellek::test {

// A project with an empty store, in a home of its own. It uses no model and starts no detached process.
class ScratchProject {
 public:
  ScratchProject() {
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"}) unsetenv(variable);
    setenv("HOME", (m_scratch / "home").c_str(), 1);
    setenv("BELLEK_NO_INDEX", "1", 1);
    m_scratch.write("home/.config/bellek/config.toml", "model = \"none\"\n");
    fs::create_directories(root());
    must(store::create_store(store::project_to_create(root())));
  }

  fs::path root() const { return m_scratch / "project"; }
  Workspace workspace() const { return Workspace(*store::find_project(root())); }
  void write(const fs::path& name, std::string_view bytes) const { m_scratch.write("project" / name, bytes); }
  std::string read(const fs::path& name) const { return m_scratch.read("project" / name); }

 private:
  Scratch m_scratch;
};

}  // namespace bellek::test
