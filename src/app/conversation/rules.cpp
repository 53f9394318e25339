#include "app/conversation/rules.hpp"

#include <algorithm>

#include "app/frame.hpp"
#include "app/retrieval/staleness.hpp"
#include "state/open_rules.hpp"
#include "store/provenance.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

using steering::Anchor;
using steering::Rules;

constexpr std::string_view k_lead = "Rules of this project that apply here. Follow them.";
// For the frame, and the names of the rules that do not fit.
constexpr size_t k_reserved_bytes = 400;
constexpr size_t k_names_bytes = 240;

std::string names_line(const Rules& rules) {
  std::vector<std::string> keys;
  for (const Anchor* rule : rules) keys.push_back(util::shell_quote(rule->key));
  return fmt::format("\n\nThere is no room for {}; read with: bellek rule {}",
                     util::counted(rules.size(), "more rule"),
                     util::shorten(fmt::to_string(fmt::join(keys, " ")), k_names_bytes));
}

std::string cut_to(std::string_view text, size_t bytes, const Anchor& rule) {
  const std::string pointer =
      fmt::format("\n(cut; read the rest with: bellek rule {})", util::shell_quote(rule.key));
  return util::shorten(text, bytes - std::min(bytes, pointer.size())) + pointer;
}

}  // namespace

std::string render_anchor(const store::Project& project, const Anchor& anchor) {
  std::string stale;
  for (const auto& expiry : store::parse_expiries(anchor.expiries)) {
    if (stale.empty()) stale = condition_checker(project).staleness(expiry);
  }
  const bool has_summary = anchor.key.empty() && !anchor.when.empty();
  return util::printable(fmt::format("{}:{}{}{}\n{}", anchor.path, anchor.line,
                                     has_summary ? " — " + util::shorten(anchor.when, k_names_bytes) : "",
                                     stale.empty() ? "" : " (stale: " + stale + ")", anchor.text));
}

RuleText render_rules(const store::Project& project, const Rules& rules, size_t bytes, bool is_last) {
  RuleText result;
  if (rules.empty()) return result;
  const size_t room = bytes - std::min(bytes, k_reserved_bytes + k_lead.size());
  std::string body;
  for (const Anchor* rule : rules) {
    const bool may_fit = body.empty() || body.size() + rule->text.size() <= room;
    const std::string text = may_fit ? "\n\n" + render_anchor(project, *rule) : "";
    if (may_fit && body.size() + text.size() <= room) {
      body += text;
    } else if (body.empty() && is_last) {
      body = cut_to(text, room, *rule);
    } else {
      result.left.push_back(rule);
    }
  }
  if (is_last && !result.left.empty()) body += names_line(result.left);
  if (!body.empty()) result.text = framed(std::string(k_lead) + body);
  return result;
}

Result<Rules> unseen_rules(util::Database& database, const state::Context& context,
                           const steering::Rulebook& book, const Rules& rules) {
  const auto held = TRY(state::OpenRules(database).of(context));
  Rules unseen = book.closure(rules);
  std::erase_if(unseen, [&](const Anchor* rule) {
    const auto entry = std::ranges::find(held, rule->key, &state::OpenRules::Entry::key);
    return entry != held.end() && entry->version == util::hash(rule->text);
  });
  return unseen;
}

Result<RuleText> give_rules(const store::Project& project, util::Database& database,
                            const state::Context& context, const Rules& rules, size_t bytes) {
  RuleText given = render_rules(project, rules, bytes);
  for (const Anchor* rule : rules) {
    if (!context.session.empty() && std::ranges::count(given.left, rule) == 0)
      TRY(state::OpenRules(database).set(context, {std::string(rule->key), util::hash(rule->text)}));
  }
  return given;
}

steering::Anchors refresh_pages_with_paths(const Workspace& workspace) {
  auto pages = workspace.list_pages().pages;
  std::erase_if(pages, [](const store::PageFile& page) {
    return page.expired || !store::is_truth(page.kind) || page.kind == store::Kind::agent;
  });
  steering::Anchors anchors(workspace.project(), steering::Anchors::Of::pages);
  anchors.refresh(std::move(pages));
  return anchors;
}

}  // namespace bellek::app
