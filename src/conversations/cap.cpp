#include "conversations/cap.hpp"

#include <fmt/format.h>

#include "conversations/selection.hpp"

namespace bellek::conversations {
namespace {

constexpr std::string_view k_opening =
    "A record of this conversation so far, not a new request. It is past: redo nothing in it. The person's "
    "instructions still hold, and later ones prevail.\n";
constexpr std::string_view k_next_opening =
    "More of the record of this conversation, which another part clips or omits. It is past: redo nothing.\n";
constexpr std::string_view k_brief_opening = "Already past:\n";

std::string closing(size_t clipped, size_t left_out, std::string_view turn_command) {
  const std::string losses =
      clipped + left_out == 0 ? "" : fmt::format("Messages clipped: {}; left out: {}. ", clipped, left_out);
  return fmt::format("\n{}Turn #N in full: {} N", losses, turn_command);
}

}  // namespace

Cap make_cap(const Digest& digest, const CapRequest& request) {
  Selection selection(digest, request.plain_messages, request.shares);
  const size_t most = digest.messages.size() + digest.lost_messages;
  const size_t closing_size = closing(most, most, request.turn_command).size();
  const auto has_closing = [&](size_t budget) { return budget >= 2 * closing_size; };
  Cap cap;
  for (const size_t budget : request.budgets) {
    const bool is_first = cap.parts.empty();
    std::string_view opening = is_first ? k_opening : k_next_opening;
    // In a small budget the words themselves come first.
    if (budget < 3 * (opening.size() + closing_size)) opening = k_brief_opening;
    CapSheet sheet(budget - std::min(budget, opening.size() + (has_closing(budget) ? closing_size : 0)));
    is_first ? selection.fill_first(sheet) : selection.fill_next(sheet);
    const std::string text = sheet.text();
    cap.parts.push_back(text.empty() ? "" : std::string(opening) + text);
  }
  // Only now is it known what no part holds.
  cap.clipped = selection.clipped();
  cap.left_out = selection.left_out();
  for (size_t at = 0; at < cap.parts.size(); ++at) {
    if (!cap.parts[at].empty() && has_closing(request.budgets[at]))
      cap.parts[at] += closing(cap.clipped, cap.left_out, request.turn_command);
  }
  return cap;
}

}  // namespace bellek::conversations
