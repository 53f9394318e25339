#include <algorithm>
#include <map>

#include "conversations/history.hpp"
#include "learning/approval.hpp"
#include "learning/journal.hpp"
#include "learning/retirement.hpp"
#include "learning/review.hpp"
#include "session/handlers.hpp"
#include "session/steering.hpp"
#include "steering/goal_and_plan.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"
#include "workspace/frame.hpp"

namespace bellek::session {
namespace {

constexpr size_t k_longest_command = 2000;
constexpr size_t k_result_bytes = 8000;

struct Typed {
  std::string command;
  std::vector<std::string> operands;
  std::map<std::string, std::string> options;
};

// A prompt is not a shell: an apostrophe inside a word is a letter, and an option's value runs on to
// the next option without needing quotes.
std::optional<Typed> parse(std::string_view as_typed) {
  // Keyboards put in dashes and quotes of their own.
  std::string plain = util::replace_all(util::replace_all(as_typed, "“", "\""), "”", "\"");
  for (const char* name : {"reason", "superseded-by", "expires-when"})
    plain = util::replace_all(plain, std::string(" —") + name, std::string(" --") + name);
  auto prompt = util::trim(plain);
  if (prompt.ends_with('.') && !util::contains(prompt, " --")) prompt.remove_suffix(1);
  if (prompt.size() > 2 && prompt.starts_with('`') && prompt.ends_with('`'))
    prompt = prompt.substr(1, prompt.size() - 2);
  if (prompt.size() > k_longest_command || util::contains(prompt, "\n") ||
      !util::ascii_lower(prompt).starts_with("bellek "))
    return std::nullopt;
  static const util::Pattern word(R"re(--[a-z-]+=?|"[^"]*"(?=\s|$)|'[^']*'(?=\s|$)|[^\s=]\S*)re");
  Typed typed;
  std::string* value = nullptr;
  for (const auto found : word.find_all(prompt.substr(prompt.find(' ')))) {
    const bool quoted =
        found.size() > 1 && util::contains("\"'", found.substr(0, 1)) && found.back() == found.front();
    const auto text = quoted ? found.substr(1, found.size() - 2) : found;
    if (!quoted && text.starts_with("--")) {
      value = &typed.options[std::string(text.substr(0, text.find('=')))];
    } else if (value != nullptr) {
      value->append(value->empty() ? "" : " ").append(text);
    } else if (typed.command.empty() || typed.command == "journal" || typed.command == "history") {
      typed.command.append(typed.command.empty() ? "" : " ").append(util::ascii_lower(text));
    } else {
      typed.operands.emplace_back(text);
    }
  }
  return typed;
}

bool is_id(const std::string& word) {
  return word.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
}

// Nothing if the words only resemble a command, as in `bellek approve is broken`.
std::optional<Result<Output>> run(const Workspace& agents_workspace, Typed typed) {
  const auto& [command, operands, options] = typed;
  const auto takes_only = [&given = typed.options](std::initializer_list<std::string_view> allowed) {
    return std::ranges::all_of(
        given, [&](const auto& option) { return std::ranges::count(allowed, option.first) > 0; });
  };
  if (command == "review" && operands.empty() && takes_only({}))
    return learning::review_list(agents_workspace);
  // The person decides about every page, also one that the agent may not read.
  const Workspace workspace(agents_workspace.project(), true);
  if (command == "approve" && !operands.empty() && std::ranges::all_of(operands, is_id) && takes_only({}))
    return learning::approve_all(workspace, operands);
  if ((command == "approve" || command == "reject") &&
      (operands.empty() || operands == std::vector<std::string>{"all"})) {
    return fail(Fault::misuse, "name each candidate by its id; `bellek review` lists them");
  }
  if (operands.size() != 1) return std::nullopt;
  const std::string& subject = operands.front();
  if (command == "reject" && is_id(subject) && takes_only({"--reason"}))
    return learning::reject(workspace, subject, typed.options["--reason"]);
  if (command == "expire" && takes_only({"--reason", "--superseded-by"}))
    return learning::expire(workspace,
                            {subject, typed.options["--reason"], typed.options["--superseded-by"]});
  if (command == "restore" && takes_only({})) return learning::restore(workspace, subject);
  if (command == "confirm" && takes_only({"--expires-when"}))
    return learning::confirm(workspace, subject, typed.options["--expires-when"]);
  if (command == "journal redact" && takes_only({})) return learning::redact_entry(workspace, subject);
  if (command == "history forget" && takes_only({}))
    return conversations::forget_conversation(workspace, subject);
  return std::nullopt;
}

std::string_view unquoted(std::string_view text) {
  text = util::trim(text);
  for (const auto& [open, close] : std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"`", "`"}, {"\"", "\""}, {"'", "'"}, {"“", "”"}}) {
    if (text.size() > open.size() && text.starts_with(open) &&
        text.find(close, open.size()) == text.size() - close.size())
      return text.substr(open.size(), text.size() - open.size() - close.size());
  }
  return text;
}

// A goal is prose, of any number of lines and with any quotes in it.
std::optional<steering::GoalRequest> parse_goal(std::string_view prompt) {
  static const util::Pattern start(
      R"((?i)^bellek\s+goal\s+\K(?:set(?=\s|$)|pause(?=\s+(?:--|—)reason\b)|(?:done|clear|stop|cancel|pause|resume|show)(?=\.?$)))");
  prompt = unquoted(prompt);
  const auto action = util::ascii_lower(prompt.substr(0, 6)) == "bellek" ? start.find(prompt) : std::nullopt;
  // As in `bellek goal set is broken`, the command is then the subject of a sentence.
  static const util::Pattern remark(
      R"((?i)^\s+(?:is|isn't|was|does|doesn't|did|didn't|fails|failed|seems|should|means|komutu\w*|nedir|neden|nasıl|çalışmıyor)(?:[\s?.,]|$))");
  if (!action || remark.find({action->end(), prompt.end()})) return std::nullopt;
  steering::GoalRequest request{.action = util::ascii_lower(*action)};
  if (request.action == "stop" || request.action == "cancel") request.action = "clear";
  std::string_view rest(action->end(), prompt.end());
  if (request.action != "set")
    rest = rest.substr(std::min(rest.size(), std::min(rest.find("reason"), rest.size()) + 7));
  request.text = unquoted(rest);
  return request;
}

clients::Reply reply_to(const HookCall& hook, std::string_view command, const Result<Output>& result) {
  std::string shown(util::trim(text_of(result)));
  if (shown.size() > k_result_bytes)
    shown = util::shorten(shown, k_result_bytes) +
            "\nThere is more; run `bellek review` at a terminal, or `bellek audit ID`.";
  const bool failed = !result || result->has_findings;
  const char* outcome =
      failed ? "bellek ran it, and it failed." : "bellek has carried it out, so it is done.";
  const char* answer = clients::is_headless(hook.client, hook.event)
                           ? "Pass this result on to the person"
                           : "The person has seen this result, so answer in a line";
  return {
      fmt::format(
          "The person's prompt was the command `bellek {}`. {} Do not run it yourself, and do not edit the "
          "notes to the same end. {}:\n{}",
          command, outcome, answer, framed(shown)),
      shown};
}

clients::Reply run_typed_goal(HookCall& hook, steering::GoalRequest request) {
  request.session = hook.context.session;
  const auto result = hook.is_main_agent() ? steering::run_goal(hook.workspace, request)
                                           : fail(Fault::invalid, "the client named no conversation");
  clients::Reply reply = reply_to(hook, "goal " + request.action, result);
  if (!result || (request.action != "set" && request.action != "resume")) return reply;
  reply.context = fmt::format(
      "The person's prompt was the command `bellek goal {}`. bellek has carried it out, so it is done; do "
      "not run it yourself. Work towards the goal now, by a plan; whenever you stop, bellek sends you "
      "on.\n{}",
      request.action, course_of(hook).text(request.session, steering::k_goal_bytes, k_longest_command));
  add_paragraph(reply.context,
                give_unseen_rules(hook, hook.rules().called_for(request.text), k_longest_command));
  return reply;
}

}  // namespace

std::optional<clients::Reply> run_typed_command(HookCall& hook) {
  const std::string_view prompt = hook.event.prompt;
  if (auto goal = parse_goal(prompt)) return run_typed_goal(hook, std::move(*goal));
  const auto typed = parse(util::head(prompt, 2 * k_longest_command));
  const auto result =
      typed && prompt.size() <= 2 * k_longest_command ? run(hook.workspace, *typed) : std::nullopt;
  if (!result) return std::nullopt;
  return reply_to(hook, typed->command, *result);
}

}  // namespace bellek::session
