#pragma once

#include "recall/passages.hpp"
#include "steering/rulebook.hpp"

// The one place that decides what a hook adds to the model's context.
//
// A hook's handlers only propose. inject() then takes all that was proposed for this moment, and
//
//   1. drops the rules, pages and passages that the context has been given already;
//   2. fits the rest into what the client accepts, in the order of the fields of Proposed;
//   3. records what it sent, so that nothing is repeated, and for a prompt also why, for `bellek last`.
//
// The three steps are one transaction, so two hooks that run at once speak once. What does not fit is not
// recorded, and may come at a later moment. If state.db cannot be written, the text is sent all the same,
// because a repeat is better than silence.
namespace bellek::session {

class HookCall;

// A short note that is about a file which the agent has touched.
struct FilePage {
  std::string path;
  std::string text;  // as a model is shown it
};
// What the log of shown texts knows such a page by.
std::uint64_t shown_key(std::string_view page_path);

struct Proposed {
  std::string lead;  // bellek's own words, such as a briefing or a warning; they are always sent
  steering::Rules rules;
  size_t rule_bytes = 5000;
  std::vector<FilePage> pages;
  std::vector<recall::Passage> passages;  // the best first
  std::string closing;                    // a short line that is always sent
  // Why a prompt gets these passages, or none. With no value, the moment is not logged as a prompt.
  std::optional<std::string> reason;
};

// The text for the model, from the hook's `proposed`.
std::string inject(HookCall& hook);

}  // namespace bellek::session
