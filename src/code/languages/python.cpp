#include "code/modules.hpp"
#include "code/reader.hpp"

extern "C" const TSLanguage* tree_sitter_python();

namespace bellek::code {
namespace {

bool read_python_import(Reader& reader, Node node) {
  for (const Node item : node.children("name")) {
    const std::string module = reader.dotted(item["name ."]);
    const std::string_view alias = reader.text(item["alias"]);
    reader.add_import(module, "", alias);
    const std::string top = module.substr(0, module.find('.'));
    if (alias.empty()) reader.add_import(top, "", top, Import::Role::implied);
  }
  return false;
}

bool read_from_import(Reader& reader, Node node) {
  const std::string_view module = reader.text(node["module_name"]);
  if (node["#wildcard_import"]) reader.add_import(module, k_wildcard, "");
  for (const Node item : node.children("name"))
    reader.add_import(module, reader.text(item["name ."]), reader.text(item["alias ."]));
  return false;
}

bool read_python_field(Reader& reader, Node node) {
  const Node target = node["left"];
  if (reader.text(target["object"]) == "self")
    reader.define_field(target["attribute"], reader.route(node["type right"]));
  return true;
}

bool notice_main(Reader& reader, Node node) {
  if (reader.text(node["condition"]).starts_with("__name__")) reader.facts().summary.is_program = true;
  return true;
}

// The loop's variables are used before it: `[x for x in xs]`.
bool read_comprehension(Reader& reader, Node node) {
  reader.open_block();
  for (const Node clause : node.children()) {
    if (clause.type() == "for_in_clause") reader.bind(clause["left"], k_opaque, 0, true);
  }
  return true;
}

// The base class is not the enclosing class's attribute, nor any function called `super`.
bool read_python_call(Reader& reader, Node node) {
  const Node callee = node["function"];
  if (reader.text(callee["object/function"]) != "super") return true;
  reader.claim(callee["object/function"]);
  reader.add_use(reader.base_route(), callee["attribute"], true);
  return true;
}

}  // namespace

void describe_python(Languages& languages) {
  using enum Rule::Action;
  languages.push_back({
      .name = "Python",
      .extensions = ".py .pyi",
      .grammar = tree_sitter_python,
      .linking = {.family = "python", .modules = python_modules},
      .rules =
          {
              {function, "function_definition", "name", "return_type"},
              {type, "class_definition", "name", "superclasses"},
              {decorated, "decorated_definition"},
              {.action = variable,
               .types = "assignment",
               .name = "left",
               .type = "type",
               .value = "right",
               .hook = read_python_field},
              {parameter, "for_statement", "left"},
              {parameter, "as_pattern_target", "<"},
              {parameter, "named_expression"},
              {parameter, "typed_parameter", "<", "type"},
              {parameter, "default_parameter typed_default_parameter", "name", "type"},
              {.types = "parameters lambda_parameters", .hook = read_parameters},
              {.types = "list_comprehension set_comprehension dictionary_comprehension generator_expression",
               .hook = read_comprehension},
              {pattern,
               "pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern"},
              {lambda, "lambda"},
              {.action = call, .types = "call", .name = "function", .hook = read_python_call},
              {member, "attribute", "attribute", "", "object"},
              {identifier, "identifier"},
              {wrapper, "type parenthesized_expression await generic_type", "", "", "<"},
              {literal, "string concatenated_string list dictionary set tuple integer float"},
              {label, "keyword_argument"},
              {.types = "import_statement", .hook = read_python_import},
              {.types = "import_from_statement", .hook = read_from_import},
              {.types = "if_statement", .hook = notice_main},
          },
      .self_names = "self cls",
  });
}

}  // namespace bellek::code
