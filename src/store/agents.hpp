#pragma once

#include <string>
#include <vector>

#include "store/generated_block.hpp"
#include "store/sources.hpp"

namespace bellek::store {

// A subagent's definition, in the project or in the user's home.
struct Agent {
  std::string name;
  fs::path file;      // agent.md in its folder, or the flat <name>.md
  fs::path children;  // its knowledge; the folder may not exist
  std::vector<std::string> checked_by;
};

// The agents that are defined under `base`, a project's root or a home, by name.
std::vector<Agent> list_agents(const Project& project, const fs::path& base);

fs::path children_folder(const Project& project, const fs::path& base, std::string_view agent);

struct AgentPage {
  std::string path;  // as the project shows it
  std::string summary;
};

std::vector<AgentPage> knowledge_of(const Project& project, const Agent& agent, const Listing& listing);

bool has_knowledge_block(std::string_view definition);

// The block that lists an agent's pages in its definition.
GeneratedBlock knowledge_index(const Project& project, const Agent& agent, const Listing& listing);

// The agent's definition with that block under `## Knowledge Base`, which is added if need be. What the
// section held stays, and a page that has an entry there gets no line.
Result<Spliced> with_knowledge_base(std::string_view definition, GeneratedBlock block,
                                    const WasGenerated& was_generated);

}  // namespace bellek::store
