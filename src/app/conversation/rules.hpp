#pragma once

#include "app/output.hpp"
#include "app/workspace.hpp"
#include "state/recall_log.hpp"
#include "steering/rulebook.hpp"

namespace bellek::app {

// Rules as a model is shown them.
struct RuleText {
  std::string text;      // framed; empty if there are no rules
  steering::Rules left;  // those that did not fit, and are only named
};

// The first rule is shown even if it has to be cut, and those left are named; but neither if a later part of
// the reply will take them.
RuleText render_rules(const store::Project& project, const steering::Rules& rules, size_t bytes,
                      bool is_last = true);

// Those of `rules`, and of the rules that they cite, that the context does not hold as they are now.
Result<steering::Rules> unseen_rules(util::Database& database, const state::Context& context,
                                     const steering::Rulebook& book, const steering::Rules& rules);
// Renders `rules` and records that the context holds those that fit. Call it in a transaction.
Result<RuleText> give_rules(const store::Project& project, util::Database& database,
                            const state::Context& context, const steering::Rules& rules, size_t bytes);

// With where it stands, and whether it is stale.
std::string render_anchor(const store::Project& project, const steering::Anchor& anchor);

// The pages of current truth that have `paths`, as they are now. They are saved for the hooks.
steering::Anchors refresh_pages_with_paths(const Workspace& workspace);

}  // namespace bellek::app
