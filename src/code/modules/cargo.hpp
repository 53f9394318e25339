#pragma once

#include <map>
#include <string>
#include <string_view>

namespace bellek::code {

// What a Cargo.toml says about where crates are. Names are as code spells them, with underscores.
struct CargoManifest {
  std::string package;
  std::string library;  // its name in code
  std::string library_path = "src/lib.rs";
  // Each dependency that may be in the tree, with its package's name. One that has only a version
  // comes from a registry, and is listed with an empty name.
  std::map<std::string, std::string, std::less<>> dependencies;
};

// Empty if the text is not TOML.
CargoManifest parse_cargo_manifest(std::string_view text);

}  // namespace bellek::code
