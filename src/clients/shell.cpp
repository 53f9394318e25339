#include "clients/shell.hpp"

#include <algorithm>
#include <utility>

#include "util/text.hpp"

namespace bellek::clients {
namespace {

constexpr std::string_view k_separators = "\n;&|()`";
constexpr std::string_view k_word_ends = "\n;&|()` \t\r<>";

bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

class Splitter {
 public:
  explicit Splitter(std::string_view script) : m_rest(script) {}

  std::vector<ShellCommand> split() {
    while (skip_blanks(), !m_rest.empty()) {
      const char next = m_rest.front();
      if (next == '#') {
        take_until('\n');
      } else if (is_one_of(next, k_separators)) {
        end_command();
      } else if (at_redirection()) {
        read_redirection();
      } else {
        m_commands.back().words.push_back(read_word());
      }
    }
    std::erase_if(m_commands, [](const ShellCommand& command) { return command.words.empty(); });
    return std::move(m_commands);
  }

 private:
  std::string_view take(size_t size) {
    const std::string_view taken = m_rest.substr(0, size);
    m_rest.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_until(char end) { return take(m_rest.find(end)); }
  std::string_view take_any(std::string_view set) { return take(m_rest.find_first_not_of(set)); }
  bool skip(std::string_view text) { return m_rest.starts_with(text) && !take(text.size()).empty(); }

  void skip_blanks() {
    while (!take_any(" \t\r").empty() || skip("\\\n")) {
    }
  }

  void end_command() {
    if (take(1) == "\n") skip_here_documents();
    if (!m_commands.back().words.empty()) m_commands.emplace_back();
  }

  void skip_here_documents() {
    for (const std::string& delimiter : std::exchange(m_here_delimiters, {})) {
      while (!m_rest.empty() && util::trim(take_until('\n')) != delimiter) take(1);
      take(1);
    }
  }

  bool at_redirection() const {
    const size_t after_number = m_rest.find_first_not_of("0123456789");
    return after_number != std::string_view::npos && is_one_of(m_rest[after_number], "<>");
  }

  void read_redirection() {
    take_any("0123456789");
    const std::string_view direction = take_any("<>&");
    if (direction == "<<") skip("-");
    skip_blanks();
    ShellWord target = read_word();
    if (direction == "<<") m_here_delimiters.push_back(target.text);
    if (direction == "<") m_commands.back().inputs.push_back(std::move(target));
  }

  ShellWord read_word() {
    ShellWord word;
    while (!m_rest.empty() && !is_one_of(m_rest.front(), k_word_ends)) {
      if (skip("\\\n")) continue;
      if (skip("'")) {
        word.text += take_until('\'');
        take(1);
      } else if (skip("\"")) {
        read_double_quoted(word);
      } else if (skip("\\")) {
        word.text += take(1);
      } else {
        word.expands = word.expands || is_one_of(m_rest.front(), "$*?{");
        word.text += take(1);
      }
    }
    return word;
  }

  void read_double_quoted(ShellWord& word) {
    while (!m_rest.empty() && !skip("\"")) {
      const bool escaped = m_rest.size() > 1 && is_one_of(m_rest[1], "\"\\$`") && skip("\\");
      word.expands = word.expands || (!escaped && is_one_of(m_rest.front(), "$`"));
      word.text += take(1);
    }
  }

  std::string_view m_rest;
  std::vector<ShellCommand> m_commands{1};
  std::vector<std::string> m_here_delimiters;  // of documents that start on the next line
};

}  // namespace

std::vector<ShellCommand> split_commands(std::string_view script) {
  return Splitter(script).split();
}

}  // namespace bellek::clients
