// The walk, scopes and imports. The rest is in reader_definitions.cpp and reader_uses.cpp.
#include "code/reader.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "util/text.hpp"

namespace bellek::code {
namespace {

using enum Rule::Action;

// Nobody writes code that nests deeper.
constexpr size_t k_depth_limit = 1000;

const Rule k_no_rule{};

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

}  // namespace

Reader::Reader(const Language& language, std::string_view source, FactsBuilder& facts, Deadline deadline)
    : m_language(language),
      m_source(source),
      m_facts(facts),
      m_rules(rules_by_symbol(language)),
      m_deadline(deadline),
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
