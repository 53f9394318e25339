#include "cli/help.hpp"

#include <array>

#include "util/text.hpp"

namespace bellek::cli {
namespace {

// Each also serves the help of the command that it runs.
constexpr auto k_examples = std::to_array<std::string_view>({
    "init",
    "setup-hooks --client codex --scope project",
    "setup-hooks --remove",
    "import --dry-run",
    "status --line",
    "doctor --fix",
    "report --output report.html",
    "completions bash > ~/.local/share/bash-completion/completions/bellek",
    R"(retrieve "why is a customer charged twice")",
    R"(retrieve --kind decision --explain "job queue")",
    "mute token-refresh",
    R"(learnings add "The sandbox rejects Turkish postcodes on weekends")",
    R"(journal add "Rolled back 4.2: the migration locked orders")",
    "propose --type knowledge --target token-refresh --source journal/2027-01-02.md \\\n"
    "    --evidence tests/auth_test.py --tags auth --expires-when \"changed src/auth.py\" < page.md",
    "why token-refresh",
    "check --base origin/main",
    "approve 3f2a",
    "reject 3f2a --reason one-off",
    R"(expire token-refresh --reason "sessions replaced tokens")",
    R"(map --for "refunds are rounded wrongly")",
    "find parse_config",
    "slice Cart.total",
    "blast src/db.ts",
    "blast --diff main",
    "graph --format mermaid src/api",
    "dump --budget 6000",
    "rule db:migrations",
    "rule --for db/migrations/0042.sql",
    R"(plan set "map callers" "add the new API" "migrate callers")",
    R"(goal set "all tests pass" --session ID)",
    R"(goal pause --reason "which database?")",
    R"(history "why did we drop Redis")",
    "log --limit 5",
});

constexpr std::string_view k_first_steps = R"(Examples:
  bellek init                        Set up this project and your clients
  bellek retrieve "token refresh"    Search the notes
  bellek map --for "fix refunds"     Find the code for a task
  bellek review                      Decide on what agents have learned

`bellek COMMAND --help` says more about each.)";

}  // namespace

std::string closing_help(std::string_view name, std::string_view footer) {
  if (name.empty()) return std::string(k_first_steps);
  std::string examples;
  for (const auto example : k_examples) {
    if (example == name || example.starts_with(std::string(name) + ' '))
      examples += fmt::format("\n  bellek {}", example);
  }
  if (examples.empty()) return std::string(footer);
  return fmt::format("{}{}Examples:{}", footer, footer.empty() ? "" : "\n\n", examples);
}

std::string_view hint_for(std::string_view word) {
  if (util::is_listed(word, "drain bootstrap curate consult"))
    return "it is a skill, so ask your agent for it";
  if (util::is_listed(word, "search query recall")) return "use `bellek retrieve QUERY`";
  if (util::is_listed(word, "uninstall remove"))
    return "`bellek setup-hooks --remove` disconnects the clients";
  return word == "version" ? "use `bellek --version`" : "";
}

std::vector<Option> common_options() {
  return {{"-C", Option::Type::text, "Run as if started in this folder"},
          {"--json", Option::Type::flag, "Print data as JSON"}};
}

}  // namespace bellek::cli
