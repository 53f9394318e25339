#pragma once

#include <unordered_map>

#include "code/catalog.hpp"

namespace bellek::code {

// Finds what names stand for, by each language's rules of scope. It remembers its answers, so it is
// for one thread.
class Names {
 public:
  Names(const SourceTree& tree, const Catalog& catalog, const Families& modules);

  // Says which file the next questions are asked for.
  void enter(Id file) { m_asker = file; }
  // What a route means in a file, within the definition `context`.
  Entity resolve(Id file, Id context, std::string_view route);
  // `name` in a module or a type, or in the type of a variable or of a function's result.
  Entity member(const Entity& of, std::string_view name);
  // What an import binds.
  Entity imported(Id file, Id import);
  // The files that an import depends on.
  std::vector<Id> dependencies(Id file, Id import);
  // The type that a variable holds or a function returns.
  Entity type_of(const Entity& value);
  // All definitions of a name in the file's family of languages.
  std::span<const Place> namesakes(Id file, std::string_view name) const;

  const Definition& definition(const Entity& entity) const {
    return facts(entity.file).definitions[entity.definition];
  }

 private:
  class Descent;
  // From where a file's names are looked at. CommonJS can export anything in any way, so a module is
  // asked for all that it has once it turns out not to export a name plainly.
  enum class Sight : std::uint8_t { inside, outside, exports_only };

  const Facts& facts(Id file) const { return m_tree[file].facts; }
  const Linking& linking(Id file) const { return m_tree[file].language->linking; }

  // In names.cpp: from the inside of a file outwards.
  Entity lookup(Id file, Id context, std::string_view name);
  Entity in_types_around(Id file, Id context, std::string_view name);
  Entity top_level(Id file, Id first, Sight sight) const;
  Entity in_file(Id file, std::string_view name, Sight sight);
  Entity in_wildcards(Id file, std::string_view name, Sight sight);
  Entity in_spaces_around(Id file, Id context, std::string_view name);
  Entity in_unnamed_imports(Id file, std::string_view name);
  Entity follow(Entity entity, std::string_view route);
  Entity module_of(Id file, Id import);

  // In members.cpp: from a module or a type inwards.
  Entity exported(Id file, std::string_view name, Sight sight);
  Entity in_space(std::string_view space, std::string_view name);
  Entity in_type(const Entity& type, std::string_view name);
  Entity own_member(const Entity& type, std::string_view name);
  Entity added_member(const Entity& type, std::string_view name);
  std::vector<Entity> bases(const Entity& type);
  Entity choose(std::vector<Place> places);
  Entity choose_by_headers(const std::vector<Place>& places);
  bool includes(Id header);

  const SourceTree& m_tree;
  const Catalog& m_catalog;
  const Families& m_modules;

  std::vector<std::vector<std::optional<Entity>>> m_imports;  // for each file, once known
  std::vector<std::vector<std::optional<Entity>>> m_import_modules;
  std::unordered_map<std::uint64_t, Entity> m_members;
  std::unordered_map<std::uint64_t, std::vector<Entity>> m_bases;
  std::unordered_map<std::uint64_t, Entity> m_types;
  int m_depth = 0;

  // The file on whose behalf a name is looked for, and what it includes.
  Id m_asker = k_none;
  Id m_included_by = k_none;
  std::vector<bool> m_included;
  std::vector<std::optional<std::vector<Id>>> m_direct_includes;
};

// Bounds the recursion through types and imports that name each other.
class Names::Descent {
 public:
  explicit Descent(Names& names) : m_depth(++names.m_depth) {}
  Descent(const Descent&) = delete;
  ~Descent() { --m_depth; }

  bool is_too_deep() const { return m_depth > 48; }

 private:
  int& m_depth;
};

}  // namespace bellek::code
