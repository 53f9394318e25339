#include "app/cap.hpp"
#include "cli/command.hpp"

namespace bellek::cli {
namespace {

using enum Option::Type;

Command cap() {
  return {"cap",
          "Print what a conversation must not lose in a compaction",
          {{"--transcript", text, "The client's transcript", {}, true},
           {"--budget", number, "At most this many bytes; 9500 by default"},
           {"--turn", number, "Print this turn in full instead"}},
          [](const Arguments& given) {
            const fs::path transcript = given.folder / given.text("--transcript");
            if (given.has("--turn")) return app::cap_turn(transcript, given.number("--turn", 0));
            return app::cap(given.folder, transcript, given.number("--budget", app::k_default_cap_budget));
          }};
}

}  // namespace

std::vector<Command> conversation_commands() {
  return {cap()};
}

}  // namespace bellek::cli
