#include "app/review/agents.hpp"

#include <algorithm>

#include "store/agents.hpp"
#include "store/page.hpp"
#include "store/secrets.hpp"
#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::app {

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

}  // namespace bellek::app
