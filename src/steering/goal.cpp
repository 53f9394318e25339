#include "steering/goal.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "search/words.hpp"
#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::steering {
namespace {

using enum Goal::Status;

constexpr std::int64_t k_stall_limit = 3;
constexpr double k_hour = 3600;
constexpr size_t k_reason_bytes = 500;
constexpr size_t k_clause_bytes = 60;

constexpr auto k_resume_phrases = std::to_array<std::string_view>(
    {"continue", "resume", "proceed", "go on", "go ahead", "carry on", "keep going", "devam", "surdur"});
// What may stand beside such a phrase without changing it, folded as search folds words.
constexpr std::string_view k_fillers =
    "please ok okay yes now then just and so the with goal work working you can "
    "lutfen tamam evet hadi simdi et edin edelim edebilirsin hedefe kaldigin yerden";

// Its words but the fillers, folded.
std::string gist_of(std::string_view clause) {
  std::vector<std::string> words;
  search::for_each_word(util::head(clause, k_clause_bytes), [&](const search::Word& word) {
    if (!util::is_listed(word.text, k_fillers)) words.emplace_back(word.text);
  });
  return fmt::to_string(fmt::join(words, " "));
}

bool is_resume_clause(std::string_view clause) {
  return clause.size() <= k_clause_bytes && !util::contains(clause, "?") &&
         std::ranges::count(k_resume_phrases, gist_of(clause)) > 0;
}

std::string clean(std::string_view text) {
  return std::string(util::trim(store::sanitised(text)));
}

}  // namespace

Result<Goal> new_goal(std::string_view text, const store::Config& limits, std::int64_t now) {
  if (text.size() > k_goal_bytes) {
    return fail(Fault::misuse, "a goal is at most {} bytes; put the details in a file and name that",
                k_goal_bytes);
  }
  if (clean(text).empty()) return fail(Fault::misuse, "say what the goal is: bellek goal set TEXT");
  return Goal{.text = clean(text),
              .continuation_limit = limits.goal_continuations,
              .seconds_limit = std::llround(limits.goal_hours * k_hour),
              .since = now};
}

std::int64_t seconds_spent(const Goal& goal, std::int64_t now) {
  return goal.seconds_spent + (goal.status == open ? std::max<std::int64_t>(0, now - goal.since) : 0);
}

void change_status(Goal& goal, Goal::Status status, std::string_view reason, std::int64_t now) {
  goal.seconds_spent = seconds_spent(goal, now);
  goal.since = now;
  goal.status = status;
  goal.reason = util::shorten(util::one_line(clean(reason)), k_reason_bytes);
}

bool is_unfinished(const Goal& goal) {
  return goal.status != done && goal.status != ended;
}

void continue_or_end(Goal& goal, std::uint64_t progress, std::int64_t now) {
  goal.stalls = goal.continuations > 0 && progress == goal.progress ? goal.stalls + 1 : 0;
  goal.progress = progress;
  std::string reason;
  if (goal.stalls >= k_stall_limit) {
    reason = fmt::format("it stalled: in {} continuations neither the files, HEAD nor the step changed",
                         k_stall_limit);
  } else if (goal.continuations >= goal.continuation_limit) {
    reason = "it used its budget of " +
             util::counted(static_cast<size_t>(goal.continuation_limit), "continuation");
  } else if (seconds_spent(goal, now) >= goal.seconds_limit) {
    reason =
        fmt::format("it used its budget of {:.3g} hours", static_cast<double>(goal.seconds_limit) / k_hour);
  }
  if (reason.empty()) {
    ++goal.continuations;
  } else {
    change_status(goal, ended, reason, now);
  }
}

bool asks_to_resume(std::string_view prompt) {
  prompt = util::trim(prompt);
  prompt = prompt.substr(0, prompt.find_last_not_of(".! ") + 1);
  if (prompt.ends_with('?')) return false;
  const auto first = prompt.substr(0, prompt.find_first_of(".,;!\n"));
  const auto last_sentence = prompt.substr(prompt.find_last_of(".;!\n") + 1);
  const auto last_clause = prompt.substr(prompt.find_last_of(".,;!\n") + 1);
  const std::string opening = util::ascii_lower(util::head(first, k_clause_bytes));
  // After a comma, a bare `continue` is as often the keyword.
  return is_resume_clause(first) ||
         (util::contains(opening, " with ") && is_resume_clause(opening.substr(0, opening.find(" with ")))) ||
         is_resume_clause(last_sentence) ||
         (is_resume_clause(last_clause) && gist_of(last_clause) != "continue");
}

std::string_view name_of(Goal::Status status) {
  if (status == open) return "open";
  if (status == done) return "done";
  return status == ended ? "ended" : "paused";
}

std::string describe(const Goal& goal) {
  if (goal.status == open)
    return fmt::format("open, {} of {} continuations", goal.continuations, goal.continuation_limit);
  return fmt::format("{}{}{}", name_of(goal.status), goal.reason.empty() ? "" : ": ", goal.reason);
}

}  // namespace bellek::steering
