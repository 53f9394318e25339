#include "app/frame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "clients/acts.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

constexpr std::string_view k_notes_tag = "project-notes";
constexpr std::string_view k_past_tag = "past-conversation";
static_assert(k_past_frame_size == 2 * k_past_tag.size() + std::string_view("<>\n\n</>").size());

// A text that closed its frame could go on in the person's voice.
std::string frame(std::string_view tag, std::string body, std::span<const std::string_view> other_tags) {
  const std::string lower = util::ascii_lower(body);
  for (size_t at = lower.find('<'); at != std::string::npos; at = lower.find('<', at + 1)) {
    const std::string_view name =
        std::string_view(lower).substr(std::min(lower.find_first_not_of("/ \t\n", at + 1), lower.size()));
    const auto is_named = [&](std::string_view start) { return name.starts_with(start); };
    if (is_named(tag) || std::ranges::any_of(other_tags, is_named)) body[at] = '[';
  }
  return fmt::format("<{0}>\n{1}\n</{0}>", tag, body);
}

}  // namespace

std::string framed(std::string_view text) {
  return frame(k_notes_tag, util::printable(util::trim(text)), {});
}

std::string framed_as_past(std::string_view text) {
  return frame(k_past_tag, std::string(util::trim(text)), clients::client_tags());
}

}  // namespace bellek::app
