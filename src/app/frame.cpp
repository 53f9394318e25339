#include "app/frame.hpp"

#include <fmt/format.h>

#include "util/text.hpp"

namespace bellek::app {

std::string framed(std::string_view text) {
  constexpr std::string_view tag = "project-notes";
  std::string body = util::printable(util::trim(text));
  // A page that closed the frame could go on in the person's voice.
  const std::string lower = util::ascii_lower(body);
  for (size_t at = lower.find(tag, 1); at != std::string::npos; at = lower.find(tag, at + 1)) {
    const size_t before = lower.find_last_not_of("/ \t\n", at - 1);
    if (before != std::string::npos && lower[before] == '<') body[before] = '[';
  }
  return fmt::format("<{0}>\n{1}\n</{0}>", tag, body);
}

}  // namespace bellek::app
