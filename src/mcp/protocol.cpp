#include "mcp/protocol.hpp"

#include <algorithm>
#include <array>

#include "git/checkout.hpp"
#include "util/json_tree.hpp"
#include "util/text.hpp"
#include "workspace/frame.hpp"
#include "workspace/marks.hpp"

namespace bellek::mcp {
namespace {

constexpr int k_depth_limit = 64;
// Newest first.
constexpr std::array k_protocols = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
// One client shows only 250 characters of it.
constexpr const char* k_instructions =
    "This project's memory. Search its notes with retrieve before you assert how something works. "
    "Record what you learn with learnings, journal_add and propose; only a person approves. "
    "Pass cwd once you work in another worktree.";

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

// The string at a JSON pointer; empty if there is none.
std::string text_at(const Json& value, const Json::json_pointer& pointer) {
  return value.contains(pointer) && value[pointer].is_string() ? value[pointer].get<std::string>() : "";
}

}  // namespace

std::optional<Json> parse_message(std::string line) {
  util::replace_lone_surrogates(line);
  bool too_deep = false;
  const auto watch_depth = [&](int depth, Json::parse_event_t, Json&) {
    return !(too_deep = too_deep || depth > k_depth_limit);
  };
  Json message = Json::parse(line, watch_depth, false);
  if (message.is_discarded() || too_deep) return std::nullopt;
  return std::make_optional(std::move(message));
}

Server::Server(std::string_view version, std::span<const Tool> tools, Ask ask)
    : m_version(version),
      m_tools(tools),
      m_ask(std::move(ask)),
      m_clients(clients::all_clients().begin(), clients::all_clients().end()) {}

std::string Server::answer(std::string line) {
  const Json reply = util::trim(line).empty() ? Json() : answer_line(std::move(line));
  return reply.is_null() ? "" : commands::compact(reply) + '\n';
}

// Null where no answer is due.
Json Server::answer_line(std::string line) {
  const std::optional<Json> message = parse_message(std::move(line));
  if (!message) return error(nullptr, parse_error, "not JSON, or past the limit of 8 MB");
  if (!message->is_array() || message->empty()) return answer_message(*message);
  Json answers;  // the 2025-03-26 protocol allows batches
  for (const Json& one : *message) {
    if (Json reply = answer_message(one); !reply.is_null()) answers.push_back(std::move(reply));
  }
  return answers;
}

Json Server::answer_message(const Json& message) {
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
  const auto tool = std::ranges::find(m_tools, text_at(params, Json::json_pointer("/name")), &Tool::name);
  if (tool == m_tools.end())
    return error(id, invalid_params, "no such tool; approving, rejecting and expiring are a person's to do");
  const auto out = run_tool(*tool, params);
  const std::string text = without_client_tags(out ? out->text + out->aside : out.error().message);
  return result({{"content", Json::array({{{"type", "text"}, {"text", text}}})}, {"isError", !out}});
}

Json Server::initialize(const Json& params) {
  const std::string name = text_at(params, Json::json_pointer("/clientInfo/name"));
  for (const clients::Client* client : clients::all_clients()) {
    if (name.starts_with(client->name())) m_clients = {client};
  }
  m_has_roots = m_ask && params.contains(Json::json_pointer("/capabilities/roots"));
  const auto* asked = std::ranges::find_if(
      k_protocols, [&](const char* known) { return params.value("protocolVersion", Json()) == known; });
  return {{"protocolVersion", asked != k_protocols.end() ? *asked : k_protocols.front()},
          {"capabilities", {{"tools", Json::object()}}},
          {"serverInfo", {{"name", "bellek"}, {"version", m_version}}},
          {"instructions", m_tools.empty() ? "" : k_instructions}};
}

Json Server::list_tools() const {
  Json listed{{"tools", Json::array()}};
  for (const Tool& tool : m_tools) listed["tools"].push_back(tool.listing());
  return listed;
}

Result<Output> Server::run_tool(const Tool& tool, const Json& params) {
  try {
    if (m_start.empty()) settle_start(params);
    return tool.run(params.value("arguments", Json()), caller_of(params));
  } catch (const std::exception& failure) {
    return fail(Fault::system, "{}", failure.what());
  }
}

// A conversation starts where its client starts the server. An application that bellek does not know may
// have no such folder. If it starts the server outside any repository or project, the first project that a
// call names becomes its own.
void Server::settle_start(const Json& params) {
  const fs::path here = util::resolved(".");
  const std::string named = text_at(params, Json::json_pointer("/arguments/cwd"));
  if (m_clients.size() == 1 || git::find_checkout(here) || store::find_project(here)) {
    m_start = here;
  } else if (const auto project = store::find_project(here / named)) {
    m_start = project->root;
  }
}

// The server stays where it started when its agent enters a worktree. A hook's mark tells where this very
// call was made, even by a subagent with a worktree of its own. Failing that, the client's first root follows
// the main agent. A client may send no notice when that root changes, so it is asked at each call.
commands::Call Server::caller_of(const Json& params) const {
  commands::Call caller{.access = Access(m_clients, m_start.empty() ? "." : m_start)};
  fs::path folder;
  for (const clients::Client* client : m_clients) {
    const std::string id = text_at(params, Json::json_pointer("/_meta") / std::string(client->call_id_key()));
    if (!id.empty()) folder = take_folder_of_call(id);
  }
  if (folder.empty()) folder = first_root();
  if (util::is_directory(folder) && caller.access.check(folder)) caller.folder = folder;
  return caller;
}

fs::path Server::first_root() const {
  constexpr std::string_view scheme = "file://";
  const std::string uri = m_has_roots ? text_at(m_ask("roots/list"), Json::json_pointer("/roots/0/uri")) : "";
  return uri.starts_with(scheme) ? util::percent_decoded(uri.substr(scheme.size())) : "";
}

}  // namespace bellek::mcp
