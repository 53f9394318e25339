#pragma once

#include <string>
#include <vector>

#include "map/scope.hpp"
#include "store/kind.hpp"
#include "store/project.hpp"

namespace bellek::map {

// The pages of current truth that are about some code: those whose `paths` match a file, whose
// `expires_when` watches it, or whose text names its path.
class Notes {
 public:
  // Of the stores of the scope's roots; none where there is no store.
  explicit Notes(const Scope& scope);

  // The pages about a file, each once. Paths are as the scope shows them.
  std::vector<std::string> about(std::string_view path) const;

 private:
  void add_store(const store::Project& project, const std::string& prefix);
  void add_page(const std::string& page, const std::string& prefix, std::string_view text, store::Kind kind);

  struct Claim {
    std::string glob;
    std::string start;  // up to its first wildcard
    std::string page;
  };

  std::vector<Claim> m_claims;
};

}  // namespace bellek::map
