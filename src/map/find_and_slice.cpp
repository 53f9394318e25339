// find and slice.
#include <algorithm>

#include "map/code_view.hpp"
#include "map/impact.hpp"

namespace bellek::map {

Result<Output> find_symbol(const CodeRequest& request, std::string_view name) {
  const auto atlas = Atlas::load(TRY(scope_of(request)), Atlas::Detail::links);
  CodeView view(atlas);
  auto found = find_definitions(atlas, name);
  const auto is_generated = [&](Symbol symbol) { return !atlas.is_mapped(symbol.file); };
  if (!std::ranges::all_of(found, is_generated)) std::erase_if(found, is_generated);
  const bool is_exact = !found.empty();
  if (!is_exact) found = find_similar(atlas, name);
  found.resize(std::min(found.size(), request.limit));
  Output out;
  warn_of_withheld(atlas, out);
  if (request.as_data) {
    out.data = {{"definitions", view.list(found)}, {"exact", is_exact}};
    return out;
  }
  const std::string heading =
      fmt::format("Nothing is called {}{}", name, found.empty() ? "" : "; these names hold it:");
  out.text =
      fit({{is_exact ? "" : heading, found.size(), [&](size_t at) { return view.text(found[at]); }, 1, true}},
          request.budget);
  return out;
}

Result<Output> slice_symbol(const CodeRequest& request, std::string_view name) {
  const auto atlas = Atlas::load(TRY(scope_of(request)), Atlas::Detail::links);
  CodeView view(atlas);
  Output out;
  const auto symbols = TRY(choose_symbol(view, request, name, out));
  if (symbols.empty()) return out;
  std::vector<std::string> body;
  std::vector<Site> callees;
  for (const Symbol symbol : symbols) {
    const code::Definition& definition = atlas.definition(symbol);
    std::ranges::move(view.lines(symbol.file, definition.first_line, definition.last_line),
                      std::back_inserter(body));
    std::ranges::move(calls_in(atlas, symbol), std::back_inserter(callees));
  }
  auto callers = uses_of(atlas, subject_of(atlas, symbols).symbols);
  std::ranges::stable_partition(callers,
                                [&](const Site& site) { return !atlas.standing(site.file).is_test; });
  const auto unresolved = unresolved_namesakes(atlas, symbols);
  const auto callee_text = [&](const Site& site) {
    if (!site.target.is_found())
      return fmt::format("{}  (unresolved, line {})", site.name.empty() ? "a variable" : site.name,
                         site.line);
    return view.text(Symbol{site.target.file, site.target.definition}) +
           (site.target.proof == code::Target::Proof::guessed ? "  (guessed)" : "");
  };
  if (request.as_data) {
    out.data = view.data(symbols.front());
    out.data.update({{"body", fmt::to_string(fmt::join(body, "\n"))},
                     {"callers", view.list(callers)},
                     {"unresolved", view.list(unresolved)},
                     {"callees", view.list(callees)}});
    for (size_t at = 0; at < callees.size(); ++at) {
      if (callees[at].target.is_found()) out.data["callees"][at]["to"] = atlas.path(callees[at].target.file);
    }
    return out;
  }
  const std::string title =
      fmt::format("{}:{}-{}", view.path(symbols.front().file), atlas.definition(symbols.front()).first_line,
                  atlas.definition(symbols.back()).last_line);
  out.text = fit({{title, body.size(), [&](size_t at) { return body[at]; }, 25},
                  callers_section(view, callers, unresolved, 1),
                  sites_section(view, "Unresolved calls by the same name", unresolved),
                  section_of("Calls", callees, callee_text)},
                 request.budget);
  return out;
}

}  // namespace bellek::map
