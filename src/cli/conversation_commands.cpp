#include "cli/command.hpp"
#include "conversations/history.hpp"
#include "conversations/saved_cap.hpp"

namespace bellek::cli {
namespace {

using enum Option::Type;

Command cap() {
  return {"cap",
          "Print what a conversation must not lose in a compaction",
          {{"--transcript", text, "The client's transcript", {}, true},
           {"--budget", number, "At most this many bytes; 9500 by default"},
           {"--turn", number, "Print this turn in full instead"}},
          [](const Arguments& given) -> Result<Output> {
            const fs::path transcript = given.folder / given.text("--transcript");
            TRY(conversations::check_transcript(given.access, transcript));
            if (given.has("--turn")) return conversations::cap_turn(transcript, given.number("--turn", 0));
            const auto workspace = learning::open_workspace(given.folder);
            return conversations::cap(workspace ? &*workspace : nullptr, transcript,
                                      given.number("--budget", conversations::k_default_cap_budget));
          }};
}

Command history() {
  return {
      "history",
      "Search this project's past conversations, or list them",
      {{"QUERY", words, "What to look for"}, {"--limit", number, "At most this many turns; 10 by default"}},
      in_project([](const auto& workspace, const Arguments& given) {
        return conversations::search_history(workspace, given.text("QUERY"),
                                             given.number("--limit", conversations::k_default_history_limit));
      })};
}

Command history_show() {
  return {"history show",
          "Print a turn in full, or list a conversation's turns",
          {{"ID", text, "CONVERSATION:TURN as a search prints it, or CONVERSATION", {}, true}},
          in_project([](const auto& workspace, const Arguments& given) {
            return conversations::show_history(workspace, given.text("ID"));
          })};
}

Command history_forget() {
  return {"history forget",
          "Remove a conversation from bellek's state for good (not for an agent)",
          {{"ID", text, "The conversation", {}, true}},
          in_project([](const auto& workspace, const Arguments& given) {
            return conversations::forget_conversation(workspace, given.text("ID"));
          })};
}

}  // namespace

std::vector<Command> conversation_commands() {
  return {cap(), history(), history_show(), history_forget()};
}

}  // namespace bellek::cli
