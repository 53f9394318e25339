#pragma once

#include "git/repository.hpp"

// Parsers for what git prints, given the options that Repository passes. They accept any bytes.
namespace bellek::git {

// Splits the output, and drops the empty parts.
std::vector<std::string_view> fields(std::string_view output, char separator = '\0');

void parse_log(std::string_view output, std::vector<Commit>& commits);
std::vector<ListedFile> parse_files(std::string_view output);
std::vector<std::string> parse_status(std::string_view output);
std::vector<FileChange> parse_patch(std::string_view patch);

}  // namespace bellek::git
