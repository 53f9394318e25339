#include <vector>

#include "cli/run.hpp"

int main(int argc, char** argv) {
  return bellek::cli::run(std::vector<std::string_view>(argv + 1, argv + argc));
}
