#include "map/symbols.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <unordered_set>

#include "util/parallel.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::map {
namespace {

using Proof = code::Target::Proof;

void sort_by_use(const Atlas& atlas, std::vector<Symbol>& symbols) {
  std::ranges::stable_sort(symbols, std::greater(), [&](Symbol symbol) {
    return std::tuple(atlas.is_mapped(symbol.file), !atlas.standing(symbol.file).is_test,
                      !atlas.definition(symbol).is_declaration,
                      atlas.graph().popularity[symbol.file][symbol.definition]);
  });
}

std::vector<Id> find_in(const Atlas& atlas, Id file, std::string_view name) {
  const code::Facts facts = atlas.facts(file);
  std::uint32_t line = 0;
  if (std::from_chars(name.begin(), name.end(), line).ptr == name.end()) {
    const Id around = facts.enclosing(line);
    return around == k_none ? std::vector<Id>() : std::vector{around};
  }
  auto found = facts.find(name);
  const std::string_view qualifier = code::last_step(code::leading_steps(name));
  const std::string& path = atlas.path(file);
  if (!found.empty() || qualifier.empty()) return found;
  if (qualifier == util::stem_of(path) || qualifier == util::file_name_of(util::folder_of(path))) {
    found = facts.find(code::last_step(name));
    std::erase_if(found, [&](Id id) { return !facts.definitions[id].is_top_level(); });
  }
  return found;
}

bool is_constructor(const code::Facts& facts, const code::Definition& definition) {
  const std::string_view name = facts[definition.name];
  return definition.owner != 0 && definition.kind == code::Kind::function &&
         (name == code::last_step(facts[definition.owner]) ||
          util::is_listed(name, "__init__ constructor __construct initialize init"));
}

// The graph knows which files a file imports, but not which line leads to which.
bool names_file(std::string_view module, std::string_view path) {
  const std::string_view stem = util::stem_of(path);
  const bool stands_for_folder = util::is_listed(stem, "index __init__ mod lib");
  return util::contains(module, stands_for_folder ? util::file_name_of(util::folder_of(path)) : stem) ||
         (stands_for_folder &&
          (module.ends_with(stem) || module.find_first_not_of("./") == std::string_view::npos));
}

}  // namespace

std::vector<Symbol> find_definitions(const Atlas& atlas, std::string_view query) {
  const std::string plain =
      util::replace_all(query.ends_with("()") ? query.substr(0, query.size() - 2) : query, "::", ".");
  std::string_view name = plain;
  std::string path;
  if (const size_t mark = name.find_first_of("#:");
      mark != std::string_view::npos && code::language_of(name.substr(0, mark)) != nullptr) {
    path = util::join_path("", name.substr(0, mark));
    name.remove_prefix(mark + 1);
  }
  const bool is_whole_path = atlas.find(path) != k_none;
  std::vector<Symbol> found;
  if (name.empty() || (path.empty() && name[0] >= '0' && name[0] <= '9')) return found;
  for (Id file = 0; file < atlas.size(); ++file) {
    const bool is_there = is_whole_path ? atlas.path(file) == path
                                        : path.empty() || util::has_path_suffix(atlas.path(file), path);
    if (atlas.file(file).language == nullptr || !is_there) continue;
    for (const Id id : find_in(atlas, file, name)) found.push_back({file, id});
  }
  sort_by_use(atlas, found);
  return found;
}

std::vector<Symbol> find_similar(const Atlas& atlas, std::string_view text) {
  const std::string wanted = util::ascii_lower(text);
  std::vector<Symbol> found;
  for (Id file = 0; file < atlas.size(); ++file) {
    const code::Facts facts = atlas.facts(file);
    for (Id id = 0; atlas.is_mapped(file) && id < facts.definitions.size(); ++id) {
      if (util::contains(util::ascii_lower(facts[facts.definitions[id].name]), wanted))
        found.push_back({file, id});
    }
  }
  sort_by_use(atlas, found);
  return found;
}

std::vector<std::vector<Symbol>> meanings(const Atlas& atlas, std::vector<Symbol> found) {
  const auto is_minor = [&](Symbol symbol) {
    const code::Definition& each = atlas.definition(symbol);
    return each.is_declaration || each.is_local || each.is_field() || each.kind == code::Kind::module ||
           is_constructor(atlas.facts(symbol.file), each) || !atlas.is_mapped(symbol.file);
  };
  if (!std::ranges::all_of(found, is_minor)) std::erase_if(found, is_minor);
  std::map<std::pair<Id, std::string>, size_t> numbers;
  std::vector<std::vector<Symbol>> groups;
  for (const Symbol symbol : found) {
    const auto [entry, is_new] = numbers.try_emplace(
        {symbol.file, atlas.facts(symbol.file).qualified_name(atlas.definition(symbol))}, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(symbol);
  }
  for (auto& group : groups) std::ranges::sort(group);
  return groups;
}

void add_sites(const Atlas& atlas, Id file, const std::function<bool(Id)>& wanted, std::vector<Site>& sites) {
  const code::Facts facts = atlas.facts(file);
  std::vector<bool> is_wanted;
  for (Id reference = 0; reference < facts.references.size(); ++reference) {
    if (!wanted(reference)) continue;
    is_wanted.resize(facts.references.size());
    is_wanted[reference] = true;
  }
  if (is_wanted.empty()) return;
  std::vector<Site> found;
  atlas.for_each_use(file, [&](const code::Use& use, code::Target target) {
    if (is_wanted[use.reference])
      found.push_back(
          {file, use.line, use.is_call != 0, target, facts[facts.references[use.reference].name]});
  });
  std::ranges::stable_sort(found, {}, [](const Site& site) { return std::pair(site.line, !site.is_call); });
  std::ranges::unique_copy(found, std::back_inserter(sites), {}, &Site::line);
}

std::vector<Site> uses_of(const Atlas& atlas, std::span<const Symbol> symbols) {
  enum class Wanted : std::uint8_t { no, if_called, yes };
  std::vector<std::vector<Wanted>> wanted(atlas.size());
  for (const auto [file, id] : symbols) {
    const code::Facts facts = atlas.facts(file);
    wanted[file].resize(facts.definitions.size());
    wanted[file][id] = Wanted::yes;
    // A constructor is called by the name of its class.
    const code::Definition& each = facts.definitions[id];
    if (each.parent != k_none && is_constructor(facts, each))
      wanted[file][each.parent] = std::max(wanted[file][each.parent], Wanted::if_called);
  }
  const auto wish = [&](code::Target target) {
    return target.is_found() && !wanted[target.file].empty() ? wanted[target.file][target.definition]
                                                             : Wanted::no;
  };
  std::vector<std::vector<Site>> by_file(atlas.size());
  util::parallel_for(by_file.size(), util::core_count(), [&](size_t number) {
    const auto file = static_cast<Id>(number);
    const auto targets = atlas.graph().targets[file];
    if (std::ranges::all_of(targets, [&](code::Target target) { return wish(target) == Wanted::no; })) return;
    add_sites(
        atlas, file, [&](Id reference) { return wish(targets[reference]) != Wanted::no; }, by_file[file]);
  });
  std::vector<Site> sites;
  for (const auto& found : by_file) sites.insert(sites.end(), found.begin(), found.end());
  std::erase_if(sites,
                [&](const Site& site) { return !site.is_call && wish(site.target) == Wanted::if_called; });
  return sites;
}

std::vector<Site> unresolved_namesakes(const Atlas& atlas, std::span<const Symbol> symbols) {
  std::unordered_set<std::string_view> names;
  std::set<std::string_view> families;
  for (const Symbol symbol : symbols) {
    if (atlas.definition(symbol).is_local) continue;
    names.insert(atlas.facts(symbol.file)[atlas.definition(symbol).name]);
    families.insert(atlas.file(symbol.file).language->linking.family);
  }
  std::vector<Site> sites;
  for (Id file = 0; file < atlas.size(); ++file) {
    if (atlas.standing(file).calls.unresolved == 0 ||
        !families.contains(atlas.file(file).language->linking.family))
      continue;
    const code::Facts facts = atlas.facts(file);
    const auto targets = atlas.graph().targets[file];
    add_sites(
        atlas, file,
        [&](Id id) {
          return targets[id].proof == Proof::unresolved && names.contains(facts[facts.references[id].name]);
        },
        sites);
  }
  return sites;
}

std::vector<Symbol> implementations(const Atlas& atlas, Symbol declaration) {
  const auto is_c = [&](Id file) { return atlas.file(file).language->linking.family == "c"; };
  if (!atlas.definition(declaration).is_declaration || !is_c(declaration.file)) return {};
  const std::string name = atlas.facts(declaration.file).qualified_name(atlas.definition(declaration));
  std::vector<Symbol> found;
  for (Id file = 0; file < atlas.size(); ++file) {
    if (file == declaration.file || !atlas.is_mapped(file) || !is_c(file)) continue;
    for (const Id id : atlas.facts(file).find(name)) {
      const code::Definition& each = atlas.definition({file, id});
      if (!each.is_declaration && !each.is_private && atlas.facts(file).qualified_name(each) == name)
        found.push_back({file, id});
    }
  }
  const auto includes_it = [&](Symbol each) {
    return std::ranges::binary_search(atlas.graph().imports[each.file], declaration.file);
  };
  if (std::ranges::any_of(found, includes_it)) std::erase_if(found, std::not_fn(includes_it));
  return found;
}

std::vector<Site> imports_of(const Atlas& atlas, Id file, std::vector<std::string_view> names) {
  std::vector<Site> sites;
  std::set<Id> seen{file};
  std::vector<std::pair<Id, std::vector<std::string_view>>> sources{{file, std::move(names)}};
  while (!sources.empty()) {
    const auto [source, offered] = std::move(sources.back());
    sources.pop_back();
    for (const Id user : atlas.graph().importers[source]) {
      const code::Facts facts = atlas.facts(user);
      std::vector<std::string_view> passed_on;
      for (const code::Import& import : facts.imports) {
        const std::string_view name = facts[import.name];
        const bool is_offered = name == code::k_wildcard || std::ranges::count(offered, name) > 0;
        if (name.empty() || !is_offered || !names_file(facts[import.module], atlas.path(source))) continue;
        if (name == code::k_wildcard) {
          std::ranges::copy(offered, std::back_inserter(passed_on));
        } else {
          sites.push_back({user, import.line, false, {}, name});
          passed_on.push_back(facts[import.alias]);
        }
      }
      if (!passed_on.empty() && seen.insert(user).second) sources.emplace_back(user, std::move(passed_on));
    }
  }
  return sites;
}

std::vector<Site> calls_in(const Atlas& atlas, Symbol symbol) {
  const code::Facts facts = atlas.facts(symbol.file);
  const code::Definition& around = atlas.definition(symbol);
  std::set<std::pair<Symbol, std::string_view>> seen;
  std::vector<Site> sites;
  atlas.for_each_use(symbol.file, [&](const code::Use& use, code::Target target) {
    if (!use.is_call || use.line < around.first_line || use.line > around.last_line ||
        target.proof == Proof::external)
      return;
    const std::string_view name = facts[facts.references[use.reference].name];
    if (seen.insert({{target.file, target.definition}, target.is_found() ? "" : name}).second)
      sites.push_back({symbol.file, use.line, true, target, name});
  });
  return sites;
}

}  // namespace bellek::map
