#include <cassert>

#include "map/operations.hpp"
#include "map/symbols.hpp"

namespace bellek::map {

Definitions find_symbol(const Atlas& atlas, std::string_view name, size_t limit) {
  auto found = find_definitions(atlas, name);
  const auto is_generated = [&](Symbol symbol) { return !atlas.is_mapped(symbol.file); };
  if (!std::ranges::all_of(found, is_generated)) std::erase_if(found, is_generated);
  const bool is_exact = !found.empty();
  if (!is_exact) found = find_similar(atlas, name);
  found.resize(std::min(found.size(), limit));
  return {std::move(found), is_exact};
}

Result<std::vector<std::vector<Symbol>>> meanings_of(const Atlas& atlas, std::string_view name) {
  auto groups = meanings(atlas, find_definitions(atlas, name));
  if (!groups.empty()) return groups;
  if (atlas.withheld() > 0)
    return fail(Fault::missing, "nothing that was read is called {}; {}", name, withheld_note(atlas));
  if (code::language_of(name.substr(0, name.find_first_of("#:"))) != nullptr)
    return fail(Fault::missing, "no definition is at {}; name one as PATH#NAME or PATH:LINE", name);
  return fail(Fault::missing, "nothing here is called {0}; `bellek find {0}` lists similar names", name);
}

Slice slice_of(CodeView& view, const std::vector<Symbol>& symbols) {
  assert(!symbols.empty());
  const Atlas& atlas = view.atlas();
  std::vector<std::string> body;
  std::vector<Site> callees;
  for (const Symbol symbol : symbols) {
    const code::Definition& definition = atlas.definition(symbol);
    std::ranges::move(view.lines(symbol.file, definition.first_line, definition.last_line),
                      std::back_inserter(body));
    std::ranges::move(calls_in(atlas, symbol), std::back_inserter(callees));
  }
  auto callers = uses_of(atlas, subject_of(atlas, symbols).symbols);
  std::ranges::stable_partition(callers, [&](const Site& site) { return !atlas.traits(site.file).is_test; });
  return {symbols, std::move(body), std::move(callers), unresolved_namesakes(atlas, symbols),
          std::move(callees)};
}

std::string as_text(CodeView& view, const Slice& slice, size_t budget) {
  const Atlas& atlas = view.atlas();
  const auto callee_text = [&](const Site& site) {
    if (!site.target.is_found())
      return fmt::format("{}  (unresolved, line {})", site.name.empty() ? "a variable" : site.name,
                         site.line);
    return view.text(Symbol{site.target.file, site.target.definition}) +
           (site.target.proof == code::Target::Proof::guessed ? "  (guessed)" : "");
  };
  const std::string title = fmt::format("{}:{}-{}", view.path(slice.symbols.front().file),
                                        atlas.definition(slice.symbols.front()).first_line,
                                        atlas.definition(slice.symbols.back()).last_line);
  return fit({{title, slice.body.size(), [&](size_t at) { return slice.body[at]; }, 25},
              callers_section(view, slice.callers, slice.unresolved, 1),
              sites_section(view, "Unresolved calls by the same name", slice.unresolved),
              section_of("Calls", slice.callees, callee_text)},
             budget);
}

}  // namespace bellek::map
