#pragma once

#include "state/recall_log.hpp"
#include "steering/rulebook.hpp"
#include "workspace/workspace.hpp"

namespace bellek::steering {

// Rules as a model is shown them.
struct RuleText {
  std::string text;  // framed; empty if there are no rules
  Rules left;        // those that did not fit, and are only named
};

// The first rule is shown even if it has to be cut, and those left are named; but neither if a later part of
// the reply will take them.
RuleText render_rules(const store::Project& project, const Rules& rules, size_t bytes, bool is_last = true);

// Those of `rules`, and of the rules that they cite, that the context does not hold as they are now.
Result<Rules> unseen_rules(util::Database& database, const state::Context& context, const Rulebook& book,
                           const Rules& rules);
// Records that the context holds those of `rules` that `given` has room for. Call it in a transaction.
Result<> note_rules_given(util::Database& database, const state::Context& context, const Rules& rules,
                          const RuleText& given);
// Renders `rules` and records that the context holds those that fit. Call it in a transaction.
Result<RuleText> give_rules(const store::Project& project, util::Database& database,
                            const state::Context& context, const Rules& rules, size_t bytes);

// With where it stands, and whether it is stale.
std::string render_note(const store::Project& project, const AutoNote& note);

// On one line: where it stands, and its summary.
std::string render_pointer(const store::Project& project, const AutoNote& note);
// Why it is stale; empty if it is not.
std::string staleness_of(const store::Project& project, const AutoNote& note);

// The pages of current truth with their triggers, as they are now. They are saved for the hooks.
AutoNotes refresh_page_triggers(const Workspace& workspace);

struct RuleLookup {
  Rules rules;                       // with those that they cite; they point into the rulebook
  std::vector<std::string> unknown;  // for each key that finds no rule, why
  std::vector<std::pair<std::string, std::string>> pages;  // about the files, each with its summary
};
// The rules of these keys, and the rules and pages for these files, which are typed in `folder`.
Result<RuleLookup> look_up_rules(const Workspace& workspace, const Rulebook& book,
                                 const std::vector<std::string>& keys, const fs::path& folder,
                                 const std::vector<std::string>& files);

// Why a key finds no rule.
std::string no_such_rule(const Rulebook& book, std::string_view typed);

}  // namespace bellek::steering
