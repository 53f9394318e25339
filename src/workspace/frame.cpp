#include "workspace/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "clients/client.hpp"
#include "util/text.hpp"

namespace bellek {
namespace {

constexpr std::string_view k_notes_tag = "project-notes";
constexpr std::string_view k_past_tag = "past-conversation";
static_assert(k_past_frame_size == 2 * k_past_tag.size() + std::string_view("<>\n\n</>").size());

// Bytes beyond ASCII are passed over, since they may be invisible.
bool begins_with_name(std::string_view text, std::string_view name) {
  size_t matched = 0;
  for (const char byte : text) {
    if (static_cast<unsigned char>(byte) > '~' || (matched == 0 && util::contains("/ \t\n", {&byte, 1})))
      continue;
    if (byte != name[matched]) return false;
    if (++matched == name.size()) return true;
  }
  return false;
}

std::string with_tags_disarmed(std::string text, std::span<const std::string_view> tags) {
  const std::string lower = util::ascii_lower(text);
  for (size_t at = lower.find('<'); at != std::string::npos; at = lower.find('<', at + 1)) {
    const std::string_view rest = std::string_view(lower).substr(at + 1);
    if (std::ranges::any_of(tags, [&](std::string_view tag) { return begins_with_name(rest, tag); }))
      text[at] = '[';
  }
  return text;
}

std::string frame(std::string_view tag, std::string_view body) {
  return fmt::format("<{0}>\n{1}\n</{0}>", tag, disarmed(util::trim(body)));
}

}  // namespace

std::string without_client_tags(std::string_view text) {
  return with_tags_disarmed(util::printable(text), clients::client_tags());
}

std::string disarmed(std::string_view text) {
  return with_tags_disarmed(without_client_tags(text), std::array{k_notes_tag, k_past_tag});
}

std::string framed(std::string_view text) {
  return frame(k_notes_tag, text);
}

std::string framed_as_past(std::string_view text) {
  return frame(k_past_tag, text);
}

}  // namespace bellek
