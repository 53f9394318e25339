// The half of Names that looks inside modules and types.
#include <algorithm>
#include <utility>

#include "code/names.hpp"
#include "util/hash.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::code {
namespace {

using Is = Entity::Is;

std::uint64_t key_of(const Entity& entity) {
  return std::uint64_t{entity.file} << 32U | entity.definition;
}

// Works out a value once. While that is under way, asking for it again gives an empty one.
template <typename Value, typename Compute>
Value remembered(std::unordered_map<std::uint64_t, Value>& known, std::uint64_t key, Compute compute) {
  const auto [entry, is_new] = known.try_emplace(key);
  Value& value = entry->second;
  if (is_new) value = compute();
  return value;
}

}  // namespace

Entity Names::member(const Entity& of, std::string_view name) {
  const Descent descent(*this);
  if (descent.is_too_deep()) return {};
  if (of.is == Is::file) {
    Entity found = linking(of.file).marks_exports ? exported(of.file, name, Sight::exports_only) : Entity{};
    if (!found) found = exported(of.file, name, Sight::outside);
    if (!found) found = m_modules[of.file]->child(of, name);
    // `module.exports = new Service()`.
    if (const Entity whole = found ? Entity{} : exported(of.file, "default", Sight::outside);
        whole.is == Is::definition)
      found = member(whole, name);
    return found;
  }
  if (of.is == Is::space)
    return linking(m_asker).shares_space ? in_space(of.space, name) : m_modules[m_asker]->child(of, name);
  if (of.is != Is::definition) return of;
  const Kind kind = definition(of).kind;
  if (kind == Kind::module)
    return name == "super" ? Entity::of_file(of.file) : exported(of.file, name, Sight::outside);
  Entity found = kind == Kind::type ? in_type(of, name) : own_member(of, name);
  if (!found && kind != Kind::type) found = member(type_of(of), name);
  found.is_guess = found.is_guess || of.is_guess;
  return found;
}

Entity Names::exported(Id file, std::string_view name, Sight sight) {
  const auto find = [&] {
    const Entity found = in_file(file, name, sight);
    return found ? found : in_wildcards(file, name, sight);
  };
  if (m_catalog.wildcards[file].empty()) return find();
  return remembered(m_members, util::hash(name, key_of(Entity::of_file(file)) - static_cast<unsigned>(sight)),
                    find);
}

Entity Names::type_of(const Entity& value) {
  return remembered(m_types, key_of(value), [&] {
    const Definition& holder = definition(value);
    const Facts& all = facts(value.file);
    const bool is_member_elsewhere = holder.owner != 0 && holder.kind == Kind::function;
    const Id around = holder.parent != k_none ? holder.parent : all.enclosing_module(holder.line);
    Entity type = resolve(value.file, is_member_elsewhere ? value.definition : around, all[holder.type]);
    if (type.is == Is::definition && definition(type).kind != Kind::type) type = type_of(type);
    return type;
  });
}

Entity Names::in_space(std::string_view space, std::string_view name) {
  std::vector<Place> places;
  for (const Place place : m_catalog.by_space.find(space, name)) {
    const bool is_private = facts(place.file).definitions[place.definition].is_private;
    if (linking(place.file).family == linking(m_asker).family && (!is_private || includes(place.file)))
      places.push_back(place);
  }
  if (const Entity found = choose(std::move(places))) return found;
  const auto inner = m_catalog.spaces.find(join_steps(space, name));
  return inner == m_catalog.spaces.end() ? Entity{} : Entity::of_space(*inner);
}

std::vector<Entity> Names::bases(const Entity& type) {
  return remembered(m_bases, key_of(type), [&] {
    const Definition& derived = definition(type);
    const Facts& all = facts(type.file);
    const Id around = derived.parent != k_none ? derived.parent : all.enclosing_module(derived.line);
    std::vector<Entity> found;
    for (const auto route : util::split(all[derived.type], ',')) {
      const Entity base = resolve(type.file, around, route);
      if (key_of(base) != key_of(type)) found.push_back(base);
    }
    return found;
  });
}

Entity Names::in_type(const Entity& type, std::string_view name) {
  if (name == k_base_type) {
    const auto all = bases(type);
    return all.empty() ? Entity::external() : all.front();
  }
  if (name == linking(type.file).constructor) return type;
  return remembered(m_members, util::hash(name, key_of(type)), [&] {
    Entity found = own_member(type, name);
    if (linking(type.file).open_types && (!found || definition(found).is_declaration)) {
      if (const Entity added = added_member(type, name)) found = added;
    }
    if (found) return found;
    for (const Entity& base : bases(type)) {
      if (const Entity inherited = member(base, name); inherited.is == Is::definition) return inherited;
      if (base.is == Is::external) found = base;
    }
    return found;
  });
}

Entity Names::own_member(const Entity& type, std::string_view name) {
  const Facts& all = facts(type.file);
  Entity found;
  for (Id id = all.named(name).definition; id != k_none; id = all.definitions[id].next) {
    const Definition& each = all.definitions[id];
    if (each.owner != definition(type).name) continue;
    const bool is_in_another = each.parent != k_none && each.parent != type.definition &&
                               all.definitions[each.parent].kind == Kind::type;
    if (is_in_another && !linking(type.file).open_types) continue;
    // A method is meant before the field that it reads, and a body before its overloads' signatures.
    const auto rank = [](const Definition& of) {
      return std::pair(of.kind != Kind::variable, !of.is_declaration);
    };
    if (!found || rank(each) > rank(definition(found))) found = Entity::of_definition(type.file, id);
  }
  return found;
}

Entity Names::added_member(const Entity& type, std::string_view name) {
  const Definition& extended = definition(type);
  std::vector<Place> places;
  for (const Place place : m_catalog.by_owner.find(facts(type.file)[extended.name], name)) {
    const Facts& all = facts(place.file);
    const Definition& each = all.definitions[place.definition];
    if (linking(place.file).family != linking(type.file).family || each.is_declaration) continue;
    const bool is_same_space =
        linking(type.file).shares_space &&
        m_modules.space_of(place.file, each.space) == m_modules.space_of(type.file, extended.space);
    if (is_same_space ||
        key_of(resolve(place.file, all.enclosing_module(each.line), all[each.owner])) == key_of(type))
      places.push_back(place);
  }
  if (places.empty()) return {};
  std::vector<Id> files;
  for (const Place place : places) {
    if (files.empty() || files.back() != place.file) files.push_back(place.file);
  }
  const Id nearest = m_tree.nearest(files, m_tree[type.file].path);
  const Place chosen = *std::ranges::find(places, nearest == k_none ? files.front() : nearest, &Place::file);
  Entity found = Entity::of_definition(chosen.file, chosen.definition);
  found.is_guess = nearest == k_none;
  return found;
}

// Among the definitions that one name has in one space.
Entity Names::choose(std::vector<Place> places) {
  if (places.empty()) return {};
  if (linking(m_asker).needs_header) return choose_by_headers(places);
  const std::string_view from = m_tree[m_asker].path;
  std::ranges::stable_sort(places, std::greater(),
                           [&](Place place) { return util::shared_depth(m_tree[place.file].path, from); });
  return Entity::of_definition(places.front().file, places.front().definition);
}

// In C a name means nothing unless something that the file includes declares it.
Entity Names::choose_by_headers(const std::vector<Place>& places) {
  Entity declared;
  std::vector<Id> files;
  for (const auto [file, id] : places) {
    const bool is_declaration = facts(file).definitions[id].is_declaration;
    if (includes(file) && !is_declaration && util::extension_of(m_tree[file].path) != ".h")
      return Entity::of_definition(file, id);
    if (includes(file) && (!declared || !is_declaration)) declared = Entity::of_definition(file, id);
    if (!is_declaration && !includes(file) && (files.empty() || files.back() != file)) files.push_back(file);
  }
  const bool has_prototype = std::ranges::any_of(places, [&](Place place) {
    return includes(place.file) && facts(place.file).definitions[place.definition].is_declaration;
  });
  // A macro beside a prototype stands in for the function in builds that leave it out.
  if (!has_prototype || files.empty()) return declared;
  const std::string_view header = m_tree[declared.file].path;
  const auto beside = std::ranges::find(files, util::stem_of(header),
                                        [&](Id file) { return util::stem_of(m_tree[file].path); });
  const Id nearest = beside != files.end() ? *beside : m_tree.nearest(files, header);
  const Id file = nearest == k_none ? files.front() : nearest;
  const auto chosen = std::ranges::find_if(places, [&](Place place) {
    return place.file == file && !facts(file).definitions[place.definition].is_declaration;
  });
  Entity found = Entity::of_definition(file, chosen->definition);
  found.is_guess = files.size() > 1 && beside == files.end();
  return found;
}

bool Names::includes(Id header) {
  if (std::exchange(m_included_by, m_asker) != m_asker) {
    m_included.assign(m_tree.files().size(), false);
    m_included[m_asker] = true;
    for (std::vector<Id> pending{m_asker}; !pending.empty();) {
      const Id file = pending.back();
      pending.pop_back();
      auto& direct = m_direct_includes[file];
      if (!direct) {
        direct.emplace();
        for (Id id = 0; id < facts(file).imports.size(); ++id)
          std::ranges::copy(dependencies(file, id), std::back_inserter(*direct));
      }
      for (const Id next : *direct) {
        if (!m_included[next]) pending.push_back(next);
        m_included[next] = true;
      }
    }
  }
  return m_included[header];
}

}  // namespace bellek::code
