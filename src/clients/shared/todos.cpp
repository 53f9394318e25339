#include "clients/shared/todos.hpp"

#include <algorithm>
#include <array>

#include "util/markdown.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Status = TodoUpdate::Status;

constexpr auto k_statuses = std::to_array<std::pair<std::string_view, Status>>({
    {"pending", Status::pending},
    {"blocked", Status::pending},
    {"in_progress", Status::active},
    {"completed", Status::done},
    {"cancelled", Status::dropped},
    {"deleted", Status::dropped},
});

constexpr auto k_step_labels = std::to_array<std::string_view>({"step ", "phase ", "adım ", "aşama "});
constexpr auto k_step_headings = std::to_array<std::string_view>({"steps", "implementation", "adımlar"});

struct NumberedList {
  bool is_called_steps = false;
  std::vector<std::string> items;
};

// The text of "2. Text", "2) Text" or "Step 2: Text"; empty for any other line.
std::string numbered_text(std::string_view line) {
  const std::string lower = util::ascii_lower(line);
  for (const std::string_view label : k_step_labels) {
    if (lower.starts_with(label)) line.remove_prefix(label.size());
  }
  const size_t digits = line.find_first_not_of("0123456789");
  if (digits == 0 || digits == std::string_view::npos) return {};
  line.remove_prefix(digits);
  for (const std::string_view separator : {". ", ") ", ": ", " - ", " — "}) {
    if (line.starts_with(separator))
      return util::replace_all(util::trim(line.substr(separator.size())), "**", "");
  }
  return {};
}

// A plan's numbered headings, and the unindented numbered lines under each of its headings.
struct Outline {
  std::vector<std::string> headings;
  std::vector<NumberedList> lists = {NumberedList()};

  void add_heading(std::string_view title) {
    if (std::string text = numbered_text(title); !text.empty()) headings.push_back(std::move(text));
    const std::string lower = util::ascii_lower(title);
    const auto is_named = [&](std::string_view word) { return util::contains(lower, word); };
    lists.push_back({.is_called_steps = std::ranges::any_of(k_step_headings, is_named)});
  }
};

Outline outline_of(std::string_view plan) {
  Outline outline;
  const std::string markdown = util::with_plain_line_ends(std::string(plan));
  const std::vector<bool> is_code = util::fenced_rows(markdown);
  for (size_t row = 0; const std::string_view line : util::lines(markdown)) {
    if (is_code[row++]) continue;
    if (line.starts_with('#')) {
      outline.add_heading(line.substr(std::min(line.find_first_not_of("# "), line.size())));
    } else if (std::string text = numbered_text(line); !text.empty()) {
      outline.lists.back().items.push_back(std::move(text));
    }
  }
  std::erase_if(outline.lists, [](const NumberedList& list) { return list.items.size() < 2; });
  return outline;
}

std::vector<std::string> steps_in(const Outline& outline) {
  if (outline.headings.size() >= 2) return outline.headings;
  const auto called = std::ranges::find(outline.lists, true, &NumberedList::is_called_steps);
  if (called != outline.lists.end()) return called->items;
  return outline.lists.size() == 1 ? outline.lists[0].items : std::vector<std::string>();
}

}  // namespace

Status todo_status(Record::Value word) {
  for (const auto& [name, status] : k_statuses) {
    if (word.is(name)) return status;
  }
  return Status::unchanged;
}

TodoUpdate whole_todo_list(Record::Value list, std::string_view text_key) {
  TodoUpdate update{.is_whole_list = true};
  for (const Record::Value item : list.items()) {
    std::string text = item[text_key].text();
    if (text.empty()) continue;
    const Status status = todo_status(item["status"]);
    update.items.push_back({"", std::move(text), status == Status::unchanged ? Status::pending : status});
  }
  return update;
}

std::optional<TodoUpdate> steps_of_plan(std::string_view plan) {
  TodoUpdate update{.is_whole_list = true};
  for (std::string& step : steps_in(outline_of(plan)))
    update.items.push_back({"", std::move(step), Status::pending});
  return update.items.empty() ? std::nullopt : std::optional(std::move(update));
}

}  // namespace bellek::clients
