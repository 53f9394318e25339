#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>

#include "code/facts.hpp"
#include "code/language.hpp"
#include "code/node.hpp"
#include "code/syntax_tree.hpp"

namespace bellek::code {

// Walks one syntax tree and records its facts, as the language's rules direct. The public part is
// what their hooks may call.
class Reader {
 public:
  Reader(const Language& language, std::string_view source, FactsBuilder& facts, Deadline deadline);
  // False if it took too long, and the facts are incomplete.
  bool read(Node root);

  std::string_view text(Node node) const;
  // The text of a string literal, without its quotes.
  std::string_view unquoted(Node node) const;
  // The names in a qualified name, joined by dots.
  std::string dotted(Node node) const;
  // What an expression or a type stands for; see facts.hpp.
  std::string route(Node node, int depth = 0);
  // The node `levels` above the one being read.
  Node ancestor(size_t levels = 1) const;
  bool in_function() const { return scope().is_local; }
  // The type whose body this is directly in; k_none if there is none.
  Id current_type() const { return scope().is_local ? k_none : scope().type; }
  // How many namespaces or inline modules are open.
  size_t module_depth() const;
  std::string current_space() const { return std::string(m_facts[scope().space]); }
  // The route of `super`.
  std::string base_route() const;
  std::string_view source() const { return m_source; }
  FactsBuilder& facts() { return m_facts; }

  // Records the node being read as a definition, and opens its scope. `owner` is the route of a type
  // that it belongs to without being inside it. The result is valid until the next definition.
  Definition& define(Kind kind, Node name, std::string_view type = {}, std::string_view owner = {});
  // The same, with no scope.
  Definition& add_definition(Kind kind, Node name, std::string_view type);
  // As define(), for a type whose bases are under the `selectors` of `node`.
  void define_type(Node name, Node node, std::string_view selectors);
  // What is defined directly in the node being read becomes a member of the type `name`.
  void extend(Node name);
  // Names that are bound in the node being read stay there.
  void open_block() { open_scope().is_local = true; }
  // Makes a field of the type around the current function, unless it has one of that name.
  void define_field(Node name, std::string_view type);
  // Binds each name in a pattern from byte `from` on: a local, or else a definition.
  void bind(Node names, std::string_view type_route, std::uint32_t from, bool is_parameter = false);
  void add_import(std::string_view from, std::string_view name, std::string_view alias,
                  Import::Role role = Import::Role::plain);
  // Imports a name by its whole route, under its last name if `alias` is empty; or with k_wildcard, all in
  // it.
  void add_qualified_import(std::string_view from, std::string_view alias);
  void add_use(std::string_view receiver, Node name, bool is_call);
  // Keeps a name from being taken for a use.
  void claim(Node name);
  bool is_claimed(Node name) const { return m_claimed[name.begin()]; }

 private:
  struct Scope {
    size_t depth = 0;  // in m_ancestors, of the node that opened it
    size_t first_local = 0;
    Id definition = k_none;
    Id type = k_none;     // the innermost type that is defined around it
    Id context = k_none;  // see Reference
    Text owner = 0;       // of what is defined directly inside
    Text self = 0;        // a route
    Text space = 0;
    bool is_local = false;
  };
  struct Local {
    std::string_view name;
    std::string route;
    std::uint32_t from;
    Id shadowed;
  };

  const Scope& scope() const { return m_scopes.back(); }
  const Rule& rule_of(Node node) const;
  bool enter(Node node);
  void leave();
  void act(const Rule& rule, Node node);
  Scope& open_scope();

  void read_function(const Rule& rule, Node node);
  void read_module(const Rule& rule, Node node);
  void read_variable(const Rule& rule, Node node);
  void read_call(const Rule& rule, Node node);
  void read_member(const Rule& rule, Node node);
  void read_identifier(Node node);

  std::string signature(Node name, Node node, std::uint32_t begin) const;
  void add_bases(Node node, std::string& bases, int depth);
  void add_local(std::string_view name, std::string route, std::uint32_t from);
  const Local* find_local(Node name) const;
  std::string identifier_route(Node node) const;
  std::string self_route() const;
  Node unwrapped(Node node) const;
  void notice_http_handler(std::string_view receiver, Node name);

  const Language& m_language;
  std::string_view m_source;
  FactsBuilder& m_facts;
  const std::vector<const Rule*>& m_rules;  // by the grammar's number for a type of node
  Deadline m_deadline;
  std::vector<Node> m_ancestors;
  std::vector<Scope> m_scopes{1};
  std::vector<Local> m_locals;
  std::unordered_map<std::string_view, Id> m_latest_local;
  std::unordered_set<std::uint64_t> m_fields;  // by type and name
  std::vector<bool> m_claimed;                 // by the byte where a name starts
};

// A hook for any language's list of parameters: each one hides what has its name outside.
bool read_parameters(Reader& reader, Node node);

}  // namespace bellek::code
