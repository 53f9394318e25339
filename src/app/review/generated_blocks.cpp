#include "app/review/generated_blocks.hpp"

#include <algorithm>

#include "clients/client.hpp"
#include "store/agents.hpp"
#include "store/rules.hpp"
#include "store/wiki_index.hpp"
#include "util/atomic_file.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"

namespace bellek::app {
namespace {

using Rewrite = std::function<Result<std::string>(const std::string&)>;

void compare(const store::Project& project, const fs::path& file, const Rewrite& rewrite,
             std::vector<BlockChange>& changes) {
  const Result<std::string> before = util::exists(file) ? util::read_file(file) : "";
  auto after = before.and_then(rewrite);
  if (!after)
    after.error().message =
        fmt::format("{} was left as it is: {}", project.display(file), after.error().message);
  if (!after || *after != *before)
    changes.push_back({file, std::move(after), util::hash(before.value_or(""))});
}

void compare_agents(const store::Project& project, const store::Listing& listing, const fs::path& base,
                    std::span<const fs::path> touched, std::vector<BlockChange>& changes) {
  for (const auto& agent : store::list_agents(base)) {
    const bool is_touched = std::ranges::any_of(
        touched, [&](const fs::path& file) { return util::is_within(file, agent.children); });
    if (base != project.root && !is_touched) continue;
    compare(
        project, agent.file,
        [&](const std::string& text) -> Result<std::string> {
          if (!is_touched && !store::has_knowledge_block(text)) return text;
          return store::with_knowledge_base(text, project, agent,
                                            store::knowledge_of(project, agent, listing));
        },
        changes);
  }
}

}  // namespace

std::vector<BlockChange> outdated_blocks(const store::Project& project, const store::Listing& listing,
                                         std::span<const fs::path> touched) {
  const auto rules = store::rules_index(project, listing);
  const auto wiki = store::wiki_index(project, listing, rules);
  std::vector<BlockChange> changes;
  for (const auto& file : clients::instruction_files(project.root)) {
    compare(
        project, file,
        [&](const std::string& text) -> Result<std::string> {
          return store::splice_block(TRY(store::splice_block(text, wiki)), rules);
        },
        changes);
  }
  compare_agents(project, listing, project.root, touched, changes);
  if (!touched.empty() && util::home_directory() != project.root)
    compare_agents(project, listing, util::home_directory(), touched, changes);
  return changes;
}

Result<> write_block(const BlockChange& change) {
  return change.contents.and_then([&](const std::string& text) {
    return util::write_file(change.file, text, {.hash_before = change.hash_before});
  });
}

}  // namespace bellek::app
