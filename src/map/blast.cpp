#include <algorithm>
#include <unordered_set>

#include "map/operations.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::map {
namespace {

using Dependant = Impact::Dependant;

constexpr size_t k_symbols_named = 6;

// The subject's own pages, then those of the files that use it directly.
std::vector<std::string> pages_about(const Atlas& atlas, const Subject& subject, const Impact& impact) {
  std::vector<std::string> paths = subject.paths;
  for (const auto [file, distance] : impact.dependants) {
    if (distance == 1) paths.push_back(atlas.path(file));
  }
  std::vector<std::string> pages;
  std::unordered_set<std::string> seen;
  for (const auto& path : paths) {
    for (auto& page : atlas.notes().about(path)) {
      if (seen.insert(page).second) pages.push_back(std::move(page));
    }
  }
  return pages;
}

}  // namespace

Blast blast_of(const Atlas& atlas, Subject subject) {
  Blast blast{std::move(subject)};
  blast.impact = impact_of(atlas, blast.subject);
  blast.pages = pages_about(atlas, blast.subject, blast.impact);
  for (const Dependant& each : blast.impact.dependants) {
    const auto& traits = atlas.traits(each.file);
    (traits.is_test ? blast.tests : blast.others).push_back(each);
    if (traits.is_entry_point) blast.entry_points.push_back(each);
  }
  for (const auto& skipped : atlas.skipped()) {
    const auto is_skipped = [&](const std::string& path) { return skipped.starts_with(path + ": "); };
    if (std::ranges::any_of(blast.subject.paths, is_skipped))
      blast.warnings.push_back("its callers are not known; skipped " + shown_path(skipped));
  }
  for (const auto problem : util::lines(atlas.graph().problems))
    blast.warnings.push_back("callers may be missing; skipped " + shown_path(problem));
  return blast;
}

std::string as_text(CodeView& view, const Blast& blast, const std::string& title, size_t budget) {
  const auto with_distance = [&](const Dependant& each) {
    return fmt::format("{}  {}", each.distance, view.path(each.file));
  };
  const auto with_count = [&](const Impact::Companion& each) {
    return fmt::format("{}  {}", view.path(each.file), util::counted(each.together, "commit"));
  };
  const Impact& impact = blast.impact;
  return fit({{.heading = title, .is_shown_empty = true},
              sites_section(view, "Uses of what was removed", blast.subject.dangling, 4),
              callers_section(view, impact.callers, impact.unresolved, 4),
              sites_section(view, "Also named in", impact.named_in),
              sites_section(view, "Unresolved calls by the same name", impact.unresolved),
              section_of("Dependants, by distance", blast.others, with_distance, 2),
              section_of("Tests among them", blast.tests, with_distance),
              section_of("Entry points among them", blast.entry_points, with_distance),
              sites_section(view, "Reached there through callers", impact.entry_sites),
              section_of("Usually changes with", impact.companions, with_count),
              section_of("Notes", blast.pages, shown_path)},
             budget);
}

std::vector<Id> files_named(const Atlas& atlas, const fs::path& folder, std::string_view name) {
  for (const Id id : {atlas.find(atlas.scope().shown(folder, name)), atlas.find(name)}) {
    if (id != k_none) return {id};
  }
  std::vector<Id> found;
  for (Id id = 0; code::language_of(name) != nullptr && id < atlas.size(); ++id) {
    if (util::has_path_suffix(atlas.path(id), name)) found.push_back(id);
  }
  return found;
}

std::string diff_title(const CodeView& view, const Subject& subject, std::string_view revision) {
  std::vector<std::string> names;
  for (size_t at = 0; at < std::min(subject.symbols.size(), k_symbols_named); ++at)
    names.push_back(view.name(subject.symbols[at]));
  if (names.size() < subject.symbols.size())
    names.push_back(fmt::format("+{}", subject.symbols.size() - names.size()));
  return fmt::format("{} changed since {}{}{}", util::counted(subject.paths.size(), "file"), revision,
                     names.empty() ? "" : ": ", fmt::join(names, ", "));
}

}  // namespace bellek::map
