#include <set>

#include "map/operations.hpp"
#include "util/text.hpp"

namespace bellek::map {
namespace {

std::string as_lists(const CodeView& view, size_t budget) {
  const auto imports = imports_in_scope(view.atlas());
  auto calls = calls_in_scope(view.atlas());
  std::erase_if(calls, [](const ResolvedCall& call) { return call.from == call.to; });
  const auto call_text = [&](const ResolvedCall& call) {
    return fmt::format("{}:{} → {}#{}{}", view.path(call.from), call.line, view.path(call.to), call.name,
                       call.is_proven ? "" : " (guessed)");
  };
  return fit({{.heading = describe(total_calls(view.atlas())), .is_shown_empty = true},
              section_of("Imports", imports,
                         [&](Import edge) { return view.path(edge.first) + " → " + view.path(edge.second); }),
              section_of("Calls between files", calls, call_text)},
             budget);
}

// Whole edges between the opening and the closing, so that a cut drawing is still valid.
std::string as_drawing(const CodeView& view, bool is_dot, size_t budget) {
  std::set<Id> labelled;
  const auto node = [&](Id id) {
    if (is_dot)
      return '"' + util::replace_all(util::replace_all(view.path(id), "\\", "\\\\"), "\"", "\\\"") + '"';
    if (!labelled.insert(id).second) return fmt::format("n{}", id);
    return fmt::format("n{}[\"{}\"]", id, util::replace_all(view.path(id), "\"", "#quot;"));
  };
  std::string text = is_dot ? "digraph imports {\n  rankdir=LR;\n  node [shape=box];\n" : "graph LR\n";
  const auto edges = imports_in_scope(view.atlas());
  const auto closing = [&](size_t left) {
    return (left == 0 ? "" : fmt::format("  {} … {} more\n", is_dot ? "//" : "%%", left)) +
           (is_dot ? "}\n" : "");
  };
  size_t left = edges.size();
  for (const auto& [from, to] : edges) {
    const std::string tail = node(from);
    const std::string line =
        fmt::format("  {} {} {}{}\n", tail, is_dot ? "->" : "-->", node(to), is_dot ? ";" : "");
    if (text.size() + line.size() + closing(left - 1).size() > budget) break;
    text += line;
    --left;
  }
  text += closing(left);
  return text.size() <= budget ? text : "";
}

}  // namespace

std::vector<Import> imports_in_scope(const Atlas& atlas) {
  std::vector<Import> edges;
  for (Id from = 0; from < atlas.size(); ++from) {
    if (!atlas.scope().includes(atlas.path(from))) continue;
    for (const Id to : atlas.graph().imports[from]) edges.emplace_back(from, to);
  }
  return edges;
}

std::vector<ResolvedCall> calls_in_scope(const Atlas& atlas) {
  std::vector<ResolvedCall> calls;
  for (Id from = 0; from < atlas.size(); ++from) {
    if (!atlas.scope().includes(atlas.path(from))) continue;
    atlas.for_each_use(from, [&](const code::Use& use, code::Target target) {
      if (!use.is_call || !target.is_found()) return;
      const code::Facts facts = atlas.facts(target.file);
      calls.push_back({from, use.line, target.file, facts[facts.definitions[target.definition].name],
                       target.proof == code::Target::Proof::proven});
    });
  }
  return calls;
}

std::string graph_text(const CodeView& view, std::string_view format, size_t budget) {
  return format == "dot" || format == "mermaid" ? as_drawing(view, format == "dot", budget)
                                                : as_lists(view, budget);
}

}  // namespace bellek::map
