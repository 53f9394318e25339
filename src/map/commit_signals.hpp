#pragma once

#include "map/ranking.hpp"

// What the history says of where a task lies, as a value for each file.
namespace bellek::map {

// The commits whose messages are most like the task vote for the files that they changed. `scores` has one
// for each of the atlas's changes.
Values similar_commits(const Atlas& atlas, Values scores);

Values slowly_fading_activity(const Atlas& atlas);
Values quickly_fading_activity(const Atlas& atlas);

}  // namespace bellek::map
