#pragma once

#include <optional>
#include <string>

#include "util/process.hpp"

// The default program for query translation, which is Claude Code.
namespace bellek::clients {

struct Credential {
  std::string source;    // a variable's name, or the file, as a person is told
  std::string variable;  // in which the client takes it
  std::string secret;
};

// From the environment, or else from `claude-token` in `config_folder`. Fault::missing says where to put one.
Result<Credential> translator_credential(const fs::path& config_folder);
// Makes that file private if it is not. True if it had to.
Result<bool> protect_token_file(const fs::path& config_folder);

// With no tools, hooks, skills or servers, and leaving no transcript. The prompt comes on standard input.
util::Program default_translator(const Credential& credential, std::string_view instruction);

}  // namespace bellek::clients
