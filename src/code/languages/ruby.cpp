#include "code/modules.hpp"
#include "code/reader.hpp"
#include "util/text.hpp"

extern "C" const TSLanguage* tree_sitter_ruby();

namespace bellek::code {
namespace {

bool read_ruby_call(Reader& reader, Node node) {
  const std::string_view method = reader.text(node["method"]);
  const Node argument = node["arguments/>"];
  if (node["receiver"]) return true;
  if (util::is_listed(method, "require require_relative load autoload") && argument.type() == "string") {
    reader.add_import((method == "require_relative" ? "./" : "") + std::string(reader.unquoted(argument)), "",
                      "");
    return false;
  }
  if (util::is_listed(method, "include extend prepend") && reader.current_type() != k_none) {
    FactsBuilder& facts = reader.facts();
    const std::string mixin = reader.route(argument);
    Text& bases = facts.definitions[reader.current_type()].type;
    bases = facts.text(bases == 0 ? mixin : std::string(facts[bases]) + ',' + mixin);
  }
  return true;
}

bool read_ruby_assignment(Reader& reader, Node node) {
  const Node name = node["left"];
  if (name.type() == "instance_variable") reader.define_field(name, reader.route(node["right"]));
  return true;
}

// Any file may reopen the `A` of `A::B`, so naming it depends on none of them.
bool skip_namespace(Reader& reader, Node node) {
  reader.claim(node["scope/name scope"]);
  return true;
}

// A name that is no local variable is a call, even with no parentheses.
bool read_bare_name(Reader& reader, Node node) {
  if (!reader.is_claimed(node) && reader.route(node) == reader.text(node)) reader.add_use("", node, true);
  return true;
}

}  // namespace

void describe_ruby(Languages& languages) {
  using enum Rule::Action;
  languages.push_back({
      .name = "Ruby",
      .extensions = ".rb .rake",
      .grammar = tree_sitter_ruby,
      .linking = {.family = "ruby",
                  .modules = script_modules,
                  .shares_space = true,
                  .implicit_self = true,
                  .open_types = true,
                  .use_is_import = true,
                  .constructor = "new"},
      .rules =
          {
              {function, "method singleton_method"},
              {type, "class module", "name", "superclass"},
              {.action = variable,
               .types = "assignment",
               .name = "left",
               .value = "right",
               .hook = read_ruby_assignment},
              {parameter, "method_parameters block_parameters lambda_parameters", "."},
              {pattern, "left_assignment_list destructured_parameter"},
              {pattern,
               "optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter",
               "", "", "name"},
              {scope, "block do_block lambda"},
              {.action = call,
               .types = "call",
               .name = "method",
               .value = "receiver",
               .hook = read_ruby_call},
              {.action = member, .types = "scope_resolution", .value = "scope", .hook = skip_namespace},
              {.action = identifier, .types = "identifier", .hook = read_bare_name},
              {identifier, "constant instance_variable"},
              {self, "self"},
              {literal, "string array hash integer simple_symbol"},
          },
  });
}

}  // namespace bellek::code
