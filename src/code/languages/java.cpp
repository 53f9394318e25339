#include "code/reader.hpp"

extern "C" const TSLanguage* tree_sitter_java();

namespace bellek::code {
namespace {

bool read_java_import(Reader& reader, Node node) {
  reader.add_qualified_import(reader.dotted(node["<"]), node["#asterisk"] ? k_wildcard : "");
  return false;
}

bool read_annotation(Reader& reader, Node node) {
  const std::string_view name = reader.text(node["name"]);
  if (name.ends_with("Mapping") || name == "Path") reader.facts().summary.has_http_handlers = true;
  return true;
}

// An anonymous class's methods are not those of the class around it.
bool read_class_body(Reader& reader, Node /*node*/) {
  if (reader.ancestor().type() == "object_creation_expression") reader.open_block();
  return true;
}

}  // namespace

void describe_java(Languages& languages) {
  using enum Rule::Action;
  languages.push_back({
      .name = "Java",
      .extensions = ".java",
      .grammar = tree_sitter_java,
      .linking = k_jvm_linking,
      .rules =
          {
              {function, "method_declaration constructor_declaration annotation_type_element_declaration",
               "name", "type"},
              {type,
               "class_declaration interface_declaration enum_declaration record_declaration "
               "annotation_type_declaration",
               "name", "superclass interfaces #extends_interfaces"},
              {module, "package_declaration", ">"},
              {variable, "variable_declarator", "name", "../type", "value"},
              {variable, "formal_parameter resource enhanced_for_statement", "name", "type"},
              {variable, "enum_constant"},
              {parameter, "catch_formal_parameter", "name", "#catch_type/<"},
              {parameter, "type_parameter", "<"},
              {pattern, "inferred_parameters"},
              {lambda, "lambda_expression", "parameters"},
              {scope, "block static_initializer"},
              {call, "method_invocation", "name", "", "object"},
              {call, "object_creation_expression", "type"},
              {member, "field_access", "field", "", "object"},
              {member, "scoped_type_identifier scoped_identifier method_reference", ">", "", "<"},
              {identifier, "identifier type_identifier"},
              {self, "this"},
              {super, "super"},
              {wrapper, "generic_type parenthesized_expression array_type array_access", "", "", "<"},
              {wrapper, "cast_expression", "", "", "type"},
              {literal, "string_literal integral_type boolean_type void_type class_literal"},
              {label, "element_value_pair", "key"},
              {.types = "import_declaration", .hook = read_java_import},
              {.types = "annotation marker_annotation", .hook = read_annotation},
              {.types = "class_body", .hook = read_class_body},
          },
  });
}

}  // namespace bellek::code
