#include "mcp/protocol.hpp"

#include <algorithm>
#include <array>

#include "app/frame.hpp"
#include "util/surrogates.hpp"
#include "util/text.hpp"

namespace bellek::mcp {
namespace {

using app::Json;

constexpr int k_depth_limit = 64;
// Newest first.
constexpr std::array k_protocols = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
// Codex shows only 250 characters of it.
constexpr const char* k_instructions =
    "This project's memory. Search its notes with retrieve before you assert how something works. "
    "Record what you learn with learnings, journal_add and propose; only a person approves. "
    "Pass cwd once you work in another folder.";

enum Code : std::int16_t {
  parse_error = -32700,
  invalid_request = -32600,
  no_such_method = -32601,
  invalid_params = -32602
};

Json error(const Json& id, Code code, const std::string& message) {
  return {
      {"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", static_cast<int>(code)}, {"message", message}}}};
}

Result<app::Output> run_tool(const Tool& tool, const Json& arguments) {
  try {
    return tool.run(TRY(tool.check(arguments)));
  } catch (const std::exception& failure) {
    return fail(Fault::system, "{}", failure.what());
  }
}

class Server {
 public:
  Server(std::string_view version, std::span<const Tool> tools) : m_version(version), m_tools(tools) {}

  // Null where no answer is due.
  Json answer_line(std::string line) const {
    util::replace_lone_surrogates(line);
    bool too_deep = false;
    const auto watch_depth = [&](int depth, Json::parse_event_t, Json&) {
      return !(too_deep = too_deep || depth > k_depth_limit);
    };
    const Json message = Json::parse(line, watch_depth, false);
    if (message.is_discarded() || too_deep)
      return error(nullptr, parse_error, "not JSON, or past the limit of 8 MB");
    if (!message.is_array() || message.empty()) return answer(message);
    Json answers;  // the 2025-03-26 protocol allows batches
    for (const Json& one : message) {
      if (Json reply = answer(one); !reply.is_null()) answers.push_back(std::move(reply));
    }
    return answers;
  }

 private:
  Json answer(const Json& message) const {
    if (!message.is_object()) return error(nullptr, invalid_request, "a message is an object");
    if (!message.contains("id") || message.contains("result") || message.contains("error")) return nullptr;
    const Json& id = message["id"];
    if (!id.is_string() && !id.is_number_integer())
      return error(nullptr, invalid_request, "a request's id is a string or an integer");
    const Json method = message.value("method", Json());
    const Json params =
        message.contains("params") && message["params"].is_object() ? message["params"] : Json::object();
    const auto result = [&](const Json& value) {
      return Json{{"jsonrpc", "2.0"}, {"id", id}, {"result", value}};
    };
    if (!method.is_string()) return error(id, invalid_request, "a request needs a method");
    if (method == "initialize") return result(initialize(params));
    if (method == "ping") return result(Json::object());
    if (method == "tools/list") return result(list_tools());
    // Clients that ask for server/discover fall back to initialize on this.
    if (method != "tools/call") return error(id, no_such_method, "no such method");
    const auto tool = std::ranges::find_if(
        m_tools, [&](const Tool& one) { return params.value("name", Json()) == one.name; });
    if (tool == m_tools.end())
      return error(id, invalid_params,
                   "no such tool; approving, rejecting and expiring are a person's to do");
    const auto out = run_tool(*tool, params.value("arguments", Json()));
    const std::string text = app::without_client_tags(out ? out->text + out->aside : out.error().message);
    return result({{"content", Json::array({{{"type", "text"}, {"text", text}}})}, {"isError", !out}});
  }

  Json initialize(const Json& params) const {
    const auto* asked = std::ranges::find_if(
        k_protocols, [&](const char* known) { return params.value("protocolVersion", Json()) == known; });
    return {{"protocolVersion", asked != k_protocols.end() ? *asked : k_protocols.front()},
            {"capabilities", {{"tools", Json::object()}}},
            {"serverInfo", {{"name", "bellek"}, {"version", m_version}}},
            {"instructions", m_tools.empty() ? "" : k_instructions}};
  }

  Json list_tools() const {
    Json listed{{"tools", Json::array()}};
    for (const Tool& tool : m_tools) listed["tools"].push_back(tool.listing());
    return listed;
  }

  std::string_view m_version;
  std::span<const Tool> m_tools;
};

}  // namespace

std::string answer(std::string line, std::span<const Tool> tools, std::string_view version) {
  const Json reply = util::trim(line).empty() ? Json() : Server(version, tools).answer_line(std::move(line));
  return reply.is_null() ? "" : app::compact(reply) + '\n';
}

}  // namespace bellek::mcp
