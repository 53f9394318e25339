#include <algorithm>
#include <unordered_set>

#include "map/code_view.hpp"
#include "map/impact.hpp"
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

class BlastWriter {
 public:
  BlastWriter(CodeView& view, const Subject& subject)
      : m_view(view),
        m_subject(subject),
        m_impact(impact_of(view.atlas(), subject)),
        m_pages(pages_about(view.atlas(), subject, m_impact)) {
    for (const Dependant& each : m_impact.dependants) {
      const Standing& standing = view.atlas().standing(each.file);
      (standing.is_test ? m_tests : m_others).push_back(each);
      if (standing.is_entry_point) m_entry_points.push_back(each);
    }
  }

  Output write(const CodeRequest& request, const std::string& title) {
    Output out = request.as_data ? Output{.data = data()} : Output{.text = text(title, request.budget)};
    warn_of_withheld(m_view.atlas(), out);
    for (const auto& skipped : m_view.atlas().skipped()) {
      if (std::ranges::any_of(m_subject.paths,
                              [&](const auto& path) { return skipped.starts_with(path + ": "); }))
        out.warn("its callers are not known; skipped " + shown_path(skipped));
    }
    for (const auto problem : util::lines(m_view.atlas().graph().problems))
      out.warn("callers may be missing; skipped " + shown_path(problem));
    return out;
  }

 private:
  std::string text(const std::string& title, size_t budget) {
    const auto with_distance = [this](const Dependant& each) {
      return fmt::format("{}  {}", each.distance, m_view.path(each.file));
    };
    const auto with_count = [this](const Impact::Companion& each) {
      return fmt::format("{}  {}", m_view.path(each.file), util::counted(each.together, "commit"));
    };
    return fit({{.heading = title, .is_shown_empty = true},
                sites_section(m_view, "Uses of what was removed", m_subject.dangling, 4),
                callers_section(m_view, m_impact.callers, m_impact.unresolved, 4),
                sites_section(m_view, "Also named in", m_impact.named_in),
                sites_section(m_view, "Unresolved calls by the same name", m_impact.unresolved),
                section_of("Dependants, by distance", m_others, with_distance, 2),
                section_of("Tests among them", m_tests, with_distance),
                section_of("Entry points among them", m_entry_points, with_distance),
                sites_section(m_view, "Reached there through callers", m_impact.entry_sites),
                section_of("Usually changes with", m_impact.companions, with_count),
                section_of("Notes", m_pages, shown_path)},
               budget);
  }

  Json data() {
    const Atlas& atlas = m_view.atlas();
    const auto files = [&](const std::vector<Dependant>& dependants) {
      Json array = Json::array();
      for (const auto [file, distance] : dependants)
        array.push_back({{"path", atlas.path(file)}, {"distance", distance}});
      return array;
    };
    Json companions = Json::array();
    for (const auto [file, together] : m_impact.companions)
      companions.push_back({{"path", atlas.path(file)}, {"commits", together}});
    return {{"files", m_subject.paths},
            {"symbols", m_view.list(m_subject.symbols)},
            {"callers", m_view.list(m_impact.callers)},
            {"named_in", m_view.list(m_impact.named_in)},
            {"dangling", m_view.list(m_subject.dangling)},
            {"unresolved", m_view.list(m_impact.unresolved)},
            {"dependants", files(m_impact.dependants)},
            {"tests", files(m_tests)},
            {"entry_points", files(m_entry_points)},
            {"entry_sites", m_view.list(m_impact.entry_sites)},
            {"changes_with", std::move(companions)},
            {"notes", m_pages}};
  }

  CodeView& m_view;
  const Subject& m_subject;
  Impact m_impact;
  std::vector<std::string> m_pages;
  std::vector<Dependant> m_others;
  std::vector<Dependant> m_tests;
  std::vector<Dependant> m_entry_points;
};

// As typed from the folder, from the project's root, or as the end of one path.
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

}  // namespace

Result<Output> blast(const CodeRequest& request, std::string_view target) {
  const auto atlas = Atlas::load(TRY(scope_of(request)), Atlas::Detail::history);
  CodeView view(atlas);
  Output out;
  const auto files = files_named(atlas, request.folder, target);
  if (files.size() == 1)
    return BlastWriter(view, subject_of(atlas, files.front())).write(request, view.path(files.front()));
  if (!files.empty()) {
    for (const Id file : files) out.data["candidates"].push_back({{"path", atlas.path(file)}});
    out.text = fit(
        {section_of(fmt::format("{} is ambiguous", target), files, [&](Id file) { return view.path(file); })},
        request.budget);
    return out;
  }
  const auto symbols = TRY(choose_symbol(view, request, target, out));
  if (symbols.empty()) return out;
  return BlastWriter(view, subject_of(atlas, symbols)).write(request, view.text(symbols.front()));
}

Result<Output> blast_diff(const CodeRequest& request, std::string_view revision) {
  const auto atlas = Atlas::load(TRY(scope_of(request)), Atlas::Detail::history);
  CodeView view(atlas);
  const Subject subject = TRY(subject_of_diff(atlas, revision));
  const std::string title = diff_title(view, subject, revision);
  if (!subject.paths.empty() || request.as_data) return BlastWriter(view, subject).write(request, title);
  Output out{.text = fit({{.heading = title, .is_shown_empty = true}}, request.budget)};
  warn_of_withheld(atlas, out);
  return out;
}

}  // namespace bellek::map
