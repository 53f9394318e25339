#include "mcp/server.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "mcp/protocol.hpp"

namespace bellek::mcp {
namespace {

// Nothing at the end of input. Of a line past the limit only the start is kept, which cannot parse.
std::optional<std::string> read_line() {
  std::string line;
  int byte = 0;
  while ((byte = getchar_unlocked()) != EOF && byte != '\n') {
    if (line.size() < k_message_limit) line += static_cast<char>(byte);
  }
  return byte == EOF && line.empty() ? std::nullopt : std::optional(std::move(line));
}

std::vector<Tool> all_tools() {
  std::vector<Tool> tools;
  for (auto more : {memory_tools(), map_tools(), steering_tools(), conversation_tools()})
    std::ranges::move(more, std::back_inserter(tools));
  return tools;
}

}  // namespace

Result<> serve(const fs::path& folder, std::string_view version, bool has_tools) {
  if (chdir(folder.c_str()) != 0) return util::fail_with_errno("enter", folder);
  const auto tools = has_tools ? all_tools() : std::vector<Tool>();
  for (auto line = read_line(); line; line = read_line()) {
    if (!util::write_all(STDOUT_FILENO, "the client", answer(std::move(*line), tools, version)))
      break;  // it has gone
    // Detached indexers are this process's children until someone waits for them.
    while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
  }
  return {};
}

}  // namespace bellek::mcp
