#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "util/result.hpp"

namespace bellek::commands {

using Json = nlohmann::ordered_json;

// An operation's result in the two forms that people and programs read. A front end prints one of them.
struct Output {
  std::string text;
  Json data = Json::object();
  std::string aside;          // for the person, apart from the result: a warning or a hint
  bool has_findings = false;  // it ran, and found or left something wrong

  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    text += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }
  void warn(std::string_view message) { aside += fmt::format("bellek: {}\n", message); }
  void warn(const std::vector<std::string>& messages) {
    for (const std::string& message : messages) warn(message);
  }
  // Takes in all of a step's output but its data.
  void append(const Output& step) {
    text += step.text;
    aside += step.aside;
    has_findings = has_findings || step.has_findings;
  }
  void add_finding(std::string_view message) {
    warn(message);
    has_findings = true;
  }
};

// All that a person is to see of it.
inline std::string text_of(const Result<Output>& result) {
  return result ? result->text + result->aside : "bellek: " + result.error().message + '\n';
}

// On one line, with U+FFFD for bytes that are not UTF-8.
inline std::string compact(const Json& data) {
  return data.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace bellek::commands
