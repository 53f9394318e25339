// JavaScript, TypeScript, and the scripts of Vue and Svelte.
#include "code/modules.hpp"
#include "code/reader.hpp"

extern "C" const TSLanguage* tree_sitter_javascript();
extern "C" const TSLanguage* tree_sitter_typescript();
extern "C" const TSLanguage* tree_sitter_tsx();

namespace bellek::code {
namespace {

constexpr std::string_view k_default = "default";
constexpr auto k_exported = Import::Role::exported;

bool read_import_statement(Reader& reader, Node node) {
  const Node required = node["#import_require_clause"];
  const std::string_view module = reader.unquoted(node["source #import_require_clause/source"]);
  const auto clauses = node["#import_clause"].children();
  reader.add_import(module, "", reader.text(required["<"]));
  for (const Node clause : clauses) {
    if (clause.type() == "identifier") reader.add_import(module, k_default, reader.text(clause));
    if (clause.type() == "namespace_import") reader.add_import(module, "", reader.text(clause["<"]));
    if (clause.type() != "named_imports") continue;
    for (const Node item : clause.children())
      reader.add_import(module, reader.unquoted(item["name"]), reader.text(item["alias name"]));
  }
  return false;
}

bool read_export(Reader& reader, Node node) {
  const std::string_view module = reader.unquoted(node["source"]);
  const Node list = node["#export_clause"];
  for (const Node item : list.children())
    reader.add_import(module, reader.unquoted(item["name"]), reader.unquoted(item["alias name"]), k_exported);
  if (const Node space = node["#namespace_export"]) {
    reader.add_import(module, "", reader.text(space["<"]), k_exported);
  } else if (!module.empty() && !list) {
    reader.add_import(module, k_wildcard, "", k_exported);
  } else if (node.has_token(k_default) || node.has_token("=")) {
    const Node name = node["declaration/name value/name value/#arguments/#identifier #identifier"];
    if (name) reader.add_import("", reader.text(name), k_default, k_exported);
  }
  return module.empty() && !list;
}

// The module of `require("x")` or `import("x")`; empty for anything else.
std::string_view loaded_module(const Reader& reader, Node call) {
  if (call.type() == "await_expression") call = call["<"];
  const std::string_view callee = reader.text(call["function"]);
  return callee == "require" || callee == "import" ? reader.unquoted(call["arguments/#string"]) : "";
}

bool read_call(Reader& reader, Node node) {
  const std::string_view module = loaded_module(reader, node);
  if (!module.empty()) reader.add_import(module, "", "");
  return module.empty();
}

bool read_declarator(Reader& reader, Node node) {
  const Node name = node["name"];
  const std::string_view module = loaded_module(reader, node["value/object value"]);
  if (module.empty()) return true;
  if (name.type() == "identifier") {
    reader.add_import(module, reader.text(node["value/property"]), reader.text(name));
    return false;
  }
  for (const Node item : name.children())
    reader.add_import(module, reader.text(item["key left ."]), reader.text(item["value left ."]));
  return false;
}

void export_object(Reader& reader, Node value) {
  const Node name = value.type() == "identifier" ? value : value["name constructor"];
  if (name) reader.add_import("", reader.text(name), k_default, k_exported);
  if (name && value["parameters"]) reader.define(Kind::function, name);
  if (const auto module = loaded_module(reader, value); !module.empty())
    reader.add_import(module, k_wildcard, "", k_exported);
  if (value.type() != "object") return;
  for (const Node item : value.children()) {
    if (item["value"].type() == "identifier")
      reader.add_import("", reader.text(item["value"]), reader.unquoted(item["key"]), k_exported);
  }
}

// CommonJS's exports, prototypes' methods and constructors' fields.
bool read_assignment(Reader& reader, Node node) {
  const Node name = node["left/property"];
  const Node value = node["right"];
  const std::string_view object = reader.text(node["left/object"]);
  if (object == "this") reader.define_field(name, reader.route(value));
  if (!name || reader.in_function()) return true;
  const bool is_export = object == "exports" || object == "module.exports";
  if (object == "module") {
    if (reader.text(name) == "exports") export_object(reader, value);
  } else if (value["body"]) {
    reader.define(Kind::function, name, "", is_export ? "" : object.substr(0, object.find(".prototype")));
  } else if (is_export && value.type() == "identifier") {
    reader.add_import("", reader.text(value), reader.text(name), k_exported);
  } else if (is_export) {
    reader.define(Kind::variable, name, reader.route(value));
  }
  return true;
}

// The methods of `const api = { get() {} }` are that variable's members.
bool read_method_definition(Reader& reader, Node node) {
  const bool is_pair = node.type() == "pair";
  if (reader.ancestor().type() != "object" || (is_pair && !node["value/parameters value/parameter"]))
    return true;
  const Node holder = reader.ancestor(2);
  const bool is_named = holder.type() == "variable_declarator" && !reader.in_function();
  if (is_pair && reader.in_function()) return true;
  reader.define(Kind::function, node["name key"], "", is_named ? reader.text(holder["name"]) : "");
  return true;
}

// `constructor(private db: Database)` also declares a field.
bool read_parameter_property(Reader& reader, Node node) {
  if (node["#accessibility_modifier"] || node.has_token("readonly"))
    reader.define_field(node["pattern"], reader.route(node["type"]));
  return true;
}

// A lower-case tag is HTML.
bool skip_html_tag(Reader& reader, Node node) {
  const std::string_view name = reader.text(node["name"]);
  if (!name.empty() && name[0] >= 'a' && !node["name/property"]) reader.claim(node["name"]);
  return true;
}

std::string scripts_of(std::string_view source) {
  std::string code(source);
  size_t kept_until = 0;
  const auto blank = [&](size_t end) {
    for (size_t at = kept_until; at < std::min(end, code.size()); ++at)
      code[at] = code[at] == '\n' ? '\n' : ' ';
  };
  for (size_t tag = source.find("<script"); tag != std::string_view::npos;
       tag = source.find("<script", kept_until)) {
    size_t end = tag;
    // An attribute's value may hold a `>`, as `generic="T extends Item<U>"` does.
    for (bool is_quoted = false; end < source.size() && (is_quoted || source[end] != '>'); ++end)
      is_quoted = is_quoted != (source[end] == '"');
    blank(end + 1);
    kept_until = source.find("</script", end);
  }
  blank(code.size());
  return code;
}

std::vector<Rule> script_rules() {
  using enum Rule::Action;
  return {
      {function, "function_declaration generator_function_declaration", "name", "return_type"},
      {function, "function_signature method_signature abstract_method_signature", "name", "return_type"},
      {.action = function,
       .types = "method_definition",
       .type = "return_type",
       .hook = read_method_definition},
      {.types = "pair", .hook = read_method_definition},
      {type, "class_declaration abstract_class_declaration class", "name", "#class_heritage"},
      {type, "interface_declaration", "name", "#extends_type_clause"},
      {type, "type_alias_declaration enum_declaration", "name", "value"},
      {module, "internal_module", "name", "", "body"},
      {.action = decorated, .types = "export_statement", .hook = read_export},
      {decorated, "lexical_declaration variable_declaration ambient_declaration"},
      {.action = variable,
       .types = "variable_declarator",
       .type = "type",
       .value = "value",
       .hook = read_declarator},
      {variable, "public_field_definition field_definition property_signature", "name property", "type",
       "value"},
      {.action = parameter,
       .types = "required_parameter optional_parameter",
       .name = "pattern",
       .type = "type",
       .hook = read_parameter_property},
      {parameter, "type_parameter"},
      {.types = "formal_parameters", .hook = read_parameters},
      {pattern, "object_pattern array_pattern rest_pattern"},
      {pattern, "pair_pattern assignment_pattern object_assignment_pattern", "", "", "left value"},
      {lambda, "arrow_function function_expression generator_function", "parameter"},
      {scope, "statement_block for_statement for_in_statement catch_clause function_type call_signature",
       "parameter left"},
      {.action = call, .types = "call_expression", .name = "function", .hook = read_call},
      {call, "new_expression", "constructor"},
      {.action = call, .types = "jsx_opening_element jsx_self_closing_element", .hook = skip_html_tag},
      {member, "member_expression", "property", "", "object"},
      {member, "nested_type_identifier", "name", "", "module"},
      {identifier,
       "identifier type_identifier shorthand_property_identifier shorthand_property_identifier_pattern"},
      {key, "property_identifier private_property_identifier"},
      {self, "this"},
      {super, "super"},
      {wrapper,
       "parenthesized_expression await_expression non_null_expression type_annotation generic_type "
       "satisfies_expression union_type",
       "", "", "<"},
      {wrapper, "as_expression", "", "", ">"},
      {literal, "string template_string array regex number predefined_type array_type"},
      {ignored, "jsx_closing_element"},
      {.types = "import_statement", .hook = read_import_statement},
      {.types = "assignment_expression", .hook = read_assignment},
  };
}

}  // namespace

void describe_javascript(Languages& languages) {
  const Linking linking{.family = "javascript", .modules = javascript_modules, .marks_exports = true};
  languages.push_back({"JavaScript", ".js .jsx .mjs .cjs", tree_sitter_javascript, linking, script_rules()});
  languages.push_back({"TypeScript", ".ts .mts .cts", tree_sitter_typescript, linking, script_rules()});
  languages.push_back({"TSX", ".tsx", tree_sitter_tsx, linking, script_rules()});
  languages.push_back(
      {"Vue and Svelte", ".vue .svelte", tree_sitter_typescript, linking, script_rules(), "", scripts_of});
}

}  // namespace bellek::code
