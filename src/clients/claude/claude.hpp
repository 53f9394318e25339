#pragma once

#include <array>

#include "clients/shared/claude_style_installer.hpp"
#include "clients/shared/json_lines.hpp"

// Claude Code.
namespace bellek::clients::claude {

inline constexpr std::string_view k_name = "claude";
inline constexpr std::string_view k_title = "Claude Code";
inline constexpr const char* k_project_folder = ".claude";
inline constexpr const char* k_start_variable = "CLAUDE_PROJECT_DIR";  // in a hook: where the client started

inline constexpr auto k_edit_tools = std::to_array<FileTools::Edit>({{"Edit", "file_path"},
                                                                     {"Write", "file_path"},
                                                                     {"MultiEdit", "file_path"},
                                                                     {"NotebookEdit", "notebook_path"}});
inline constexpr FileTools k_tools{.read = "Read", .edits = k_edit_tools, .shell = "Bash"};

// Whether a tool has its "prompt" sent later, as if the person had typed it.
bool is_scheduling_tool(Record::Value name);

inline constexpr size_t k_longest_slug = 200;
// How the name of the client's folder for a project at `path` begins. Each UTF-16 unit but an ASCII letter or
// digit becomes a hyphen. The client cuts a longer name at k_longest_slug, and appends a hash.
std::string slug_of(std::string_view path);

const ClaudeStyleProtocol& hooks();
const JsonLinesSource& transcripts();
const ClaudeStyleInstaller& installer();
const Client& client();

}  // namespace bellek::clients::claude
