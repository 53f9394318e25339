#include "cli/terminal.hpp"

#include <array>

#include "util/environment.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::cli {
namespace {

struct Paint {
  util::Pattern pattern;
  const char* colour;
};

constexpr const char* k_red = "31";
constexpr const char* k_green = "32";
constexpr const char* k_yellow = "33";
constexpr const char* k_cyan = "36";

bool takes_colour(util::Stream stream) {
  return util::is_terminal(stream) && !util::environment("NO_COLOR") && util::environment("TERM") != "dumb";
}

// The start of a line says what it is.
std::string painted(std::string_view line, bool in_diff) {
  static const std::array paints{
      Paint{util::Pattern(R"(^(?:ok|fixed)(?=  ))"), k_green},
      Paint{util::Pattern(R"(^(?:note(?=  )|bellek:))"), k_yellow},
      Paint{util::Pattern(R"(^problem(?=  ))"), k_red},
      Paint{util::Pattern(R"(^@@ .*|^ *\K[^\s:]+\.\w+:\d+|^`[^`]+`(?= ·)|▶ (?:\S| (?! ))+)"), k_cyan}};
  const auto paint = [&](std::string_view part, const char* colour) {
    return fmt::format("{}\x1b[{}m{}\x1b[0m{}", std::string_view(line.begin(), part.begin()), colour, part,
                       std::string_view(part.end(), line.end()));
  };
  if (in_diff && (line.starts_with('+') || line.starts_with('-')))
    return paint(line, line.starts_with('+') ? k_green : k_red);
  for (const auto& [pattern, colour] : paints) {
    if (const auto part = pattern.find(line)) return paint(*part, colour);
  }
  return std::string(line);
}

std::string coloured(std::string_view text) {
  std::vector<std::string> lines;
  bool in_diff = false;
  for (const auto line : util::split(text, '\n')) {
    in_diff = line.starts_with("@@ ") || (in_diff && line.find_first_of("+- ") == 0);
    lines.push_back(painted(line, in_diff));
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

Result<> write(util::Stream stream, std::string_view bytes) {
  auto written = util::write_to(stream, "the output", bytes);
  return !written && written.error().fault == Fault::missing ? Result<>() : written;
}

}  // namespace

Result<> print(util::Stream stream, std::string_view text) {
  return takes_colour(stream) ? write(stream, coloured(util::printable(text))) : print_plain(stream, text);
}

Result<> print_plain(util::Stream stream, std::string_view text) {
  return write(stream, util::printable(text));
}

Ticker::Ticker(std::string label) {
  if (!label.empty() && util::is_terminal(util::Stream::errors))
    m_thread = std::thread(&Ticker::tick, this, std::move(label));
}

Ticker::~Ticker() {
  if (!m_thread.joinable()) return;
  {
    const std::scoped_lock lock(m_mutex);
    m_is_over = true;
  }
  m_woken.notify_one();
  m_thread.join();
}

void Ticker::tick(const std::string& label) {
  std::unique_lock lock(m_mutex);
  std::string line;
  for (int halves = 1; !m_woken.wait_for(lock, std::chrono::milliseconds(500), [&] { return m_is_over; });
       ++halves) {
    line = fmt::format("{}... {} s", label, halves / 2);
    std::ignore = write(util::Stream::errors, '\r' + line);
  }
  if (!line.empty()) std::ignore = write(util::Stream::errors, fmt::format("\r{:{}}\r", "", line.size()));
}

}  // namespace bellek::cli
