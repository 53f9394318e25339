#include "mcp/server.hpp"

#include <algorithm>
#include <deque>

#include "commands/table.hpp"
#include "mcp/protocol.hpp"
#include "util/console.hpp"
#include "util/process.hpp"

namespace bellek::mcp {
namespace {

// The client's lines. The server can put a request of its own between them.
class Channel {
 public:
  // Nothing at the end of input.
  std::optional<std::string> next() {
    if (m_waiting.empty()) return read_line(-1);
    std::string line = std::move(m_waiting.front());
    m_waiting.pop_front();
    return line;
  }

  // Whatever else the client sends meanwhile waits its turn. A client that fails to answer is not asked
  // again.
  Json ask(std::string_view method) {
    constexpr int patience_ms = 3000;
    const Json id = fmt::format("bellek-{}", ++m_requests);
    const Json request{{"jsonrpc", "2.0"}, {"id", id}, {"method", method}};
    if (m_is_deaf || !util::write_to(util::Stream::output, "the client", commands::compact(request) + '\n'))
      return nullptr;
    while (auto line = read_line(patience_ms)) {
      const auto message = parse_message(*line);
      if (message && message->is_object() && message->value("id", Json()) == id &&
          !message->contains("method"))
        return message->value("result", Json());
      m_waiting.push_back(std::move(*line));
    }
    m_is_deaf = true;
    return nullptr;
  }

 private:
  // Of a line past the limit only the start is kept, which cannot parse.
  std::optional<std::string> read_line(int patience_ms) {
    size_t searched = 0;
    while (m_read.find('\n', searched) == std::string::npos && !m_has_ended) {
      m_read.resize(std::min(m_read.size(), k_message_limit));
      searched = m_read.size();
      if (!read_more(patience_ms)) return std::nullopt;
    }
    if (m_read.empty()) return std::nullopt;
    const size_t end = std::min(m_read.find('\n', searched), m_read.size());
    std::string line = m_read.substr(0, std::min(end, k_message_limit));
    m_read.erase(0, end + 1);
    return line;
  }

  // False if nothing came in time.
  bool read_more(int patience_ms) {
    if (!util::wait_for_input(std::chrono::milliseconds(patience_ms))) return false;
    const auto bytes = util::read_some_input();
    if (bytes) m_read += *bytes;
    m_has_ended = !bytes;
    return true;
  }

  std::string m_read;
  std::deque<std::string> m_waiting;
  size_t m_requests = 0;
  bool m_has_ended = false;
  bool m_is_deaf = false;
};

}  // namespace

Result<> serve(const fs::path& folder, std::string_view version, bool has_tools) {
  TRY(util::enter_folder(folder));
  const auto operations = has_tools ? commands::all_operations() : commands::Operations();
  const std::vector<Tool> tools = tools_of(operations);
  Channel channel;
  Server server(version, tools, [&](std::string_view method) { return channel.ask(method); });
  while (auto line = channel.next()) {
    if (!util::write_to(util::Stream::output, "the client", server.answer(std::move(*line))))
      break;  // it has gone
    // Detached indexers are this process's children until someone waits for them.
    util::reap_children();
  }
  return {};
}

}  // namespace bellek::mcp
