#include "map/graph.hpp"

#include <algorithm>
#include <cmath>

#include "map/roles.hpp"

namespace bellek::map {
namespace {

using Proof = code::Target::Proof;

constexpr float k_damping = 0.85F;
constexpr int k_iterations = 20;
constexpr float k_test_weight = 0.1F;
constexpr float k_own_file_weight = 0.2F;
// An import that nothing is seen to use: of a barrel, or of the rest of a Go package.
constexpr float k_bare_import_weight = 0.1F;

struct Edge {
  Id from;
  Id to;
  float share;  // of all that leaves `from`
};

float weight_of(const FileTraits& traits) {
  return traits.is_test || traits.is_ancillary ? k_test_weight : 1;
}

// Large files that draw on many others do the work, though little imports them.
float substance_of(const code::Facts& facts, const code::FileLinks& links) {
  const size_t imports = std::min(links.imports.size(), std::max<size_t>(facts.imports.size(), 10));
  return std::pow(static_cast<float>(imports * facts.definitions.size() * facts.summary.lines), 0.25F);
}

FileTraits traits_of(const code::SourceTree::File& file, const code::FileLinks& links) {
  if (file.language == nullptr) return {};
  CallCounts calls;
  for (const code::Use& use : file.facts.uses) {
    if (!use.is_call) continue;
    const Proof proof = links.targets[use.reference].proof;
    calls.proven += proof == Proof::proven ? 1 : 0;
    calls.guessed += proof == Proof::guessed ? 1 : 0;
    calls.unresolved += proof == Proof::unresolved ? 1 : 0;
  }
  return {.summary = file.facts.summary,
          .substance = substance_of(file.facts, links),
          .calls = calls,
          .is_test = is_test(file.path),
          .is_ancillary = is_ancillary(file.path),
          .is_barrel = is_barrel(file.facts),
          .is_entry_point = is_entry_point(file.path, file.facts)};
}

// An edge weighs by how many of the other file's names are used, so it passes through barrels.
void add_edges(const code::SourceTree& tree, Id from, const code::FileLinks& links,
               std::vector<float>& weights, std::vector<Edge>& edges) {
  const size_t first = edges.size();
  const auto add = [&](Id to, float weight) {
    // A prototype behind an unknown macro reads as a call, but no header leans on an implementation.
    if (to == from || (tree[from].path.ends_with(".h") && tree[to].path.ends_with(".c"))) return;
    if (weights[to] == 0) edges.push_back({from, to, 0});
    weights[to] += weight;
  };
  for (const Id to : links.imports) add(to, k_bare_import_weight * k_bare_import_weight);
  for (const code::Target& target : links.targets) {
    if (target.proof == Proof::proven) add(target.file, 1);
  }
  const auto added = std::span(edges).subspan(first);
  float total = 0;
  for (Edge& edge : added) total += edge.share = std::sqrt(std::exchange(weights[edge.to], 0));
  // A file that leans on little passes on only part of its rank.
  for (Edge& edge : added) edge.share /= total + 1;
}

void add_page_rank(const std::vector<Edge>& edges, const std::vector<float>& start,
                   std::vector<FileTraits>& traits) {
  std::vector<float> ranks = start;
  for (int iteration = 0; iteration < k_iterations; ++iteration) {
    std::vector<float> next = start;
    for (const auto& [from, to, share] : edges) next[to] += k_damping * share * ranks[from];
    ranks = std::move(next);
  }
  for (size_t file = 0; file < ranks.size(); ++file) traits[file].rank = ranks[file];
}

std::vector<std::vector<float>> popularity_of(const code::SourceTree& tree,
                                              const std::vector<code::FileLinks>& links,
                                              const std::vector<FileTraits>& traits) {
  std::vector<std::vector<float>> popularity;
  popularity.reserve(links.size());
  for (const auto& file : tree.files()) popularity.emplace_back(file.facts.definitions.size());
  for (Id from = 0; from < links.size(); ++from) {
    for (const code::Target& target : links[from].targets) {
      if (target.is_found())
        popularity[target.file][target.definition] +=
            target.file == from ? k_own_file_weight : weight_of(traits[from]);
    }
  }
  return popularity;
}

}  // namespace

Graph::Graph(util::CacheBytes bytes) : block(std::move(bytes)) {
  util::SectionReader reader(block.bytes);
  traits = reader.next<FileTraits>();
  imports = util::Lists<Id>(reader);
  importers = util::Lists<Id>(reader);
  popularity = util::Lists<float>(reader);
  targets = util::Lists<code::Target>(reader);
  problems = reader.next_text();
}

void Graph::write(const code::SourceTree& tree, util::SectionWriter& writer) {
  std::vector<code::FileLinks> links = code::link(tree);
  const size_t count = links.size();
  std::vector<FileTraits> traits;
  std::vector<Edge> edges;
  std::vector<float> start(count);
  std::vector<float> weights(count);
  for (Id file = 0; file < count; ++file) {
    traits.push_back(traits_of(tree[file], links[file]));
    if (tree[file].language != nullptr) start[file] = weight_of(traits.back());
    add_edges(tree, file, links[file], weights, edges);
  }
  add_page_rank(edges, start, traits);
  const auto popularity = popularity_of(tree, links, traits);

  std::vector<std::vector<Id>> imports(count);
  std::vector<std::vector<Id>> importers(count);
  std::vector<std::vector<code::Target>> targets(count);
  for (Id file = 0; file < count; ++file) {
    for (const Id imported : links[file].imports) importers[imported].push_back(file);
    imports[file] = std::move(links[file].imports);
    targets[file] = std::move(links[file].targets);
  }
  writer.add(traits);
  util::write_lists(imports, writer);
  util::write_lists(importers, writer);
  util::write_lists(popularity, writer);
  util::write_lists(targets, writer);
}

}  // namespace bellek::map
