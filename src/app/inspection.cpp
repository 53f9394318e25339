#include "app/inspection.hpp"

#include <algorithm>

#include "app/caveats.hpp"
#include "app/index_blocks.hpp"
#include "app/page_names.hpp"
#include "app/rules.hpp"
#include "learning/lint.hpp"
#include "learning/targets.hpp"
#include "store/agents.hpp"
#include "store/secrets.hpp"
#include "util/environment.hpp"
#include "util/parallel.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

using learning::Problem;

constexpr std::array k_why_keys = {"type",          "source",        "evidence",     "tags",
                                   "approved_by",   "approved_on",   "confirmed_by", "confirmed_on",
                                   "expires_when",  "superseded_by", "expired_on",   "expired_by",
                                   "expired_reason"};

Json add_claim(Output& out, const store::Provenance& claim, learning::ConditionChecker& conditions) {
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
    for (const auto& [marks, begin, end, line] :
         store::entries_of(store::parse_page(file.path, text, file.kind), text)) {
      if (marks.page != mark) continue;
      const std::string words = store::words_of(std::string_view(text).substr(begin, end - begin));
      out.data["history"].push_back({{"path", file.path}, {"line", line}, {"outcome", marks.outcome}});
      out.line("  {}:{}: {}", file.path, line, words.substr(0, words.find('\n')));
    }
  }
}

bool is_own(const store::Project& project, std::string_view path) {
  return path.starts_with(project.store_name + "/") || path.starts_with(".claude/agents/");
}

std::vector<Problem> problems_of(const store::Project& project, const store::PageFile& page,
                                 const steering::Rulebook& rules, learning::ConditionChecker& conditions) {
  const auto text = store::read_page(project, page.path, page.kind);
  if (!text) return {{page.path, 1, text.error().message}};
  auto problems = learning::lint_page(project, page, *text, conditions);
  std::ranges::move(rule_problems(rules, page, *text), std::back_inserter(problems));
  return problems;
}

std::vector<Problem> page_problems(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  auto [pages, skipped] = workspace.list_pages();
  std::erase_if(pages, [&](const store::PageFile& page) { return !is_own(project, page.path); });
  const steering::Rulebook rules(project);
  std::vector<std::vector<Problem>> by_page(pages.size());
  const unsigned threads = util::core_count();
  util::parallel_for(threads, threads, [&](size_t thread) {
    auto conditions = condition_checker(project);
    for (size_t at = thread; at < pages.size(); at += threads)
      by_page[at] = problems_of(project, pages[at], rules, conditions);
  });
  std::vector<Problem> problems;
  for (auto& some : by_page) std::ranges::move(some, std::back_inserter(problems));
  for (const auto& cause : skipped) {
    if (is_own(project, cause)) problems.push_back({project.store_name, 1, cause});
  }
  return problems;
}

void add_block_problems(const Workspace& workspace, std::vector<Problem>& problems) {
  for (const auto& [file, contents, hash_before] : outdated_blocks(workspace)) {
    const auto now = util::read_file(file);
    if (!now) continue;  // which clients are installed is not the store's affair
    const std::string wanted = contents.value_or(*now);
    const auto line =
        1 + static_cast<size_t>(std::count(now->begin(), std::ranges::mismatch(*now, wanted).in1, '\n'));
    const char* cause = util::contains(*now, "<<<<<<<") ? "has a conflict marker" : "is out of date";
    problems.push_back({workspace.project().display(file), contents ? line : 1,
                        contents ? fmt::format("the index block {}; run `bellek doctor --fix`", cause)
                                 : contents.error().message});
  }
}

Result<> add_history_problems(const Workspace& workspace, const std::string& base,
                              std::vector<Problem>& problems) {
  const store::Project& project = workspace.project();
  const git::Repository repository = workspace.repository();
  const std::string commit = TRY(repository.fork_point(base));
  for (const char* history : {"journal", "decisions.md"}) {
    for (const auto& file : TRY(repository.altered_since(commit, (project.store() / history).string()))) {
      const std::string path = project.display(repository.root() / file);
      const auto before = util::as_text(TRY(repository.file_at(commit, file)), path);
      if (!before || !store::is_markdown(path)) continue;
      const std::string after = store::read_page(project, path, store::Kind::journal).value_or("");
      std::ranges::move(learning::altered_entries(path, *before, after), std::back_inserter(problems));
    }
  }
  return {};
}

}  // namespace

Result<Output> why(const Workspace& workspace, std::string_view page) {
  const store::Project& project = workspace.project();
  auto named = find_page(workspace, page, Among::current);
  if (!named && named.error().fault == Fault::missing) named = find_page(workspace, page, Among::expired);
  const auto file = TRY(std::move(named));
  const std::string text = store::redact(TRY(store::read_page(project, file.path, file.kind)));
  auto conditions = condition_checker(project);
  Output out{.data = {{"path", file.path}, {"expired", file.expired}}};
  out.line("{}{}", file.path, file.expired ? " (expired)" : "");
  for (const auto& claim : store::provenances(text)) {
    if (claim.last_line == UINT32_MAX) {
      out.data.update(add_claim(out, claim, conditions));
      continue;
    }
    out.line("line {}: {}", claim.first_line,
             util::trim(store::without_comments(util::lines(text).at(claim.first_line - 1))));
    out.data["claims"].push_back(add_claim(out, claim, conditions));
    out.data["claims"].back()["line"] = claim.first_line;
  }
  if (!out.data.contains("approved_by") && !out.data.contains("claims"))
    out.line("  No approval is recorded: it was written by hand. `git log` knows by whom.");
  auto database = workspace.open_state(state::Caller::reader);
  out.data["unreviewed"] = database && is_unreviewed(project, *database, file.path);
  if (out.data["unreviewed"])
    out.line("  Unreviewed: an agent edited it directly, and that is not committed.");
  add_history(out, workspace,
              file.expired ? learning::restored_path(project, file.path).value_or(file.path) : file.path);
  return out;
}

Result<Output> check_store(const Workspace& workspace, const std::string& base) {
  auto problems = page_problems(workspace);
  add_block_problems(workspace, problems);
  if (!base.empty()) TRY(add_history_problems(workspace, base, problems));
  Output out{.data = Json::array()};
  for (const auto& [path, line, message, is_warning] : problems) {
    out.data.push_back(
        {{"path", path}, {"line", line}, {"level", is_warning ? "warning" : "error"}, {"message", message}});
    out.line("{}:{}: {}{}", path, line, is_warning ? "warning: " : "", message);
    out.has_findings = out.has_findings || !is_warning;
  }
  if (problems.empty()) out.warn("the store is clean");
  return out;
}

Result<Output> list_agents(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  auto agents = store::list_agents(project.root);
  for (auto& own : store::list_agents(util::home_directory())) {
    if (std::ranges::count(agents, own.name, &store::Agent::name) == 0) agents.push_back(std::move(own));
  }
  const auto listing = workspace.list_pages();
  Output out{.data = Json::array()};
  out.line("{}", agents.empty() ? "No agent is defined in .claude/agents or .gemini/agents."
                                : fmt::format("{:<24} {:<32} knowledge", "agent", "checked by"));
  for (const auto& agent : agents) {
    std::vector<std::string> topics;
    for (const auto& page : store::knowledge_of(project, agent, listing))
      topics.push_back(store::topic_of(page.path));
    const std::string checks =
        store::redact(util::one_line(fmt::format("{}", fmt::join(agent.checked_by, ", "))));
    const bool is_gap = checks.empty() || util::ascii_lower(checks) == "none";
    out.data.push_back({{"name", agent.name},
                        {"path", project.display(agent.file)},
                        {"knowledge", topics},
                        {"checked_by", checks},
                        {"gap", is_gap}});
    out.line("{:<24} {:<32} {}{}{}",
             util::is_within(agent.file, project.root) ? agent.name : agent.name + " (yours)",
             is_gap ? "gap: nothing checks it" : checks, util::counted(topics.size(), "page"),
             topics.empty() ? "" : ": ", util::shorten(fmt::format("{}", fmt::join(topics, ", ")), 80));
  }
  return out;
}

}  // namespace bellek::app
