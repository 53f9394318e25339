#include "cli/command.hpp"

namespace bellek::cli {

std::vector<std::string> Arguments::list(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::text(std::string_view name) const {
  return fmt::to_string(fmt::join(list(name), " "));
}

size_t Arguments::number(std::string_view name, size_t otherwise) const {
  return has(name) ? std::stoul(list(name).back()) : otherwise;
}

std::vector<CommandGroup> all_commands() {
  return {setup_commands(), recall_commands(),   learning_commands(), person_commands(),
          map_commands(),   steering_commands(), internal_commands()};
}

}  // namespace bellek::cli
