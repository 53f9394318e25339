#pragma once

#include <string>
#include <vector>

#include "map/scope.hpp"
#include "store/project.hpp"

namespace bellek::map {

// The pages of current truth that are about some code: those whose `paths` match a file, whose
// `expires_when` watches it, or whose text names its path.
class Notes {
 public:
  Notes() = default;
  // Of the stores of the scope's roots; none where there is no store. A page is read once for each edit.
  explicit Notes(const Scope& scope);

  // The pages about a file, each once. Paths are as the scope shows them.
  std::vector<std::string> about(std::string_view path) const;

 private:
  struct Claim {
    std::uint64_t key;  // the hash of a path, or of the folder that a glob starts from
    std::uint32_t page;
    std::string glob;  // empty for a path
  };

  void add_store(const store::Project& project, const std::string& prefix, const fs::path& cache);

  std::vector<std::string> m_pages;
  std::vector<Claim> m_claims;  // by key
};

}  // namespace bellek::map
