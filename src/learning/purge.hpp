#pragma once

#include <string>
#include <vector>

#include "store/entries.hpp"
#include "workspace/workspace.hpp"

// What `journal redact` removes beside the entry itself.
//
// An entry's words may have come through the queue, been proposed as a candidate, been quoted in the log of
// turns, in a plan or in a goal, and been copied into caches. All of those are searched for its traces. A
// copy is removed, and a text that says more than the entry keeps its other words. The state is purged before
// the entry leaves its file, so a run that is cut short can be repeated.
namespace bellek::learning {

// Recognises a redacted entry in other texts. Nobody says which part of the entry is the secret, so it looks
// for two things: a text with much the same words, and any word of the entry that could be a credential.
class Traces {
 public:
  explicit Traces(std::string words);

  bool is_repeated_in(std::string_view text) const;
  // Also if the text is only a part of the entry.
  bool is_copy(std::string_view text) const;
  // Less surely so.
  bool resembles(std::string_view text) const;
  // With each such word redacted.
  std::string masked(std::string_view text) const;
  bool shows_in(std::string_view bytes) const;

 private:
  std::string m_words;
  std::vector<std::string> m_odd_words;
};

// Removes the traces from state.db, leaving no deleted byte in its files, and removes the drafts and the
// caches that may quote them. The caches of recall are for recall::purge_chunks.
Result<> purge_state(const Workspace& workspace, const store::EntryMarks& entry, const Traces& traces);

// The pages, and the files of the private folder, in which the traces still show.
std::vector<std::string> remaining_holders(const Workspace& workspace, const Traces& traces);

}  // namespace bellek::learning
