#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bellek::fuzz {

// A parser of the project's own, with what must hold of its answer to any bytes.
struct Target {
  std::string_view name;
  void (*run)(std::string_view bytes);  // throws std::logic_error if a property fails
  std::vector<std::string> (*seeds)();
};

std::vector<Target> all_targets();
std::vector<Target> client_targets();
std::vector<Target> store_targets();
std::vector<Target> model_targets();

void require(bool holds, const char* property);
// Each file below a folder of the repository that has this extension.
std::vector<std::string> files_in(std::string_view folder, std::string_view extension);
// Writes one of the process's scratch files.
std::string scratch_file(std::string_view name, std::string_view bytes);

}  // namespace bellek::fuzz
