#pragma once

#include <vector>

#include "map/scope.hpp"
#include "workspace/output.hpp"
#include "workspace/workspace.hpp"

// The code map's operations. They need no store and no git, and write nothing but their cache.
namespace bellek::map {

struct CodeRequest {
  fs::path folder;
  std::vector<std::string> paths;  // narrow the map, or name several repositories
  size_t budget = 6000;            // for the text
  size_t limit = SIZE_MAX;         // on the files or definitions listed
  bool as_data = false;            // fill in the data and not the text, which only the budget bounds
  Access access;
};

// What a request covers. It is refused if any repository of it is out of the caller's reach.
Result<Scope> scope_of(const CodeRequest& request);

// Ranked for the task, or for orientation if that is empty.
Result<Output> code_map(const CodeRequest& request, std::string_view task);

// The heaviest files when the whole project was last mapped, a line for each; none if it never was.
std::vector<std::string> map_summary(const store::Project& project);
// Has a detached process map the project again, if that summary is old.
Result<> renew_map_summary(const Workspace& workspace);
void map_in_background(const Workspace& workspace);

Result<Output> find_symbol(const CodeRequest& request, std::string_view name);
Result<Output> slice_symbol(const CodeRequest& request, std::string_view name);

// `target` is a file or a symbol.
Result<Output> blast(const CodeRequest& request, std::string_view target);
Result<Output> blast_diff(const CodeRequest& request, std::string_view revision);

// As a drawing of the imports if `format` is "dot" or "mermaid", and else as lists.
Result<Output> code_graph(const CodeRequest& request, std::string_view format);

}  // namespace bellek::map
