#include "clients/translator.hpp"

#include <sys/stat.h>

#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

constexpr const char* k_token_variable = "CLAUDE_CODE_OAUTH_TOKEN";
constexpr const char* k_key_variable = "ANTHROPIC_API_KEY";
constexpr const char* k_token_file = "claude-token";
constexpr size_t k_token_bytes = 4096;

}  // namespace

Result<Credential> translator_credential(const fs::path& config_folder) {
  for (const char* name : {k_token_variable, k_key_variable}) {
    if (auto secret = util::environment(name)) return Credential{name, name, std::move(*secret)};
  }
  const fs::path file = config_folder / k_token_file;
  const auto text = util::read_text(file, k_token_bytes);
  if (!text && text.error().fault != Fault::missing) return tl::unexpected(text.error());
  const std::string secret(util::trim(text.value_or("")));
  if (secret.empty()) {
    return fail(Fault::missing,
                "there is no credential: set {} or {}, or save what `claude setup-token` prints as {}",
                k_token_variable, k_key_variable, util::abbreviate_home(file));
  }
  return Credential{util::abbreviate_home(file),
                    secret.starts_with("sk-ant-api") ? k_key_variable : k_token_variable, secret};
}

Result<bool> protect_token_file(const fs::path& config_folder) {
  const fs::path file = config_folder / k_token_file;
  struct stat info{};
  if (stat(file.c_str(), &info) != 0 || !S_ISREG(info.st_mode) || (info.st_mode & 0177U) == 0) return false;
  if (chmod(file.c_str(), 0600) != 0) return util::fail_with_errno("make private", file);
  return true;
}

util::Program default_translator(const Credential& credential, std::string_view instruction) {
  util::Program filter{{"claude", "-p", "--model", "haiku", "--tools", "", "--strict-mcp-config",
                        "--disable-slash-commands", "--no-session-persistence", "--settings",
                        R"({"disableAllHooks":true})", "--system-prompt", std::string(instruction)}};
  // It must not take itself for part of the conversation whose hook started it, nor use another credential
  // than the one that the person is told of.
  for (const char* name : {"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT",
                           "CLAUDE_PROJECT_DIR", "CLAUDE_CODE_SSE_PORT", k_token_variable, k_key_variable}) {
    filter.variables[name] = std::nullopt;
  }
  filter.variables[credential.variable] = credential.secret;
  filter.variables.emplace("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1");
  return filter;
}

}  // namespace bellek::clients
