#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "learning/candidate.hpp"
#include "support/scratch.hpp"
#include "util/hash.hpp"

namespace bellek::learning {
namespace {

TEST(Candidate, KeepsTheIdUnderWhichItWasStored) {
  Candidate candidate;
  candidate.text = "The exporter drops labels.";
  candidate.watched = "1234";
  EXPECT_EQ(test::must(Candidate::parse(candidate.serialise())).id(), candidate.id());

  // As a version without the field `asks` would have stored it.
  auto earlier = nlohmann::json::parse(candidate.serialise());
  earlier.erase("asks");
  earlier.erase("watched");
  Candidate stored = test::must(Candidate::parse(earlier.dump()));
  EXPECT_EQ(stored.id(), util::hex(util::hash(earlier.dump())).substr(0, 10));

  stored.rewrite_texts([](std::string_view text) { return std::string(text); });
  EXPECT_EQ(stored.id(), candidate.id());
}

}  // namespace
}  // namespace bellek::learning
