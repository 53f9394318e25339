#pragma once

#include <span>

#include "mcp/tool.hpp"

namespace bellek::mcp {

inline constexpr size_t k_message_limit = size_t{8} << 20U;

// One client's connection. Every caller of a tool is an agent.
class Server {
 public:
  // Sends the client a request for a method, and returns its result; null if there is none.
  using Ask = std::function<Json(std::string_view method)>;

  Server(std::string_view version, std::span<const Tool> tools, Ask ask = {});

  // The line that answers one of the client's, which may be any bytes. Empty where no answer is due.
  std::string answer(std::string line);

 private:
  Json answer_line(std::string line);
  Json answer_message(const Json& message);
  Json initialize(const Json& params);
  Json list_tools() const;
  Result<Output> run_tool(const Tool& tool, const Json& params);
  void settle_start(const Json& params);
  commands::Call caller_of(const Json& params) const;
  fs::path first_root() const;

  std::string_view m_version;
  std::span<const Tool> m_tools;
  Ask m_ask;
  std::vector<const clients::Client*> m_clients;  // the one that connected, or all if it is not known
  fs::path m_start;                               // empty until a call settles it
  bool m_has_roots = false;
};

// Nothing if it is not JSON, or is nested too deeply.
std::optional<Json> parse_message(std::string line);

}  // namespace bellek::mcp
