#pragma once

#include "git/repository.hpp"

// What git prints, given the options that Repository passes. Any bytes give some answer.
namespace bellek::git {

// The parts that are not empty.
std::vector<std::string_view> fields(std::string_view output, char separator = '\0');

void parse_log(std::string_view output, std::vector<Commit>& commits);
std::vector<ListedFile> parse_files(std::string_view output);
std::vector<std::string> parse_status(std::string_view output);
std::vector<FileChange> parse_patch(std::string_view patch);

}  // namespace bellek::git
