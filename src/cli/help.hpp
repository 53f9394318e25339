#pragma once

#include "commands/operation.hpp"

// What is said about the commands, all from their one table.
namespace bellek::cli {

using commands::Operation;
using commands::Operations;
using commands::Parameter;

inline constexpr const char* k_summary = "A project's memory for coding agents.";

// What follows the options in the program's own help.
std::string_view first_steps();
// What follows the options in a command's help: its footer, and its examples with those of the commands
// under it.
std::string closing_help(const Operation& command, const Operations& operations);
// The parameters that the command line takes.
std::vector<Parameter> options_of(const Operation& command);

// What to do in place of a word that people take for a command; empty for any other.
std::string_view hint_for(std::string_view word);

// For bash, zsh or fish.
std::string completion_script(std::string_view shell, const Operations& operations);
// In roff.
std::string manual_page(const Operations& operations);

// The options that every command takes.
std::vector<Parameter> common_options();

}  // namespace bellek::cli
