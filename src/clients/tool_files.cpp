#include "clients/tool_files.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "clients/shell.hpp"
#include "clients/shell_steps.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Files = std::vector<fs::path>;

constexpr auto k_patch_headings = std::to_array<std::string_view>(
    {"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "});

Files located(const std::vector<std::string>& names, const fs::path& folder) {
  Files files;
  std::set<fs::path> seen;
  for (const std::string& name : names) {
    const fs::path file = (folder / name).lexically_normal();
    if (file.is_absolute() && file.has_filename() && seen.insert(file).second) files.push_back(file);
  }
  return files;
}

// A file's own lines begin with a space, + or -, so none is taken for a heading.
Files patched_files(std::string_view patch, const fs::path& folder) {
  std::vector<std::string> names;
  for (const std::string_view line : util::lines(patch)) {
    for (const std::string_view heading : k_patch_headings) {
      if (line.starts_with(heading)) names.emplace_back(util::trim(line.substr(heading.size())));
    }
  }
  return located(names, folder);
}

Files files_patched_by(std::string_view script, std::string_view patch_program, const fs::path& folder) {
  if (!util::contains(script, patch_program)) return {};
  for (const ShellStep& step : follow_script(script, folder)) {
    if (step.program == patch_program) return patched_files(script, step.folder);
  }
  return {};
}

}  // namespace

Result<Files> files_read(const Dialect& dialect, const Record& call, const fs::path& cwd) {
  const std::string tool = TRY(call.text({"tool_name"}));
  if (tool == dialect.shell_tool) {
    const std::string command = TRY(call.text({"tool_input", "command"}));
    if (dialect.shell_folder_field.empty()) return files_read_by(command, cwd);
    return files_read_by(command, cwd / TRY(call.text({"tool_input", dialect.shell_folder_field})));
  }
  if (tool.empty() || tool != dialect.read_tool) return Files();
  return located({TRY(call.text({"tool_input", "file_path"}))}, cwd);
}

Result<Files> files_to_edit(const Dialect& dialect, const Record& call, const fs::path& cwd) {
  const std::string tool = TRY(call.text({"tool_name"}));
  if (!dialect.patch_tool.empty() && (tool == dialect.patch_tool || tool == dialect.shell_tool)) {
    const std::string command = TRY(call.text({"tool_input", "command"}));
    return tool == dialect.patch_tool ? patched_files(command, cwd)
                                      : files_patched_by(command, dialect.patch_tool, cwd);
  }
  const auto edit = std::ranges::find(dialect.edit_tools, tool, &EditTool::name);
  if (edit == dialect.edit_tools.end()) return Files();
  return located({TRY(call.text({"tool_input", edit->path_field}))}, cwd);
}

Result<Files> files_edited(const Dialect& dialect, const Record& call, const fs::path& cwd) {
  Files files = TRY(files_to_edit(dialect, call, cwd));
  if (files.empty() || dialect.has_edited == nullptr) return files;
  return dialect.has_edited(call.root()["tool_response"]) ? files : Files();
}

}  // namespace bellek::clients
