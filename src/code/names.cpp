#include "code/names.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <utility>

#include "util/paths.hpp"

namespace bellek::code {
namespace {

using Is = Entity::Is;
using Imports = Linking::Imports;

std::string_view take_step(std::string_view& route) {
  const std::string_view step = route.substr(0, route.find('.'));
  route.remove_prefix(std::min(route.size(), step.size() + 1));
  return step;
}

}  // namespace

Names::Names(const SourceTree& tree, const Catalog& catalog, const Families& modules)
    : m_tree(tree), m_catalog(catalog), m_modules(modules), m_direct_includes(tree.files().size()) {
  for (const SourceTree::File& file : tree.files()) {
    m_imports.emplace_back(file.facts.imports.size());
    m_import_modules.emplace_back(file.facts.imports.size());
  }
}

std::span<const Place> Names::namesakes(Id file, std::string_view name) const {
  return m_catalog.by_family.find(linking(file).family, name);
}

Entity Names::resolve(Id file, Id context, std::string_view route) {
  const Descent descent(*this);
  if (route.empty() || route == k_opaque || descent.is_too_deep()) return {};
  if (route == k_built_in) return Entity::external();
  const std::string_view root = take_step(route);
  Id number = 0;
  const bool is_numbered = root.size() > 1 && (root[0] == k_root_definition || root[0] == k_root_import) &&
                           std::from_chars(root.begin() + 1, root.end(), number).ec == std::errc();
  if (!is_numbered) return follow(lookup(file, context, root), route);
  if (root[0] == k_root_import)
    return number < m_imports[file].size() ? follow(imported(file, number), route) : Entity{};
  return number < facts(file).definitions.size() ? follow(Entity::of_definition(file, number), route)
                                                 : Entity{};
}

Entity Names::follow(Entity entity, std::string_view route) {
  while (entity && !route.empty()) {
    if (const std::string_view step = take_step(route); !step.empty()) entity = member(entity, step);
  }
  return entity;
}

Entity Names::lookup(Id file, Id context, std::string_view name) {
  const Linking& rules = linking(file);
  Entity found = rules.implicit_self ? in_types_around(file, context, name) : Entity{};
  if (!found) found = in_file(file, name, Sight::inside);
  if (!found && rules.imports == Imports::by_package) found = in_unnamed_imports(file, name);
  if (!found && rules.shares_space) found = in_spaces_around(file, context, name);
  if (!found && rules.imports == Imports::by_route) found = m_modules[file]->find(file, name);
  if (!found) found = in_wildcards(file, name, Sight::inside);
  // The start of a fully qualified name.
  if (!found && rules.shares_space && m_catalog.spaces.contains(name))
    found = Entity::of_space(*m_catalog.spaces.find(name));
  return found;
}

Entity Names::in_types_around(Id file, Id context, std::string_view name) {
  const Facts& all = facts(file);
  for (; context != k_none; context = all.definitions[context].parent) {
    const Definition& around = all.definitions[context];
    Entity found;
    if (around.kind == Kind::type) {
      // A constructor shares its class's name.
      if (all[around.name] == name) return Entity::of_definition(file, context);
      found = in_type(Entity::of_definition(file, context), name);
    }
    const bool is_outside_owner =
        around.parent == k_none || all.definitions[around.parent].kind != Kind::type;
    if (found.is != Is::definition && around.owner != 0 && is_outside_owner) {
      const Entity owner = resolve(file, around.parent, all[around.owner]);
      found = last_step(all[around.owner]) == name ? owner : member(owner, name);
    }
    if (found.is == Is::definition) return found;
  }
  return {};
}

// Of the definitions of one name, from the first.
Entity Names::top_level(Id file, Id first, Sight sight) const {
  const Facts& all = facts(file);
  Entity found;
  for (Id id = first; id != k_none; id = all.definitions[id].next) {
    const Definition& each = all.definitions[id];
    if (!each.is_top_level() || (linking(file).shares_space && each.kind == Kind::module)) continue;
    if ((each.is_declaration && linking(file).needs_header) ||
        (each.is_private && sight == Sight::exports_only))
      continue;
    if (!found || (definition(found).is_declaration && !each.is_declaration))
      found = Entity::of_definition(file, id);
  }
  return found;
}

Entity Names::in_file(Id file, std::string_view name, Sight sight) {
  const Facts& all = facts(file);
  const Facts::Named named = all.named(name);
  Entity found = top_level(file, named.definition, sight);
  // `a = None` beside `import a` is the fallback for a failed import.
  if (found && (named.import == k_none || definition(found).kind != Kind::variable)) return found;
  for (Id id = named.import; id != k_none && !name.empty(); id = all.imports[id].next) {
    const Import::Role role = all.imports[id].role;
    const Sight blind = role == Import::Role::exported ? Sight::inside : Sight::exports_only;
    if (role == Import::Role::local || sight == blind) continue;
    const Entity bound = imported(file, id);
    if (!found || (bound && bound.is != Is::external)) found = bound;
    if (bound && bound.is != Is::external) break;
  }
  return found;
}

Entity Names::in_wildcards(Id file, std::string_view name, Sight sight) {
  const auto through = [&](Id holder, Id import) {
    const Entity module = module_of(holder, import);
    if (module.is == Is::file)
      return module.file == file ? Entity{} : exported(module.file, name, std::max(sight, Sight::outside));
    const Entity found = member(module, name);
    return found.is == Is::definition ? found : Entity{};
  };
  // In Python the last one wins.
  for (const Id id : std::views::reverse(m_catalog.wildcards[file])) {
    if (facts(file).imports[id].role == Import::Role::exported && sight == Sight::inside) continue;
    if (const Entity found = through(file, id)) return found;
  }
  for (const auto [holder, id] : m_catalog.global_imports) {
    if (linking(holder).family != linking(file).family) continue;
    if (const Entity found = through(holder, id)) return found;
  }
  return {};
}

Entity Names::in_spaces_around(Id file, Id context, std::string_view name) {
  const Facts& all = facts(file);
  Text declared = 0;
  if (context != k_none) {
    const Definition& around = all.definitions[context];
    declared = around.kind == Kind::module ? around.type : around.space;
  }
  const Linking& rules = linking(file);
  std::string_view space = m_modules.space_of(file, declared);
  Entity found = in_space(space, name);
  if (found.is == Is::space && !rules.spaces_nest) found = {};
  while (!found && !space.empty() && (rules.spaces_nest || rules.sees_global_functions)) {
    space = rules.spaces_nest ? leading_steps(space) : "";
    found = in_space(space, name);
  }
  return found;
}

// Go names an import after the package clause of its files; of an external one, its path is the best sign.
Entity Names::in_unnamed_imports(Id file, std::string_view name) {
  const Facts& all = facts(file);
  for (Id id = all.named("").import; id != k_none; id = all.imports[id].next) {
    const Entity module = module_of(file, id);
    if (module.is == Is::space ? module.space.substr(module.space.rfind(':') + 1) == name
                               : util::file_name_of(all[all.imports[id].module]) == name)
      return module;
  }
  return {};
}

Entity Names::module_of(Id file, Id import) {
  auto& known = m_import_modules[file][import];
  if (known) return *known;
  known = Entity{};  // what a cycle finds
  const Import& entry = facts(file).imports[import];
  std::string_view module = facts(file)[entry.module];
  const Linking& rules = linking(file);
  const bool is_path = module.starts_with("./");
  Entity found;
  if (module.empty()) {
    found = Entity::of_file(file);
  } else if (rules.imports == Imports::by_route && !is_path) {
    found = resolve(file, k_none, module);
    // `use serde::{self}` must not find itself.
    if (!found) found = m_modules[file]->find(file, module);
  } else if (rules.imports == Imports::by_namespace && !is_path) {
    found = follow(Entity::of_space(""), module);
  } else if (rules.needs_header && entry.role == Import::Role::implied) {
    const Entity root = in_spaces_around(file, facts(file).enclosing_module(entry.line), take_step(module));
    found = follow(root, module);
  } else {
    found = m_modules[file]->find(file, module);
  }
  return *(known = found ? found : Entity::external());
}

Entity Names::imported(Id file, Id import) {
  auto& known = m_imports[file][import];
  if (known) return *known;
  known = Entity{};
  const Descent descent(*this);
  const Import& entry = facts(file).imports[import];
  const std::string_view name = facts(file)[entry.name];
  const Entity module = descent.is_too_deep() ? Entity{} : module_of(file, import);
  if (name.empty() || name == k_wildcard) return *(known = module);
  if (entry.module == 0) return *(known = in_file(file, name, Sight::inside));
  // `from . import a` in the package's own __init__.py.
  Entity found = module.file == file ? m_modules[file]->child(module, name) : Entity{};
  if (!found) found = member(module, name);
  // CommonJS has no default export but the module itself.
  return *(known = !found && name == "default" ? module : found);
}

std::vector<Id> Names::dependencies(Id file, Id import) {
  const Import& entry = facts(file).imports[import];
  if (entry.role == Import::Role::implied) return {};
  std::string_view route = facts(file)[entry.module];
  Entity module = module_of(file, import);
  if (linking(file).imports == Imports::by_route && !route.starts_with("./")) {
    // It stops at the last module that the path names, which may only pass the name on.
    while (module.is != Is::file && !(route = leading_steps(route)).empty())
      module = resolve(file, k_none, route);
  } else if (entry.name != 0 && (module.is == Is::file || module.is == Is::space) &&
             m_modules[file] != nullptr) {
    if (const Entity inner = m_modules[file]->child(module, facts(file)[entry.name])) module = inner;
  }
  if (module.is == Is::space && m_modules[file] != nullptr) return m_modules[file]->files_of(module.space);
  return module.is == Is::file ? std::vector{module.file} : std::vector<Id>();
}

}  // namespace bellek::code
