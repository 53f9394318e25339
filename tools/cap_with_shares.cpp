// Makes caps with other shares than the built-in ones, for `./dev eval fit-cap`.
//
//   cap_with_shares BUDGET TRANSCRIPT...
//
// It first prints the built-in shares as a JSON object. For each such object on a line of its input, it then
// prints a JSON list with the cap of each transcript.

#include <iostream>
#include <nlohmann/json.hpp>

#include "conversations/cap.hpp"
#include "util/text.hpp"

namespace bellek::conversations {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(conversations::CapShares, newest_message, todos, last_failure, edited,
                                   whole_message, first_commands, first_reads, first_names, message_starts,
                                   whole_messages, answers, longer_clips, names, reads, commands, decisions,
                                   failures, longer_answers, more_names)
}

namespace bellek {
namespace {

Result<> run(std::span<char*> arguments) {
  const auto budget = arguments.size() > 2 ? util::whole_number<size_t>(arguments[1]) : std::nullopt;
  if (!budget) return fail(Fault::misuse, "usage: cap_with_shares BUDGET TRANSCRIPT...");
  std::vector<conversations::Digest> digests;
  for (const char* transcript : arguments.subspan(2)) TRY(digests.emplace_back().catch_up(transcript));

  std::cout << nlohmann::json(conversations::CapShares()) << '\n';
  // Reading flushes the output.
  for (std::string line; std::getline(std::cin, line);) {
    const conversations::CapRequest request{.budgets = std::span(&*budget, 1),
                                            .turn_command = "bellek cap --turn",
                                            .shares = nlohmann::json::parse(line)};
    auto caps = nlohmann::json::array();
    for (const auto& digest : digests) caps.push_back(conversations::make_cap(digest, request).parts.front());
    std::cout << caps << '\n';
  }
  return {};
}

}  // namespace
}  // namespace bellek

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  const auto done = bellek::run({arguments, static_cast<size_t>(count)});
  if (!done) std::cerr << done.error().message << '\n';
  return done ? 0 : 1;
}
