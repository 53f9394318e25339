#include "app/briefing.hpp"

#include <algorithm>

#include "app/caveats.hpp"
#include "app/frame.hpp"
#include "learning/lint.hpp"
#include "learning/targets.hpp"
#include "state/queue.hpp"
#include "state/review_log.hpp"
#include "store/agents.hpp"
#include "store/secrets.hpp"
#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

constexpr size_t k_decisions = 3;
constexpr size_t k_stale_named = 3;
constexpr size_t k_knowledge_bytes = 2000;

constexpr std::string_view k_how_to_record =
    "When you learn something that a later conversation would need (a cause that was hard to find, a "
    "decision and its reason, a convention, a correction from the person), record it. Either put a "
    "one-line HTML comment in your answer, outside any code block, where the person also sees it: "
    "<!-- learning: … --> or run `bellek learnings add \"…\"`. Make it stand alone. Leave out routine "
    "work and secrets.\n";

std::string own_page(const store::Project& project, const char* name, store::Kind kind) {
  const std::string path = project.store_name + "/" + name;
  return learning::check_writable(project, path) ? store::read_page(project, path, kind).value_or("") : "";
}

// memory.md with a mark on each stale line.
std::string marked_memory(const store::Project& project) {
  std::string text = store::redact(own_page(project, "memory.md", store::Kind::memory));
  auto conditions = condition_checker(project);
  for (const auto& claim : store::provenances(text)) {
    if (claim.last_line == UINT32_MAX || conditions.staleness(claim).empty()) continue;
    const auto line = util::lines(text).at(claim.last_line - 1);
    text.insert(static_cast<size_t>(line.data() - text.data()) + line.find(store::k_provenance_start),
                "(stale) ");
  }
  return text;
}

// Whole lines only.
std::string lines_within(std::string_view text, size_t bytes) {
  return std::string(text.size() <= bytes ? text : text.substr(0, text.substr(0, bytes).rfind('\n') + 1));
}

// The invariants first; the newest decisions get what room is left.
std::string memory_and_decisions(const store::Project& project, size_t bytes) {
  const std::string memory = learning::briefing_form(marked_memory(project));
  std::string text = lines_within(memory, bytes);
  if (text.size() < memory.size())
    return fmt::format("{}(the rest is in {}/memory.md)\n", text, project.store_name);
  const std::string history = own_page(project, "decisions.md", store::Kind::decision);
  const auto notes = store::parse_page("decisions.md", history, store::Kind::decision).notes;
  for (size_t back = 1; back <= std::min(k_decisions, notes.size()); ++back) {
    const auto& headings = notes[notes.size() - back].sections.front().headings;
    const std::string line =
        headings.empty() ? "" : fmt::format("Decided: {}\n", store::redact(headings.back()));
    if (text.size() + line.size() <= bytes) text += line;
  }
  return text;
}

std::string stale_line(const Workspace& workspace, const recall::Index& index) {
  const auto stale = stale_pages(workspace, index);
  if (stale.empty()) return {};
  std::vector<std::string> names;
  for (const auto& page : std::span(stale).first(std::min(stale.size(), k_stale_named)))
    names.push_back(fmt::format("{}:{}", page.path, page.line));
  return fmt::format("{} stale, so check before relying on: {}{}.\n", util::counted(stale.size(), "note"),
                     fmt::join(names, ", "), stale.size() > names.size() ? ", …" : "");
}

std::string waiting_lines(const Workspace& workspace) {
  const auto learnings =
      workspace.read_state<state::Queue>([](auto& queue) { return queue.size(); }).value_or(0);
  const auto candidates =
      workspace.read_state<state::ReviewLog>([](auto& log) { return log.candidates(state::k_pending); });
  std::string text;
  if (learnings > 0)
    text += fmt::format("{} queued; at a pause in the work, offer to run the drain skill.\n",
                        util::counted(static_cast<size_t>(learnings), "learning"));
  if (candidates && !candidates->empty())
    text += fmt::format("{} waiting for the person, who can type `bellek review`.\n",
                        util::counted(candidates->size(), "candidate"));
  return text;
}

std::string knowledge_index(const Workspace& workspace, std::string_view agent_name) {
  const auto listing = workspace.list_pages();
  std::string index;
  for (const fs::path& base : {workspace.project().root, util::home_directory()}) {
    const auto agents = store::list_agents(base);
    const auto defined = std::ranges::find(agents, agent_name, &store::Agent::name);
    const store::Agent agent = defined != agents.end()
                                   ? *defined
                                   : store::Agent{.children = store::children_folder(base, agent_name)};
    for (const auto& [path, summary] : store::knowledge_of(workspace.project(), agent, listing))
      index += fmt::format("- {} — {}\n", path, summary);
  }
  return index.empty() ? ""
                       : "Your own knowledge; read a page that matches your task:\n" +
                             lines_within(index, k_knowledge_bytes);
}

}  // namespace

std::string session_briefing(const Workspace& workspace, const recall::Index& index, std::string_view session,
                             bool headless) {
  const std::string notes = memory_and_decisions(workspace.project(), learning::k_memory_limit + 300);
  std::string text =
      notes.empty() ? "" : framed("What every agent in this project should know:\n" + notes) + "\n";
  text +=
      fmt::format("bellek keeps this project's memory. {}{}", k_how_to_record, stale_line(workspace, index));
  if (!headless) text += waiting_lines(workspace);
  if (!session.empty())
    text += fmt::format("This conversation's id is {}.\n", util::shorten(util::one_line(session), 100));
  return std::string(util::trim(text));
}

std::string subagent_briefing(const Workspace& workspace, std::string_view agent_name) {
  const std::string text = memory_and_decisions(workspace.project(), learning::k_memory_limit) +
                           (agent_name.empty() ? "" : knowledge_index(workspace, agent_name));
  return text.empty() ? "" : framed(text);
}

std::string nudge() {
  return "bellek: this conversation has gone a long way with no learning recorded. If something in it would "
         "help a later "
         "one, add a line <!-- learning: … --> to your answer; if not, carry on.";
}

}  // namespace bellek::app
