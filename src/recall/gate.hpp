#pragma once

#include <vector>

#include "recall/ranking.hpp"

namespace bellek::recall {

// Whether a hit is worth speaking of unasked. Each part is a term of one sum; docs/recall.md gives
// the formula.
struct Verdict {
  float meaning = 0;  // the note's nearness; 0 if only words were compared
  float words = 0;    // its BM25 for the topical words
  float subject = 0;  // how far the prompt is about something in particular that the notes know
  float needed = 0;

  float margin() const { return meaning + words + subject - needed; }
  bool is_open() const { return margin() > 0; }
};

Verdict judge(const Ranking& ranking, const Hit& hit);

// As rank(), but a long text is also ranked by its first and last lines alone, where people put the
// question around what they paste. The reading whose best hit is surest wins.
Ranking rank_prompt(const Index& index, std::string_view prompt, const std::optional<Meaning>& meaning,
                    const RankOptions& options);

// The hits to offer with a prompt: none if the gate stays shut on the best, and otherwise up to three
// that are nearly as good, with one journal entry at most.
std::vector<Hit> worth_offering(const Ranking& ranking);

}  // namespace bellek::recall
