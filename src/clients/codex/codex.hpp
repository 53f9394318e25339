#pragma once

#include "clients/shared/claude_style_installer.hpp"
#include "clients/shared/json_lines.hpp"

// Codex CLI.
namespace bellek::clients::codex {

inline constexpr std::string_view k_name = "codex";
inline constexpr std::string_view k_title = "Codex";
// This tool takes a patch of several files, and is a shell command too.
inline constexpr std::string_view k_patch_tool = "apply_patch";

// Whether a transcript ends in the middle of a turn.
bool is_turn_under_way(const fs::path& transcript);

const ClaudeStyleProtocol& hooks();
const JsonLinesSource& transcripts();
const ClaudeStyleInstaller& installer();
const Client& client();

}  // namespace bellek::clients::codex
