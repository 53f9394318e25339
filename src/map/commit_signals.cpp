#include "map/commit_signals.hpp"

#include <cmath>

namespace bellek::map {
namespace {

constexpr size_t k_similar_commits = 30;

// Each commit shares its credit among its files.
Values credit_files(const Atlas& atlas, const std::function<float(Id change)>& credit) {
  Values values(atlas.size());
  for (Id id = 0; id < atlas.changes().size(); ++id) {
    const Change& change = atlas.changes()[id];
    const float each = change.files.empty() ? 0 : credit(id) / std::sqrt(static_cast<float>(change.size));
    for (const Id file : change.files) values[file] += each;
  }
  for (float& value : values) value = std::sqrt(value);
  return values;
}

float age_of(const Atlas& atlas, Id change) {
  return static_cast<float>(atlas.changes()[change].age);
}

}  // namespace

Values similar_commits(const Atlas& atlas, Values scores) {
  for (Id id = 0; id < scores.size(); ++id) {
    if (atlas.changes()[id].size > k_sweeping_commit) scores[id] = 0;
  }
  Values votes(scores.size());
  for (const Id id : highest(scores, k_similar_commits)) votes[id] = scores[id] * scores[id];
  return credit_files(atlas, [&](Id id) { return votes[id]; });
}

Values slowly_fading_activity(const Atlas& atlas) {
  return credit_files(atlas, [&](Id id) { return 1 / (age_of(atlas, id) + 5); });
}

Values quickly_fading_activity(const Atlas& atlas) {
  return credit_files(atlas, [&](Id id) { return std::pow(0.8F, age_of(atlas, id)); });
}

}  // namespace bellek::map
