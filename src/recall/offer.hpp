#pragma once

#include "recall/passages.hpp"
#include "recall/searcher.hpp"

namespace bellek::recall {

struct Offer {
  std::vector<Passage> passages;   // none for silence
  std::string reason;              // for `bellek last`; it holds no word that only the prompt has
  bool as_pointers = false;        // the prompt is only near them, so each gets one line
  bool needs_translation = false;  // and the user has turned it on
  bool is_near_miss = false;       // in a language that the notes are not in
};

// What the notes have to say to a prompt, unasked. `database` may be null.
Offer make_offer(const Workspace& workspace, const Searcher& searcher, std::string_view prompt,
                 util::Database* database);

// One line: where the passage is, and what it is about.
std::string pointer_to(const Passage& passage);

// The passages as the model gets them, marked as reference; empty if there are none.
// `cwd` is where the agent works.
std::string frame_passages(const std::vector<Passage>& passages, const store::Project& project,
                           const fs::path& cwd);

}  // namespace bellek::recall
