#include "code/modules.hpp"
#include "code/reader.hpp"

extern "C" const TSLanguage* tree_sitter_go();

namespace bellek::code {
namespace {

bool read_package(Reader& reader, Node node) {
  reader.facts().summary.package = reader.facts().text(reader.text(node["<"]));
  return false;
}

// With no alias the name is the package's own, which only its files can tell.
bool read_import(Reader& reader, Node node) {
  const std::string_view alias = reader.text(node["name"]);
  reader.add_import(reader.unquoted(node["path"]), alias == "." ? k_wildcard : "", alias);
  return false;
}

bool read_method(Reader& reader, Node node) {
  reader.define(Kind::function, node["name"], reader.route(node["result"]),
                reader.route(node["receiver/</type"]));
  return true;
}

// What a struct or an interface embeds lends it its methods.
bool read_type(Reader& reader, Node node) {
  std::string bases;
  const Node body = node["type"];
  for (const Node item : body["#field_declaration_list ."].children()) {
    const bool is_embedded =
        item.type() == "type_elem" || (item.type() == "field_declaration" && !item["name"]);
    if (is_embedded) bases.append(bases.empty() ? "" : ",").append(reader.route(item["type <"]));
  }
  reader.define(Kind::type, node["name"], node.type() == "type_alias" ? reader.route(body) : bases);
  return true;
}

}  // namespace

void describe_go(Languages& languages) {
  using enum Rule::Action;
  languages.push_back({
      .name = "Go",
      .extensions = ".go",
      .grammar = tree_sitter_go,
      .linking = {.family = "go",
                  .imports = Linking::Imports::by_package,
                  .modules = go_modules,
                  .shares_space = true,
                  .open_types = true},
      .rules =
          {
              {function, "function_declaration method_elem", "name", "result"},
              {.types = "method_declaration", .hook = read_method},
              {.types = "type_spec type_alias", .hook = read_type},
              {variable, "var_spec const_spec", "name", "type", "value/<"},
              {variable, "field_declaration", "name", "type"},
              {variable, "short_var_declaration", "left", "", "right/<"},
              {parameter, "parameter_declaration variadic_parameter_declaration type_parameter_declaration",
               "name", "type"},
              {parameter, "range_clause", "left"},
              {pattern, "expression_list"},
              {lambda, "func_literal"},
              {scope, "block if_statement for_statement function_type type_switch_statement", "alias"},
              {call, "call_expression", "function"},
              {member, "selector_expression", "field", "", "operand"},
              {member, "qualified_type", "name", "", "package"},
              {identifier, "identifier type_identifier package_identifier"},
              {key, "field_identifier"},
              {wrapper, "pointer_type parenthesized_expression unary_expression", "", "", "<"},
              {wrapper, "generic_type composite_literal type_assertion_expression", "", "", "type"},
              {wrapper, "parameter_list", "", "", "</type"},
              {literal, "slice_type map_type array_type interpreted_string_literal"},
              {label, "keyed_element", "</<"},
              {.types = "package_clause", .hook = read_package},
              {.types = "import_spec", .hook = read_import},
          },
  });
}

}  // namespace bellek::code
