#include "map/impact.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace bellek::map {
namespace {

// Further than this, everything depends on everything.
constexpr std::uint32_t k_distance_limit = 5;
constexpr size_t k_companion_limit = 8;

// Spreads from definition to definition, so a file is not reached just because it imports something
// else from a caller's. Only code outside any definition affects all who import its file.
class Spread {
 public:
  Spread(const Atlas& atlas, const Subject& subject, Impact& impact)
      : m_atlas(atlas),
        m_impact(impact),
        m_is_reached(atlas.size()),
        m_is_whole(atlas.size()),
        m_symbols(subject.symbols),
        m_seen(m_symbols.begin(), m_symbols.end()) {
    for (const Symbol symbol : subject.symbols) m_is_reached[symbol.file] = true;
    for (const Id file : subject.whole_files) {
      m_is_reached[file] = true;
      take_whole(file);
    }
  }

  void run(const std::vector<Site>& dangling) {
    add_implementations();
    for (m_distance = 1; m_distance <= k_distance_limit; ++m_distance) {
      std::vector<Site> sites = uses_of(m_atlas, std::exchange(m_symbols, {}));
      std::erase_if(sites,
                    [&](const Site& site) { return m_is_whole[site.file] && site.target.file == site.file; });
      if (m_distance == 1) {
        m_impact.callers = sites;
        sites.insert(sites.end(), dangling.begin(), dangling.end());
      }
      for (const Id file : std::exchange(m_files, {})) {
        for (const Id importer : m_atlas.graph().importers[file]) {
          reach(importer);
          take_whole(importer);
        }
      }
      for (const Site& site : sites) follow(site);
    }
  }

 private:
  // A call is bound to the definition, so that is where the callers of a declaration are found.
  void add_implementations() {
    m_distance = 1;
    for (const Symbol symbol : std::vector(m_symbols)) {
      for (const Symbol each : implementations(m_atlas, symbol)) {
        if (!m_seen.insert(each).second) continue;
        m_symbols.push_back(each);
        const code::Definition& definition = m_atlas.definition(each);
        m_impact.named_in.push_back(
            {each.file, definition.line, false, {}, m_atlas.facts(each.file)[definition.name]});
        reach(each.file);
      }
    }
  }

  void reach(Id file) {
    if (!m_is_reached[file] && m_atlas.is_mapped(file)) m_impact.dependants.push_back({file, m_distance});
    m_is_reached[file] = true;
  }

  void take_whole(Id file) {
    if (!m_is_whole[file]) m_files.push_back(file);
    m_is_whole[file] = true;
  }

  void follow(const Site& site) {
    reach(site.file);
    // A guess is worth showing, but a chain of them is not.
    if (site.target.proof == code::Target::Proof::guessed && m_distance > 1) return;
    if (m_distance > 1 && m_atlas.traits(site.file).is_entry_point) m_impact.entry_sites.push_back(site);
    const Id around = m_atlas.facts(site.file).enclosing(site.line);
    if (around == k_none) {
      take_whole(site.file);
    } else if (m_seen.insert({site.file, around}).second) {
      m_symbols.push_back({site.file, around});
    }
  }

  const Atlas& m_atlas;
  Impact& m_impact;
  std::uint32_t m_distance = 0;
  std::vector<bool> m_is_reached;
  std::vector<bool> m_is_whole;
  // The next round's.
  std::vector<Id> m_files;
  std::vector<Symbol> m_symbols;
  std::set<Symbol> m_seen;
};

// Recent and focused commits count for more.
std::vector<Impact::Companion> companions_of(const Atlas& atlas, const Subject& subject) {
  std::vector<bool> is_subject(atlas.size());
  for (const auto& path : subject.paths) {
    if (const Id id = atlas.find(path); id != k_none) is_subject[id] = true;
  }
  std::vector<float> scores(atlas.size());
  std::vector<std::uint32_t> counts(atlas.size());
  for (const Change& change : atlas.changes()) {
    if (change.size > k_sweeping_commit ||
        std::ranges::none_of(change.files, [&](Id id) { return is_subject[id]; }))
      continue;
    for (const Id id : change.files) {
      ++counts[id];
      scores[id] += 1 / std::sqrt(static_cast<float>(change.size * (change.age + 100)));
    }
  }
  std::vector<Impact::Companion> companions;
  for (Id id = 0; id < atlas.size(); ++id) {
    if (counts[id] >= 2 && !is_subject[id]) companions.push_back({id, counts[id]});
  }
  std::ranges::stable_sort(companions, std::greater(), [&](const auto& each) { return scores[each.file]; });
  companions.resize(std::min(companions.size(), k_companion_limit));
  return companions;
}

// A rename must reach these too, though no behaviour changes there.
void add_idle_imports(const Atlas& atlas, const Subject& subject, Impact& impact) {
  std::map<Id, std::vector<std::string_view>> names;
  for (const Symbol symbol : subject.symbols) {
    const code::Definition& each = atlas.definition(symbol);
    if (each.is_top_level() && std::ranges::count(subject.whole_files, symbol.file) == 0)
      names[symbol.file].push_back(atlas.facts(symbol.file)[each.name]);
  }
  for (const auto& [file, wanted] : names) {
    for (const Site& site : imports_of(atlas, file, wanted)) {
      if (std::ranges::count(impact.callers, site.file, &Site::file) == 0) impact.named_in.push_back(site);
    }
  }
}

}  // namespace

Subject subject_of(const Atlas& atlas, std::vector<Symbol> symbols) {
  const Id file = symbols.front().file;
  const code::Facts facts = atlas.facts(file);
  // A use may have been bound to any of the overloads, or to a prototype.
  for (const Id id : facts.find(facts.qualified_name(atlas.definition(symbols.front())))) {
    if (facts.definitions[id].is_declaration) symbols.push_back({file, id});
  }
  return {.symbols = std::move(symbols), .paths = {atlas.path(file)}};
}

Subject subject_of(const Atlas& atlas, Id file) {
  Subject subject{.whole_files = {file}, .paths = {atlas.path(file)}};
  for (Id id = 0; id < atlas.facts(file).definitions.size(); ++id) subject.symbols.push_back({file, id});
  return subject;
}

Impact impact_of(const Atlas& atlas, const Subject& subject) {
  Impact impact{.unresolved = unresolved_namesakes(atlas, subject.symbols),
                .companions = companions_of(atlas, subject)};
  Spread(atlas, subject, impact).run(subject.dangling);
  add_idle_imports(atlas, subject, impact);
  std::erase_if(impact.entry_sites, [&](const Site& site) {
    return std::ranges::count(subject.paths, atlas.path(site.file)) > 0;
  });
  std::ranges::stable_sort(impact.callers, {}, [&](const Site& site) {
    return std::pair(atlas.traits(site.file).is_test, site.target.proof != code::Target::Proof::proven);
  });
  std::ranges::stable_sort(impact.dependants, {}, [&](const auto& each) {
    return std::pair(each.distance, -atlas.traits(each.file).rank);
  });
  return impact;
}

}  // namespace bellek::map
