// The part of Reader that turns expressions into routes, and records calls and mentions.
#include "code/reader.hpp"
#include "util/text.hpp"

namespace bellek::code {
namespace {

using enum Rule::Action;

// Longer chains of calls are not followed.
constexpr int k_route_depth = 12;
constexpr size_t k_route_bytes = 200;

std::string follow(const std::string& route, std::string_view step) {
  if (route == k_built_in) return route;
  if (route == k_opaque || route.size() > k_route_bytes || step.empty()) return std::string(k_opaque);
  return join_steps(route, step);
}

}  // namespace

std::string Reader::self_route() const {
  return std::string(scope().self == 0 ? k_opaque : m_facts[scope().self]);
}

std::string Reader::base_route() const {
  return follow(self_route(), k_base_type);
}

std::string Reader::identifier_route(Node node) const {
  if (scope().self != 0 && util::is_listed(text(node), m_language.self_names)) return self_route();
  if (text(node) == "parent" && node.type() == "relative_scope") return base_route();
  const Local* local = find_local(node);
  return local == nullptr ? std::string(text(node)) : local->route;
}

Node Reader::unwrapped(Node node) const {
  while (rule_of(node).action == wrapper) node = node[rule_of(node).value];
  return node;
}

std::string Reader::route(Node node, int depth) {
  node = unwrapped(node);
  const Rule& rule = rule_of(node);
  switch (depth > k_route_depth ? none : rule.action) {
    case identifier:
      return identifier_route(node);
    case self:
      return self_route();
    case super:
      return base_route();
    case qualifier:
      return dotted(node);
    case literal:
      return std::string(k_built_in);
    case call:
    case member: {
      const Node receiver = node[rule.value];
      const Node name = unwrapped(node[rule.name]);
      if (!receiver) return route(name, depth + 1);
      if (rule_of(name).action == member) return follow(route(receiver, depth + 1), dotted(name));
      return follow(route(receiver, depth + 1), text(name));
    }
    default:
      return std::string(k_opaque);
  }
}

void Reader::add_use(std::string_view receiver, Node name, bool is_call) {
  if (!name || text(name).empty()) return;
  claim(name);
  if (receiver == k_built_in || (receiver == k_opaque && !is_call)) return;
  m_facts.add_use({m_facts.text(receiver), m_facts.text(text(name)), scope().context}, name.line(), is_call);
}

void Reader::read_call(const Rule& rule, Node node) {
  Node receiver = node[rule.value];
  Node name = unwrapped(node[rule.name]);
  std::string from = receiver ? route(receiver) : "";
  // C++ nests `a::b::c` to the right.
  for (int depth = 0; rule_of(name).action == member && depth < k_route_depth; ++depth) {
    receiver = name[rule_of(name).value];
    if (receiver) from = from.empty() ? route(receiver) : follow(from, text(unwrapped(receiver)));
    name = unwrapped(name[rule_of(name).name]);
  }
  if (!name || (from.empty() && rule_of(name).action != identifier) || m_claimed[name.begin()]) return;
  notice_http_handler(text(receiver), name);
  const bool is_variable =
      from.empty() && (find_local(name) != nullptr || identifier_route(name) != text(name));
  if (!is_variable) {
    add_use(from, name, true);
    return;
  }
  const std::string local = identifier_route(name);
  // A nested definition or a local import is called as itself; any other local could hold anything.
  const bool is_known =
      (local[0] == k_root_definition || local[0] == k_root_import) && !util::contains(local, ".");
  claim(name);
  m_facts.add_use({m_facts.text(is_known ? local : k_opaque), 0, k_none}, name.line(), true);
}

void Reader::read_member(const Rule& rule, Node node) {
  const Node name = unwrapped(node[rule.name]);
  if (!name || m_claimed[name.begin()]) return;
  const Node receiver = node[rule.value];
  if (rule_of(name).action == member) return;
  const Node outer = ancestor();
  std::string from = receiver ? route(receiver) : "";
  if (rule_of(outer).action == member && outer[rule_of(outer).name] == node && outer[rule_of(outer).value])
    from = follow(route(outer[rule_of(outer).value]), text(receiver));
  add_use(from, name, false);
}

void Reader::read_identifier(Node node) {
  if (m_claimed[node.begin()]) return;
  const Local* local = find_local(node);
  if (local == nullptr) {
    if (!util::is_listed(text(node), m_language.self_names)) add_use("", node, false);
  } else if (local->route[0] == k_root_import && !util::contains(local->route, ".")) {
    m_facts.add_use({m_facts.text(local->route), 0, k_none}, node.line(), false);
  }
}

// `app.get("/users", …)` and its kin in other frameworks.
void Reader::notice_http_handler(std::string_view receiver, Node name) {
  const std::string_view rest = m_source.substr(name.end(), 3);
  if (rest != "(\"/" && rest != "('/") return;
  const std::string lower = util::ascii_lower(receiver);
  const bool is_router = util::contains(lower, "route") || lower.ends_with("app") ||
                         util::is_listed(lower, "server fastify bp blueprint mux http r e g group");
  if (is_router && util::is_listed(util::ascii_lower(text(name)),
                                   "get post put patch delete all route handle handlefunc mapget mappost"))
    m_facts.summary.has_http_handlers = true;
}

}  // namespace bellek::code
