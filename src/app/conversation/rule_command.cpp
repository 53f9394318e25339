#include "app/conversation/rule_command.hpp"

#include <algorithm>

#include "app/conversation/rules.hpp"
#include "app/places.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

using steering::Anchor;
using steering::Rules;

constexpr size_t k_key_bytes = 240;

Json data_of(const Anchor& rule) {
  return {{"key", rule.key},   {"importance", rule.importance},
          {"when", rule.when}, {"path", rule.path},
          {"line", rule.line}, {"text", rule.text}};
}

void list_rules(const steering::Rulebook& book, Output& out) {
  for (const Anchor& rule : book.all()) {
    if (book.find(rule.key) != &rule) continue;
    out.data.push_back(data_of(rule));
    out.line("[#{}] · {} · {}", rule.key, rule.importance, rule.when);
  }
}

void add_pages(const Workspace& workspace, const std::vector<std::string>& paths, Output& out) {
  const steering::Anchors pages = refresh_pages_with_paths(workspace);
  for (const Anchor& page : pages.all()) {
    if (std::ranges::any_of(paths, [&](const std::string& path) { return page.covers(path); }))
      out.line("See also {}{}{}", page.path, page.when.empty() ? "" : " — ", page.when);
  }
}

}  // namespace

std::string no_such_rule(const steering::Rulebook& book, std::string_view typed) {
  const std::string key = util::shorten(steering::bare_key(typed), k_key_bytes);
  const auto broken = std::ranges::find(book.all(), key, &Anchor::key);
  if (broken != book.all().end()) return fmt::format("[#{}] is malformed, so it is not in force", key);
  const auto nearest = book.nearest(key);
  return nearest.empty() ? fmt::format("there is no rule [#{}], nor any other", key)
                         : fmt::format("there is no rule [#{}]; the nearest is [#{}]", key, nearest);
}

Result<Output> show_rules(const Workspace& workspace, const std::vector<std::string>& keys,
                          const fs::path& folder, const std::vector<std::string>& files) {
  const store::Project& project = workspace.project();
  const steering::Rulebook book(project);
  Output out{.data = Json::array()};
  for (const Anchor& rule : book.all()) {
    if (!rule.problem.empty()) out.warn(fmt::format("{}:{}: {}", rule.path, rule.line, rule.problem));
  }
  if (keys.empty() && files.empty()) list_rules(book, out);
  Rules wanted;
  for (const auto& key : keys) {
    if (const Anchor* rule = book.find(key)) {
      wanted.push_back(rule);
    } else {
      out.add_finding(no_such_rule(book, key));
    }
  }
  std::vector<std::string> paths;
  for (const auto& file : files) {
    const auto place = place_of(project, folder / file);
    if (!place) return fail(Fault::invalid, "{} is outside the project", file);
    paths.push_back(place->path);
    std::ranges::copy(book.for_file(place->path), std::back_inserter(wanted));
  }
  for (const Anchor* rule : book.closure(wanted)) {
    out.data.push_back(data_of(*rule));
    out.line("{}{}", out.text.empty() ? "" : "\n", render_anchor(project, *rule));
  }
  if (!paths.empty()) add_pages(workspace, paths, out);
  if (out.text.empty() && !out.has_findings)
    out.warn(files.empty() ? "there are no rules in " + project.store_name + "/rules/" : "no rule applies");
  return out;
}

}  // namespace bellek::app
