#include "code/modules.hpp"
#include "code/reader.hpp"

extern "C" const TSLanguage* tree_sitter_bash();

namespace bellek::code {
namespace {

// Of `"$(dirname "$0")/lib.sh"` only the literal end can be known.
bool read_command(Reader& reader, Node node) {
  const std::string_view name = reader.text(node["name"]);
  if (name != "source" && name != ".") {
    if (node["name/#word"]) reader.add_use("", node["name"], true);
    return true;
  }
  std::string path(reader.text(node["argument"]));
  if (const size_t variable = path.rfind('$'); variable != std::string::npos)
    path.erase(0, path.find('/', std::max(variable, path.find_last_of(")}") + 1)) + 1);
  std::erase_if(path, [](char c) { return c == '"' || c == '\''; });
  reader.add_import(path, k_wildcard, "");
  return true;
}

bool notice_script(Reader& reader, Node node) {
  reader.facts().summary.is_program = reader.text(node).starts_with("#!");
  return true;
}

}  // namespace

void describe_bash(Languages& languages) {
  languages.push_back({
      .name = "Bash",
      .extensions = ".sh .bash",
      .grammar = tree_sitter_bash,
      .linking = {.family = "bash", .modules = script_modules},
      .rules =
          {
              {Rule::Action::function, "function_definition"},
              {.types = "command", .hook = read_command},
              {.types = "program", .hook = notice_script},
          },
  });
}

}  // namespace bellek::code
