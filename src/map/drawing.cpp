#include <set>

#include "map/code_view.hpp"
#include "util/text.hpp"

namespace bellek::map {
namespace {

using Edge = std::pair<Id, Id>;

// Generated files stay in: leaving them out would hide who depends on them.
std::vector<Edge> imports_in_scope(const Atlas& atlas) {
  std::vector<Edge> edges;
  for (Id from = 0; from < atlas.size(); ++from) {
    if (!atlas.scope().includes(atlas.path(from))) continue;
    for (const Id to : atlas.graph().imports[from]) edges.emplace_back(from, to);
  }
  return edges;
}

struct Call {
  Id from;
  std::uint32_t line;
  code::Target target;

  std::string_view name(const Atlas& atlas) const {
    const code::Facts facts = atlas.facts(target.file);
    return facts[facts.definitions[target.definition].name];
  }
  bool is_proven() const { return target.proof == code::Target::Proof::proven; }
};

std::vector<Call> calls_in_scope(const Atlas& atlas) {
  std::vector<Call> calls;
  for (Id from = 0; from < atlas.size(); ++from) {
    if (!atlas.scope().includes(atlas.path(from))) continue;
    atlas.for_each_use(from, [&](const code::Use& use, code::Target target) {
      if (use.is_call && target.is_found()) calls.push_back({from, use.line, target});
    });
  }
  return calls;
}

Json data_of(const Atlas& atlas) {
  Json imports = Json::array();
  for (const auto& [from, to] : imports_in_scope(atlas))
    imports.push_back({{"from", atlas.path(from)}, {"to", atlas.path(to)}});
  Json calls = Json::array();
  for (const Call& call : calls_in_scope(atlas)) {
    calls.push_back({{"from", atlas.path(call.from)},
                     {"to", atlas.path(call.target.file)},
                     {"symbol", call.name(atlas)},
                     {"line", call.line},
                     {"proven", call.is_proven()}});
  }
  return {{"imports", std::move(imports)},
          {"calls", std::move(calls)},
          {"unresolved", total_calls(atlas).unresolved}};
}

std::string as_text(const CodeView& view, size_t budget) {
  const auto imports = imports_in_scope(view.atlas());
  auto calls = calls_in_scope(view.atlas());
  std::erase_if(calls, [](const Call& call) { return call.from == call.target.file; });
  const auto call_text = [&](const Call& call) {
    return fmt::format("{}:{} → {}#{}{}", view.path(call.from), call.line, view.path(call.target.file),
                       call.name(view.atlas()), call.is_proven() ? "" : " (guessed)");
  };
  return fit({{.heading = describe(total_calls(view.atlas())), .is_shown_empty = true},
              section_of("Imports", imports,
                         [&](Edge edge) { return view.path(edge.first) + " → " + view.path(edge.second); }),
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

Result<Output> code_graph(const CodeRequest& request, std::string_view format) {
  const auto atlas = Atlas::load(TRY(scope_of(request)), Atlas::Detail::links);
  const CodeView view(atlas);
  Output out;
  warn_of_withheld(atlas, out);
  if (request.as_data) {
    out.data = data_of(atlas);
  } else if (format == "dot" || format == "mermaid") {
    out.text = as_drawing(view, format == "dot", request.budget);
  } else {
    out.text = as_text(view, request.budget);
  }
  return out;
}

}  // namespace bellek::map
