#include "learning/origins.hpp"

#include <algorithm>

#include "learning/decisions.hpp"
#include "learning/targets.hpp"
#include "recall/caveats.hpp"
#include "recall/conditions.hpp"
#include "recall/staleness.hpp"
#include "store/agents.hpp"
#include "store/history.hpp"
#include "store/page.hpp"
#include "store/provenance.hpp"
#include "store/secrets.hpp"
#include "util/environment.hpp"
#include "util/markdown.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

constexpr std::array k_why_keys = {"type",          "source",        "evidence",     "tags",
                                   "approved_by",   "approved_on",   "confirmed_by", "confirmed_on",
                                   "expires_when",  "superseded_by", "expired_on",   "expired_by",
                                   "expired_reason"};

Json add_claim(Output& out, const store::Provenance& claim, recall::ConditionChecker& conditions) {
  Json data = Json::object();
  for (const char* key : k_why_keys) {
    if (const std::string value = claim.fields.text(key); !value.empty()) data[key] = value;
  }
  const std::string stale = conditions.staleness(claim);
  if (!stale.empty()) data["stale"] = stale;
  for (const auto& [key, value] : data.items()) out.line("  {:<15} {}", key, value.get<std::string>());
  return data;
}

void add_history(Output& out, const Workspace& workspace, std::string_view path) {
  const std::string mark = store::page_mark(path);
  out.data["history"] = Json::array();
  for (const auto& file : workspace.list_pages().pages) {
    const std::string raw = file.kind == store::Kind::journal
                                ? store::read_page(workspace.project(), file.path, file.kind).value_or("")
                                : "";
    if (!util::contains(raw, mark)) continue;
    const std::string text = store::redact(raw);
    for (const auto& [marks, begin, end, line] : store::parse_entries(file.path, text, file.kind)) {
      if (marks.page != mark) continue;
      const std::string words = store::words_of(std::string_view(text).substr(begin, end - begin));
      out.data["history"].push_back({{"path", file.path}, {"line", line}, {"outcome", marks.outcome}});
      out.line("  {}:{}: {}", file.path, line, words.substr(0, words.find('\n')));
    }
  }
}

}  // namespace

Result<Output> why(const Workspace& workspace, std::string_view page) {
  const store::Project& project = workspace.project();
  auto named = find_page(workspace, page, Among::current);
  if (!named && named.error().fault == Fault::missing) named = find_page(workspace, page, Among::expired);
  const auto file = TRY(std::move(named));
  const std::string text = store::redact(TRY(store::read_page(project, file.path, file.kind)));
  auto conditions = recall::condition_checker(project);
  Output out{.data = {{"path", file.path}, {"expired", file.expired}}};
  out.line("{}{}", file.path, file.expired ? " (expired)" : "");
  for (const auto& claim : store::provenances(text)) {
    if (claim.is_whole_page()) {
      out.data.update(add_claim(out, claim, conditions));
      continue;
    }
    out.line("line {}: {}", claim.first_line,
             util::trim(util::without_comments(util::lines(text).at(claim.first_line - 1))));
    out.data["claims"].push_back(add_claim(out, claim, conditions));
    out.data["claims"].back()["line"] = claim.first_line;
  }
  if (!out.data.contains("approved_by") && !out.data.contains("claims"))
    out.line("  No approval is recorded: it was written by hand. `git log` knows by whom.");
  auto database = workspace.open_state(state::Caller::reader);
  out.data["unreviewed"] = database && recall::is_unreviewed(project, *database, file.path);
  if (out.data["unreviewed"])
    out.line("  Unreviewed: an agent edited it directly, and that is not committed.");
  add_history(out, workspace,
              file.expired ? restored_path(project, file.path).value_or(file.path) : file.path);
  return out;
}

Result<Output> list_agents(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  auto agents = store::list_agents(project, project.root);
  for (auto& own : store::list_agents(project, util::home_directory())) {
    if (std::ranges::count(agents, own.name, &store::Agent::name) == 0) agents.push_back(std::move(own));
  }
  const auto listing = workspace.list_pages();
  Output out{.data = Json::array()};
  out.line("{}", agents.empty() ? fmt::format("No agent is defined in {}.",
                                              fmt::join(project.client_folders.agents, " or "))
                                : fmt::format("{:<24} {:<32} knowledge", "agent", "checked by"));
  for (const auto& agent : agents) {
    std::vector<std::string> topics;
    for (const auto& page : store::knowledge_of(project, agent, listing))
      topics.push_back(store::topic_of(page.path));
    const std::string checks =
        store::redact(util::one_line(fmt::to_string(fmt::join(agent.checked_by, ", "))));
    const bool is_gap = checks.empty() || util::ascii_lower(checks) == "none";
    out.data.push_back({{"name", agent.name},
                        {"path", project.display(agent.file)},
                        {"knowledge", topics},
                        {"checked_by", checks},
                        {"gap", is_gap}});
    out.line("{:<24} {:<32} {}{}{}",
             util::is_within(agent.file, project.root) ? agent.name : agent.name + " (yours)",
             is_gap ? "gap: nothing checks it" : checks, util::counted(topics.size(), "page"),
             topics.empty() ? "" : ": ", util::shorten(fmt::to_string(fmt::join(topics, ", ")), 80));
  }
  return out;
}

}  // namespace bellek::learning
