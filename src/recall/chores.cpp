#include "recall/chores.hpp"

#include "util/embed.hpp"
#include "util/text.hpp"

EMBED_FILE(chores_file, "data/chores.txt")

namespace bellek::recall {

std::vector<std::string_view> chores() {
  constexpr std::string_view separator = " ¦ ";
  std::vector<std::string_view> prompts;
  for (const auto line : util::lines(chores_file())) {
    const size_t middle = line.find(separator);
    prompts.push_back(line.substr(0, middle));
    prompts.push_back(line.substr(middle + separator.size()));
  }
  return prompts;
}

}  // namespace bellek::recall
