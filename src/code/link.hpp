#pragma once

#include <vector>

#include "code/source_tree.hpp"

namespace bellek::code {

// Where a reference leads.
struct Target {
  enum class Proof : std::uint8_t {
    external,    // out of the tree, or to a module
    unresolved,  // unknown, and the tree defines something of that name
    guessed,     // by its name alone
    proven,      // by the language's rules of scope and declared types
  };

  Id file = k_none;
  Id definition = k_none;
  Proof proof = Proof::external;

  bool is_found() const { return proof >= Proof::guessed; }
};

struct FileLinks {
  std::vector<Id> imports;      // sorted, each once, never the file itself
  std::vector<Target> targets;  // for each reference
};

// Resolves the imports and references of every file of the tree.
std::vector<FileLinks> link(const SourceTree& tree);

}  // namespace bellek::code
