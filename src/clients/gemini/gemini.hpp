#pragma once

#include <array>

#include "clients/shared/claude_style_installer.hpp"
#include "clients/shared/json_lines.hpp"

// Gemini CLI.
namespace bellek::clients::gemini {

inline constexpr std::string_view k_name = "gemini";
inline constexpr std::string_view k_title = "Gemini CLI";

inline constexpr auto k_edit_tools =
    std::to_array<FileTools::Edit>({{"replace", "file_path"}, {"write_file", "file_path"}});
inline constexpr FileTools k_tools{.read = "read_file",
                                   .edits = k_edit_tools,
                                   .shell = "run_shell_command",
                                   .shell_folder_field = "dir_path"};

const ClaudeStyleProtocol& hooks();
const JsonLinesSource& transcripts();
const ClaudeStyleInstaller& installer();
const Client& client();

}  // namespace bellek::clients::gemini
