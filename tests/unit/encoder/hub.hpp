#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "util/files.hpp"

namespace bellek::encoder {

// A web server on the loopback interface that answers as the test says.
class Hub {
 public:
  struct Request {
    std::string path;
    size_t from = 0;  // the start of the range asked for
  };
  // The bytes to send before closing; none at all leaves the connection open and silent.
  using Answer = std::function<std::string(const Request&)>;

  explicit Hub(Answer answer) : m_answer(std::move(answer)), m_socket(socket(AF_INET, SOCK_STREAM, 0)) {
    std::signal(SIGPIPE, SIG_IGN);
    m_address.sin_family = AF_INET;
    m_address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* address = reinterpret_cast<sockaddr*>(&m_address);
    socklen_t size = sizeof m_address;
    if (bind(m_socket.descriptor(), address, size) != 0 || listen(m_socket.descriptor(), 8) != 0 ||
        getsockname(m_socket.descriptor(), address, &size) != 0) {
      throw std::runtime_error("cannot listen on the loopback interface");
    }
    m_thread = std::thread([this] { serve(); });
  }
  ~Hub() {
    m_stopping = true;
    m_thread.join();
  }

  std::string endpoint() const { return fmt::format("http://127.0.0.1:{}/", ntohs(m_address.sin_port)); }
  std::vector<Request> requests() {
    const std::scoped_lock lock(m_mutex);
    return m_requests;
  }

  static std::string send_from(std::string_view file, size_t from) {
    const std::string status = from == 0 ? "200 OK"
                                         : fmt::format("206 Partial Content\r\nContent-Range: bytes {}-{}/{}",
                                                       from, file.size() - 1, file.size());
    return reply(status, file.substr(from));
  }
  static std::string reply(std::string_view status, std::string_view body = "") {
    return fmt::format("HTTP/1.1 {}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", status,
                       body.size(), body);
  }

 private:
  static Request read_request(int connection) {
    std::string text;
    for (char byte = 0; !text.ends_with("\r\n\r\n") && read(connection, &byte, 1) == 1;) text += byte;
    const size_t path = text.find('/');
    const size_t range = text.find("bytes=");
    return {text.substr(path, text.find(' ', path) - path),
            range == std::string::npos ? 0 : std::stoul(text.substr(range + 6))};
  }

  void serve() {
    std::vector<util::File> silent;
    for (pollfd waiting{m_socket.descriptor(), POLLIN, 0}; !m_stopping;) {
      if (poll(&waiting, 1, 10) != 1) continue;
      util::File connection(accept(m_socket.descriptor(), nullptr, nullptr));
      const Request request = read_request(connection.descriptor());
      const std::scoped_lock lock(m_mutex);
      m_requests.push_back(request);
      const std::string bytes = m_answer(request);
      std::ignore = util::write_all(connection.descriptor(), "a socket", bytes);  // curl may hang up
      if (bytes.empty()) silent.push_back(std::move(connection));
    }
  }

  Answer m_answer;
  util::File m_socket;
  sockaddr_in m_address{};
  std::mutex m_mutex;
  std::vector<Request> m_requests;
  std::atomic<bool> m_stopping = false;
  std::thread m_thread;
};

}  // namespace bellek::encoder
