// The walk, scopes and uses. Definitions are in reader_definitions.cpp.
#include "code/reader.hpp"

#include <algorithm>
#include <ctime>
#include <map>
#include <utility>

#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::code {
namespace {

using enum Rule::Action;

// Longer chains of calls are not followed.
constexpr int k_route_depth = 12;
constexpr size_t k_route_bytes = 200;

// For parsing, and again for reading. The largest file allowed takes about a fifth of a second.
constexpr double k_seconds_allowed = 2;
// Nobody writes code that nests deeper.
constexpr size_t k_depth_limit = 1000;

const Rule k_no_rule{};

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

TSSymbol symbol_named(const TSLanguage* grammar, const std::string& name, bool is_named) {
  return ts_language_symbol_for_name(grammar, name.c_str(), static_cast<std::uint32_t>(name.size()),
                                     is_named);
}

const std::vector<const Rule*>& rules_by_symbol(const Language& language) {
  thread_local std::map<const Language*, std::vector<const Rule*>> tables;
  auto& table = tables[&language];
  if (!table.empty()) return table;
  const TSLanguage* grammar = language.grammar();
  table.assign(ts_language_symbol_count(grammar), &k_no_rule);
  for (const Rule& rule : language.rules) {
    for (const auto name : util::split(rule.types, ' ')) {
      TSSymbol symbol = symbol_named(grammar, std::string(name), true);
      // In C#, `this` and `base` are mere keywords.
      if (symbol == 0 && (rule.action == self || rule.action == super))
        symbol = symbol_named(grammar, std::string(name), false);
      if (symbol != 0) table.at(symbol) = &rule;
    }
  }
  return table;
}

std::string follow(const std::string& route, std::string_view step) {
  if (route == k_built_in) return route;
  if (route == k_opaque || route.size() > k_route_bytes || step.empty()) return std::string(k_opaque);
  return join_steps(route, step);
}

}  // namespace

Deadline::Deadline() : m_seconds(thread_seconds() + k_seconds_allowed) {}

bool Deadline::has_passed() {
  if (!m_has_passed && ++m_checks % 16 == 0) m_has_passed = thread_seconds() > m_seconds;
  return m_has_passed;
}

Reader::Reader(const Language& language, std::string_view source, FactsBuilder& facts)
    : m_language(language),
      m_source(source),
      m_facts(facts),
      m_rules(rules_by_symbol(language)),
      m_claimed(source.size() + 1) {}

bool Reader::read(Node root) {
  walk(root, [this](Node node) { return enter(node); }, [this] { leave(); });
  return !m_deadline.has_passed();
}

const Rule& Reader::rule_of(Node node) const {
  const size_t symbol = node ? ts_node_symbol(node.raw()) : m_rules.size();
  return symbol < m_rules.size() ? *m_rules[symbol] : k_no_rule;
}

bool Reader::enter(Node node) {
  m_ancestors.push_back(node);
  const Rule& rule = rule_of(node);
  // The clock is a system call, and most nodes cost less than that.
  const bool may_be_slow = rule.hook != nullptr || rule.action == function || rule.action == variable;
  if (m_ancestors.size() > k_depth_limit || (may_be_slow && m_deadline.has_passed())) return false;
  if (rule.hook != nullptr && !rule.hook(*this, node)) return false;
  act(rule, node);
  return rule.action != identifier && rule.action != qualifier && rule.action != ignored;
}

void Reader::leave() {
  while (scope().depth == m_ancestors.size()) {
    for (; m_locals.size() > scope().first_local; m_locals.pop_back())
      m_latest_local[m_locals.back().name] = m_locals.back().shadowed;
    m_scopes.pop_back();
  }
  m_ancestors.pop_back();
}

void Reader::act(const Rule& rule, Node node) {
  switch (rule.action) {
    case function:
      read_function(rule, node);
      break;
    case type:
      define_type(node[rule.name], node, rule.type);
      break;
    case extension:
      extend(node[rule.name]);
      break;
    case module:
      read_module(rule, node);
      break;
    case variable:
    case parameter:
      read_variable(rule, node);
      break;
    case Rule::Action::scope:
    case lambda:
      open_block();
      bind(node[rule.name], k_opaque, 0, true);
      break;
    case call:
      read_call(rule, node);
      break;
    case member:
      read_member(rule, node);
      break;
    case identifier:
      read_identifier(node);
      break;
    case label:
      if (const Node name = node[rule.name]; rule_of(name).action == identifier) claim(name);
      break;
    default:
      break;
  }
}

Reader::Scope& Reader::open_scope() {
  Scope inner = scope();
  inner.depth = m_ancestors.size();
  inner.first_local = m_locals.size();
  inner.owner = 0;
  return m_scopes.emplace_back(inner);
}

Node Reader::ancestor(size_t levels) const {
  return levels < m_ancestors.size() ? m_ancestors[m_ancestors.size() - 1 - levels] : Node();
}

size_t Reader::module_depth() const {
  const std::string_view space = m_facts[scope().space];
  return space.empty() ? 0 : 1 + static_cast<size_t>(std::ranges::count(space, '.'));
}

std::string_view Reader::text(Node node) const {
  return node ? m_source.substr(node.begin(), node.end() - node.begin()) : "";
}

std::string_view Reader::unquoted(Node node) const {
  const std::string_view quoted = text(node);
  const bool has_quotes = quoted.size() >= 2 && util::contains("\"'`<", quoted.substr(0, 1));
  return has_quotes ? quoted.substr(1, quoted.size() - 2) : quoted;
}

std::string Reader::dotted(Node node) const {
  std::string names;
  for (const char c : text(node)) {
    if (c == '<') break;
    if (c == '.' || c == ':' || c == '\\') {
      if (!names.empty() && names.back() != '.') names += '.';
    } else if (static_cast<unsigned char>(c) > ' ') {
      names += c;
    }
  }
  return names;
}

void Reader::claim(Node name) {
  if (name) m_claimed[name.begin()] = true;
}

void Reader::add_local(std::string_view name, std::string route, std::uint32_t from) {
  Id& latest = m_latest_local.try_emplace(name, k_none).first->second;
  m_locals.push_back({name, std::move(route), from, std::exchange(latest, static_cast<Id>(m_locals.size()))});
}

const Reader::Local* Reader::find_local(Node name) const {
  const auto latest = m_latest_local.find(text(name));
  if (latest == m_latest_local.end()) return nullptr;
  for (Id id = latest->second; id != k_none; id = m_locals[id].shadowed) {
    if (m_locals[id].from <= name.begin()) return &m_locals[id];
  }
  return nullptr;
}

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
  notice_route(text(receiver), name);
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
void Reader::notice_route(std::string_view receiver, Node name) {
  const std::string_view rest = m_source.substr(name.end(), 3);
  if (rest != "(\"/" && rest != "('/") return;
  const std::string lower = util::ascii_lower(receiver);
  const bool is_router = util::contains(lower, "route") || lower.ends_with("app") ||
                         util::is_listed(lower, "server fastify bp blueprint mux http r e g group");
  if (is_router && util::is_listed(util::ascii_lower(text(name)),
                                   "get post put patch delete all route handle handlefunc mapget mappost"))
    m_facts.summary.has_routes = true;
}

void Reader::add_qualified_import(std::string_view from, std::string_view alias) {
  const bool is_wildcard = alias == k_wildcard;
  const std::string_view bound = alias.empty() ? last_step(from) : alias;
  add_import(from, is_wildcard ? k_wildcard : "", is_wildcard ? "" : bound);
}

void Reader::add_import(std::string_view from, std::string_view name, std::string_view alias,
                        Import::Role role) {
  const Node node = m_ancestors.back();
  if (in_function() && !alias.empty() && role == Import::Role::plain) {
    // A local's name must be a view of the source.
    const size_t at = m_source.substr(0, node.end()).rfind(alias);
    if (at != std::string_view::npos) {
      role = Import::Role::local;
      add_local(m_source.substr(at, alias.size()), k_root_import + std::to_string(m_facts.imports.size()), 0);
    }
  }
  m_facts.imports.push_back({m_facts.text(from),
                             m_facts.text(name),
                             m_facts.text(alias),
                             scope().space,
                             k_none,
                             node.line(),
                             role,
                             {}});
}

}  // namespace bellek::code
