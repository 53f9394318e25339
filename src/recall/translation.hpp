#pragma once

#include <optional>

#include "workspace/workspace.hpp"

// Query translation. Only the user's own config turns it on, because the redacted prompt leaves the machine.
namespace bellek::recall {

// Set for the translator, so that the hooks of a client which it starts do nothing.
inline constexpr const char* k_translating_variable = "BELLEK_TRANSLATING";

// The English query for a prompt, from the cache or by waiting for the translator. Empty if its reply was
// none.
Result<std::string> translate(const Workspace& workspace, std::string_view prompt);

// A hook waits for no translator. It leaves a request, which a later hook of the same turn collects.
class TurnTranslation {
 public:
  TurnTranslation(const Workspace& workspace, std::string_view session);

  // The query at once if it is in the cache; otherwise empty, and a detached process gets it.
  Result<std::string> request(std::string_view prompt) const;
  // The query if it is ready, for one caller only.
  std::string collect() const;
  // The turn is over.
  void cancel() const;

 private:
  const Workspace& m_workspace;
  fs::path m_ticket;
};

void translate_in_background(const Workspace& workspace, std::string_view key);
void forget_translations(const Workspace& workspace);

// Makes the token's file private. Says why translation cannot work or has stopped working, if it is on.
std::optional<std::string> translation_problem(const Workspace& workspace);

}  // namespace bellek::recall
