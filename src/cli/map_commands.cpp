#include "cli/command.hpp"
#include "map/operations.hpp"

namespace bellek::cli {
namespace {

using enum Option::Type;

Option budget() {
  return {"--budget", number, "The most bytes of text to print; 6000 by default"};
}

Option paths() {
  return {"PATH", words, "Only these files or folders; in several repositories, one map of them all"};
}

map::CodeRequest request_from(const Arguments& given, size_t default_budget = map::CodeRequest().budget) {
  return {given.folder,
          given.list("PATH"),
          given.number("--budget", default_budget),
          given.number("--limit", SIZE_MAX),
          given.json,
          given.access};
}

Result<Output> run_blast(const Arguments& given) {
  if (given.has("--diff")) {
    // A flag's value is "true" unless it was written as --diff=REV.
    const std::string revision = given.has("TARGET") ? given.text("TARGET") : given.list("--diff").back();
    return map::blast_diff(request_from(given), revision == "true" ? "HEAD" : revision);
  }
  if (!given.has("TARGET")) return fail(Fault::misuse, "blast needs a file, a symbol or --diff");
  return map::blast(request_from(given), given.text("TARGET"));
}

Result<Output> run_graph(const Arguments& given) {
  return map::code_graph(request_from(given, SIZE_MAX), given.text("--format"));
}

constexpr const char* k_symbol_help = "NAME, Class.method, PATH#NAME or PATH:LINE";

}  // namespace

CommandGroup map_commands() {
  return {
      "Map",
      {{"map",
        "Rank the code, for orientation or for a task",
        {paths(),
         {"--for", text, "The task, in English or Turkish; an issue or a stack trace will do"},
         budget(),
         {"--limit", number, "The most files to list"}},
        [](const Arguments& given) { return map::code_map(request_from(given), given.text("--for")); }},
       {"find",
        "List the definitions of a name",
        {{"NAME", text, "A name, Class.method, or part of a name", {}, true},
         budget(),
         {"--limit", number, "The most definitions to list"}},
        [](const Arguments& given) { return map::find_symbol(request_from(given), given.text("NAME")); }},
       {"slice",
        "Show one symbol's code, with its callers and callees",
        {{"SYMBOL", text, k_symbol_help, {}, true}, budget()},
        [](const Arguments& given) { return map::slice_symbol(request_from(given), given.text("SYMBOL")); }},
       {"blast",
        "Show what may break if a file or a symbol changes",
        {{"TARGET", text, "A file or a symbol; with --diff, the revision to compare with"},
         {"--diff", flag, "Start from what differs from HEAD, or from the revision given"},
         budget()},
        run_blast},
       {"graph",
        "Print all imports and calls",
        {paths(),
         {"--format", text, "dot and mermaid draw the imports", {"text", "dot", "mermaid"}},
         {"--budget", number, "The most bytes of text to print; no limit by default"}},
        run_graph}}};
}

}  // namespace bellek::cli
