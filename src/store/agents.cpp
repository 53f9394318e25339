#include "store/agents.hpp"

#include <algorithm>

#include "store/front_matter.hpp"
#include "store/markdown.hpp"
#include "store/wiki_index.hpp"
#include "util/confinement.hpp"
#include "util/environment.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

constexpr std::string_view k_heading = "Knowledge Base";
constexpr std::string_view k_block = "knowledge:index";

// The user's own links may lead anywhere; a project's, only to its own pages.
bool is_definition(const fs::path& file, const fs::path& base) {
  if (!is_markdown(file.string())) return false;
  const auto target = base == util::home_directory() ? file : util::target_inside(file, base);
  return target && is_markdown(target->string());
}

void add_agents(const fs::path& base, const char* folder, std::vector<Agent>& agents) {
  for (const fs::path& entry : util::list_folder(base / folder)) {
    const bool is_folder = util::is_directory(entry);
    const fs::path file = is_folder ? entry / "agent.md" : entry;
    if (!is_definition(file, base)) continue;
    const auto text = util::read_text(file, k_page_limit);
    const std::string stem = (is_folder ? entry.filename() : entry.stem()).string();
    if (!text || util::ascii_lower(stem) == "readme") continue;
    const auto matter = parse_front_matter(*text);
    // Clients know an agent by the name that it gives itself.
    const std::string own_name = matter.text("name");
    const std::string name =
        own_name.empty() || own_name.starts_with('.') || util::contains(own_name, "/") ? stem : own_name;
    if (std::ranges::count(agents, name, &Agent::name) > 0) continue;
    const bool has_folder = util::is_directory(children_folder(base, stem).parent_path());
    agents.push_back({name, file, children_folder(base, has_folder ? stem : name),
                      matter.list(matter.fields.contains("checked-by") ? "checked-by" : "checked_by")});
  }
}

// Its last line is nothing but a link to the child, perhaps after an arrow.
bool is_atls_entry(std::string_view section) {
  static const util::Pattern last_link(R"(\n[^\w\n]*\[Details\]\((?:\./)?children/[^)\n]+\)[\s-]*\z)");
  return last_link.find(section).has_value();
}

// Opens an empty block at the end of the section. atl lists each child there under a heading of its
// own; those entries are derived, and the block takes their place.
std::string with_empty_block(std::string_view text) {
  const std::string markers =
      util::with_line_ends_of(text, fmt::format("\n<!-- {0}:start -->\n<!-- {0}:end -->\n", k_block));
  std::vector<Block> headings = parse_blocks(text);
  std::erase_if(headings, [](const Block& block) { return block.type != Block::Type::heading; });
  auto at = std::ranges::find(headings, util::ascii_lower(k_heading),
                              [](const Block& block) { return util::ascii_lower(block.heading); });
  const std::string_view last_eol = text.ends_with('\n') ? "" : "\n";
  if (at == headings.end())
    return std::string(text) +
           util::with_line_ends_of(text, fmt::format("{}\n## {}\n", last_eol, k_heading)) + markers;

  const auto end_of = [&](auto heading) {
    return heading + 1 == headings.end() ? text.size() : size_t{(heading + 1)->begin};
  };
  std::string result(text.substr(0, end_of(at)));
  for (const int level = at->level; at + 1 != headings.end() && (at + 1)->level > level;) {
    ++at;
    const auto entry = text.substr(at->begin, end_of(at) - at->begin);
    if (!is_atls_entry(entry)) result += entry;
  }
  result.erase(result.find_last_not_of("\r\n") + 1);
  const auto rest = text.substr(end_of(at));
  const std::string eol = util::line_end_of(text);
  return result + eol + markers + (rest.empty() ? "" : eol) + std::string(rest);
}

}  // namespace

std::vector<Agent> list_agents(const fs::path& base) {
  std::vector<Agent> agents;
  for (const char* folder : {".claude/agents", ".gemini/agents"}) add_agents(base, folder, agents);
  std::ranges::sort(agents, {}, &Agent::name);
  return agents;
}

fs::path children_folder(const fs::path& base, std::string_view agent) {
  return base / ".claude/agents" / agent / "children";
}

std::vector<AgentPage> knowledge_of(const Project& project, const Agent& agent, const Listing& listing) {
  const std::string folder = project.display(agent.children) + "/";
  std::vector<AgentPage> pages;
  for (const auto& page : listing.pages) {
    if (!page.path.starts_with(folder) || page.expired) continue;
    if (const auto text = read_page(project, page.path, page.kind))
      pages.push_back({page.path, summary_line(page.path, *text)});
  }
  return pages;
}

bool has_knowledge_block(std::string_view definition) {
  return util::contains(definition, fmt::format("<!-- {}:start", k_block));
}

Result<std::string> with_knowledge_base(std::string_view definition, const Project& project,
                                        const Agent& agent, const std::vector<AgentPage>& pages) {
  GeneratedBlock block{std::string(k_block), {}, [](std::string_view line) {
                         return line.starts_with("- [") && util::contains(line, "children/");
                       }};
  for (const auto& [path, summary] : pages) {
    block.lines.push_back(
        index_line((project.root / path).lexically_relative(agent.file.parent_path()).string(), summary));
  }
  if (has_knowledge_block(definition)) return splice_block(definition, block);
  return pages.empty() ? std::string(definition) : splice_block(with_empty_block(definition), block);
}

}  // namespace bellek::store
