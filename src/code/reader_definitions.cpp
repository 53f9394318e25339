#include <algorithm>

#include "code/reader.hpp"
#include "util/text.hpp"

namespace bellek::code {
namespace {

using enum Rule::Action;

// More than is ever shown, so that a secret is still whole when it is redacted.
constexpr size_t k_signature_bytes = 400;
constexpr int k_bases_depth = 4;

std::string tidy_signature(std::string_view text) {
  std::string line = util::one_line(util::head(text, k_signature_bytes));
  if (util::contains(text, "\n"))
    line = util::replace_all(util::replace_all(util::replace_all(line, "( ", "("), ", )", ")"), " )", ")");
  line.resize(line.find_last_not_of(" {:\\") + 1);
  return line;
}

}  // namespace

std::string Reader::signature(Node name, Node node, std::uint32_t begin) const {
  const size_t line_start = name.begin() - std::min(name.begin(), ts_node_start_point(name.raw()).column);
  const size_t start = std::max<size_t>(line_start, std::min(begin, name.begin()));
  // C names a typedef after its body.
  if (m_source[start] == '}' && begin < start) {
    const std::string_view head = m_source.substr(begin, std::min(m_source.find('{', begin), start) - begin);
    return tidy_signature(std::string(util::head(head, k_signature_bytes / 2)) + "{ … } " +
                          std::string(text(name)));
  }
  const Node value = unwrapped(node["value right"]);
  const Node body =
      (rule_of(value).action == lambda ? value
                                       : node)["body #function_body #class_body #enum_class_body accessors"];
  if (body && body.begin() > name.begin()) {
    std::string_view head = m_source.substr(start, body.begin() - start);
    // Comments may come between a heading and its body.
    for (const auto* comment : {"\n#", " # ", " // "}) {
      const size_t at = head.find(comment, head.rfind(')') + 1);
      head = head.substr(0, at);
    }
    return tidy_signature(head);
  }
  std::string_view rest = m_source.substr(start, std::max(node.end(), name.end()) + 1 - start);
  if (rest.size() > name.end() - start && rest.back() != ';') rest.remove_suffix(1);
  const Node parameters = node["parameters declarator/parameters"];
  const size_t from = std::max(name.end(), parameters.end()) - start;
  rest = util::head(rest, from + k_signature_bytes);
  return tidy_signature(rest.substr(0, rest.find('\n', from)));
}

Definition& Reader::add_definition(Kind kind, Node name, std::string_view type_route) {
  const Node node = m_ancestors.back();
  claim(name);
  Node outer = node;
  for (size_t level = 1; rule_of(ancestor(level)).action == decorated; ++level) outer = ancestor(level);
  const auto id = static_cast<Id>(m_facts.definitions.size());
  const bool is_local = in_function();
  // A method is no name in the function around its object.
  if (is_local && !util::is_listed(ancestor().type(), "object class_body"))
    add_local(text(name), k_root_definition + std::to_string(id), 0);
  if (kind == Kind::function && util::is_listed(text(name), "main Main")) m_facts.summary.is_program = true;
  return m_facts.definitions.emplace_back(Definition{
      .name = m_facts.text(text(name)),
      .signature = m_facts.text(signature(name, node, outer.begin())),
      .owner = scope().owner,
      .space = scope().space,
      .type = m_facts.text(type_route),
      .parent = scope().definition,
      .line = name.line(),
      .first_line = outer.line(),
      .last_line = outer.last_line(),
      .begin = outer.begin(),
      .end = outer.end(),
      .kind = kind,
      .is_local = is_local,
      .is_private = m_language.linking.marks_exports && outer.type() != "export_statement",
  });
}

Definition& Reader::define(Kind kind, Node name, std::string_view type_route, std::string_view owner) {
  const auto id = static_cast<Id>(m_facts.definitions.size());
  Definition& definition = add_definition(kind, name, type_route);
  if (!owner.empty()) definition.owner = m_facts.text(owner);
  Scope& inner = open_scope();
  inner.definition = id;
  if (!owner.empty()) inner.self = definition.owner;
  if (kind == Kind::type) {
    inner.type = id;
    inner.owner = definition.name;
    inner.self = m_facts.text(k_root_definition + std::to_string(id));
  }
  inner.is_local = kind == Kind::function || kind == Kind::variable;
  const bool is_member = definition.owner != 0 && inner.type == k_none;  // of a type defined elsewhere
  if (m_language.linking.implicit_self && (kind == Kind::type || is_member)) inner.context = id;
  return definition;
}

void Reader::define_field(Node name, std::string_view type_route) {
  const Id owner = scope().type;
  if (owner == k_none || !name) return;
  const std::uint64_t id = std::uint64_t{owner} << 32U | m_facts.text(text(name));
  if (!m_fields.insert(id).second) return;
  const size_t locals = m_locals.size();
  const bool was_claimed = is_claimed(name);
  Definition& field = add_definition(Kind::variable, name, type_route);
  m_claimed[name.begin()] = was_claimed;  // it may be a parameter too
  if (m_locals.size() > locals) {         // the name is no local of the function that assigns it
    m_latest_local[m_locals.back().name] = m_locals.back().shadowed;
    m_locals.pop_back();
  }
  field.is_local = false;
  field.owner = m_facts.definitions[owner].name;
}

void Reader::read_function(const Rule& rule, Node node) {
  const Node name = node[rule.name];
  if (name && is_claimed(name)) return;  // by a hook
  if (!name) {
    open_block();
    return;
  }
  const Node result = node[rule.type];
  define(Kind::function, name, result ? route(result) : "").is_declaration =
      !node["body #function_body"] && util::contains(rule.types, "signature");
}

void Reader::add_bases(Node node, std::string& bases, int depth) {
  const Rule::Action action = rule_of(unwrapped(node)).action;
  if (action == identifier || action == member || action == call) {
    bases.append(bases.empty() ? "" : ",").append(route(node));
  } else if (depth < k_bases_depth && action != label && !node.type().ends_with("type_arguments")) {
    for (const Node child : node.children()) add_bases(child, bases, depth + 1);
  }
}

void Reader::extend(Node name) {
  const Text owner = m_facts.text(route(name));
  Scope& inner = open_scope();
  inner.owner = inner.self = owner;
  inner.type = k_none;
}

void Reader::define_type(Node name, Node node, std::string_view selectors) {
  name = unwrapped(name);
  if (!name) {  // its members belong to no type that anything could name
    Scope& inner = open_scope();
    inner.is_local = true;
    inner.self = 0;
    inner.type = k_none;
    return;
  }
  std::string bases;
  for (const auto selector : util::split(selectors, ' ')) add_bases(node[selector], bases, 0);
  if (rule_of(name).action != member) {
    define(Kind::type, name, bases);
    return;
  }
  define(Kind::type, unwrapped(name[rule_of(name).name]), bases, leading_steps(dotted(name)));
}

void Reader::read_module(const Rule& rule, Node node) {
  const Node name = node[rule.name];
  if (!name) return;
  walk(name, [this](Node part) { return claim(part), true; }, [] {});
  const auto id = static_cast<Id>(m_facts.definitions.size());
  const bool has_body = static_cast<bool>(node[rule.value]);
  const Text space = m_facts.text(join_steps(has_body ? m_facts[scope().space] : "", dotted(name)));
  Definition& definition = add_definition(Kind::module, name, "");
  definition.type = space;
  if (m_facts.summary.package == 0) m_facts.summary.package = space;
  Scope& inner = has_body ? open_scope() : m_scopes.back();
  inner.space = space;
  inner.context = id;
  if (has_body) inner.definition = id;
}

void Reader::read_variable(const Rule& rule, Node node) {
  const Node name = node[rule.name];
  const Node value = node[rule.value];
  const bool is_parameter = rule.action == parameter;
  const bool is_one_name = rule_of(name).action == identifier || rule_of(name).action == key;
  if (!is_parameter && is_one_name && rule_of(unwrapped(value)).action == lambda) {
    const Node result = unwrapped(value)["return_type"];
    define(Kind::function, name, result ? route(result) : "");
    return;
  }
  // A declaration of several variables holds their type, as Java's `int a, b` does.
  const bool is_shared = rule.type.starts_with("../");
  const Node declared = is_shared ? ancestor()[rule.type.substr(3)] : node[rule.type];
  std::string type_route = declared && !util::is_listed(text(declared), "var auto") ? route(declared) : "";
  const bool has_value = value && !is_parameter && value.begin() > name.begin();
  if (type_route.empty()) type_route = has_value ? route(value) : k_opaque;
  // `config := config.Load()` still means the package on its right.
  const std::uint32_t from = has_value ? value.end() : 0;
  for (const Node each : rule.name == "name" ? node.children("name") : std::vector{name})
    bind(each, type_route, from, is_parameter);
}

void Reader::bind(Node names, std::string_view type_route, std::uint32_t from, bool is_parameter) {
  std::vector<Node> pending{names};
  for (size_t next = 0; next < pending.size(); ++next) {
    const Node node = pending[next];
    const Rule& rule = rule_of(node);
    if (rule.action == pattern || (rule.action == parameter && rule.name == ".")) {
      const auto parts = rule.value.empty() ? node.children() : std::vector{node[rule.value]};
      // Of `value, err := open()`, the first has the function's type.
      if (parts.size() > 1 && node.type() != "expression_list") type_route = k_opaque;
      pending.insert(pending.end(), parts.begin(), parts.end());
    }
    if ((rule.action != identifier && rule.action != key) || is_claimed(node)) continue;
    claim(node);
    if (in_function()) {
      // Only a nested definition or an import is called by its bare route, so an instance gets a dot.
      const bool is_bare_root = type_route[0] == k_root_definition || type_route[0] == k_root_import;
      add_local(text(node),
                std::string(type_route).append(is_bare_root && !type_route.ends_with('.') ? "." : ""), from);
    } else if (!is_parameter && text(node) != "_" && !m_deadline.has_passed()) {
      add_definition(Kind::variable, node, type_route);
    }
    type_route = k_opaque;
  }
}

bool read_parameters(Reader& reader, Node node) {
  for (const Node each : node.children()) reader.bind(each, k_opaque, 0, true);
  return true;
}

}  // namespace bellek::code
