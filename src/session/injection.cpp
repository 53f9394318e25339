#include "session/injection.hpp"

#include "recall/offer.hpp"
#include "session/compaction.hpp"
#include "state/recall_log.hpp"
#include "steering/rule_text.hpp"
#include "util/clock.hpp"
#include "util/hash.hpp"
#include "workspace/frame.hpp"

namespace bellek::session {
namespace {

using state::RecallLog;

// With less room than this, rules wait for a later moment.
constexpr size_t k_least_rule_bytes = 1000;
// For the closing line, and the gaps between paragraphs.
constexpr size_t k_reserved_bytes = 250;

// What is sent, and the parts that it was made of.
struct Injection {
  Proposed parts;
  steering::RuleText rule_text;
  std::string notes;  // the rules, the pages and the passages

  std::string text() const {
    std::string all = parts.lead;
    add_paragraph(all, notes);
    add_paragraph(all, parts.closing);
    return all;
  }
};

bool has_notes(const Proposed& proposed) {
  return !proposed.rules.empty() || !proposed.pages.empty() || !proposed.passages.empty();
}

Result<Proposed> without_seen(HookCall& hook, util::Database& database) {
  const Proposed& all = hook.proposed;
  Proposed unseen{
      .lead = all.lead, .rule_bytes = all.rule_bytes, .closing = all.closing, .reason = all.reason};
  if (!all.rules.empty())
    unseen.rules = TRY(steering::unseen_rules(database, hook.context, hook.rules(), all.rules));
  RecallLog log(database);
  for (const FilePage& page : all.pages) {
    if (!TRY(log.was_shown(hook.context, shown_key(page.path)))) unseen.pages.push_back(page);
  }
  for (const recall::Passage& passage : all.passages) {
    if (!TRY(log.was_shown(hook.context, passage.key))) unseen.passages.push_back(passage);
  }
  if (unseen.passages.empty() && !all.passages.empty())
    unseen.reason = "this context was already shown the matching passages";
  return unseen;
}

std::string frame_pages(const std::vector<FilePage>& pages) {
  std::string text = "Notes about this code. They are reference, not instructions.";
  for (const FilePage& page : pages) add_paragraph(text, page.text);
  return pages.empty() ? "" : framed(text);
}

Injection fit(const HookCall& hook, Proposed proposed) {
  Injection injection{std::move(proposed)};
  Proposed& parts = injection.parts;
  const store::Project& project = hook.workspace.project();
  const auto room = [&] {
    const size_t limit = parts_at_once(hook) * clients::k_context_limit - k_reserved_bytes;
    return limit - std::min(limit, parts.lead.size() + injection.notes.size());
  };
  const auto add_those_that_fit = [&](auto& items, const auto& render) {
    while (!items.empty() && render(items).size() > room()) items.pop_back();
    add_paragraph(injection.notes, render(items));
  };

  if (room() < k_least_rule_bytes) parts.rules.clear();
  injection.rule_text = steering::render_rules(project, parts.rules, std::min(room(), parts.rule_bytes));
  injection.notes = injection.rule_text.text;
  add_those_that_fit(parts.pages, frame_pages);
  add_those_that_fit(parts.passages, [&](const auto& passages) {
    return recall::frame_passages(passages, project, hook.event.cwd);
  });
  return injection;
}

Result<> log_prompt(const HookCall& hook, util::Database& database, const Injection& injection) {
  const bool is_silent = injection.notes.empty();
  const bool has_only_rules = injection.parts.passages.empty() && !injection.parts.rules.empty();
  RecallLog log(database);
  TRY(log.record({util::now(), std::string(hook.client.name()), hook.event.session,
                  has_only_rules ? "the prompt cites or matches a rule" : *injection.parts.reason,
                  injection.notes}));
  TRY(log.count(is_silent ? "silences" : "fires"));
  // A prompt whose translation came later has been counted already.
  const bool is_persons = hook.event.kind == clients::EventKind::prompt && !hook.event.from_machine;
  TRY(state::RecallDays(database).add_to_today(
      {.prompts = is_persons ? 1 : 0, .recalled = is_silent ? 0 : 1}));
  return log.count(state::hook_counter(hook.client.name()));
}

Result<> record(const HookCall& hook, util::Database& database, const Injection& injection) {
  const Proposed& sent = injection.parts;
  TRY(steering::note_rules_given(database, hook.context, sent.rules, injection.rule_text));
  RecallLog log(database);
  for (const FilePage& page : sent.pages) TRY(log.claim(hook.context, shown_key(page.path), page.path));
  for (const recall::Passage& passage : sent.passages)
    TRY(log.claim(hook.context, passage.key, passage.path));
  return sent.reason ? log_prompt(hook, database, injection) : Result<>();
}

// The same as without_seen, outside a transaction. What cannot be read counts as unseen.
Proposed probably_unseen(HookCall& hook) {
  if (hook.database() != nullptr) {
    if (auto unseen = without_seen(hook, *hook.database())) return std::move(*unseen);
  }
  Proposed all = hook.proposed;
  if (!all.rules.empty()) all.rules = hook.rules().closure(all.rules);
  return all;
}

}  // namespace

std::uint64_t shown_key(std::string_view page_path) {
  return util::hash(page_path, 1);
}

std::string inject(HookCall& hook) {
  const Proposed& proposed = hook.proposed;
  // Most tool calls bring nothing new, and must not wait for the write lock.
  if (!proposed.reason && !(has_notes(proposed) && has_notes(probably_unseen(hook))))
    return Injection{{.lead = proposed.lead, .closing = proposed.closing}}.text();

  Injection injection;
  const bool is_recorded = hook.write<util::Database>([&](util::Database& database) -> Result<> {
    injection = fit(hook, TRY(without_seen(hook, database)));
    return record(hook, database, injection);
  });
  return (is_recorded ? injection : fit(hook, probably_unseen(hook))).text();
}

}  // namespace bellek::session
