#pragma once

#include "cli/command.hpp"

// What is said about the commands, all from their one table.
namespace bellek::cli {

inline constexpr const char* k_summary = "A project's memory for coding agents.";

// What follows the options in a command's help: its footer and examples. An empty name is the program's.
std::string closing_help(std::string_view name, std::string_view footer);

// What to do in place of a word that people take for a command; empty for any other.
std::string_view hint_for(std::string_view word);

// For bash, zsh or fish.
std::string completion_script(std::string_view shell, const std::vector<CommandGroup>& groups);
// In roff.
std::string manual_page(const std::vector<CommandGroup>& groups);

// The options that every command takes.
std::vector<Option> common_options();

}  // namespace bellek::cli
