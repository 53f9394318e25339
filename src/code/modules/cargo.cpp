#include "code/modules/cargo.hpp"

#include "util/text.hpp"
#include "util/toml.hpp"

namespace bellek::code {
namespace {

std::string in_code(std::string_view name) {
  return util::replace_all(name, "-", "_");
}

void add_dependencies(const toml::table* table, CargoManifest& manifest) {
  if (table == nullptr) return;
  for (const auto& [name, node] : *table) {
    const toml::node_view<const toml::node> entry(node);
    const bool may_be_here = entry["path"] || entry["workspace"] || entry["git"];
    manifest.dependencies.emplace(in_code(name.str()),
                                  may_be_here ? in_code(entry["package"].value_or(name.str())) : "");
  }
}

}  // namespace

CargoManifest parse_cargo_manifest(std::string_view text) {
  CargoManifest manifest;
  try {
    const toml::table table = toml::parse(text);
    manifest.package = in_code(table["package"]["name"].value_or(""));
    manifest.library = table["lib"]["name"].value_or(manifest.package);
    manifest.library_path = table["lib"]["path"].value_or(manifest.library_path);
    add_dependencies(table["workspace"]["dependencies"].as_table(), manifest);
    for (const auto* key : {"dependencies", "dev-dependencies", "build-dependencies"})
      add_dependencies(table[key].as_table(), manifest);
  } catch (const toml::parse_error&) {
    return {};
  }
  return manifest;
}

}  // namespace bellek::code
