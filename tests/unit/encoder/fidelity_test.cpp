// Compares both models with what tools/record_encoder_cases.py recorded from their publishers' stack.

#include <cmath>
#include <nlohmann/json.hpp>

#include "encoder/support.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace bellek::encoder {
namespace {

struct Case {
  std::string name;
  std::string text;
  std::vector<std::uint32_t> ids;
  Vector vector;
};

std::vector<Case> recorded_cases(const std::string& model) {
  const fs::path folder = fs::path(TEST_DATA) / "encoder";
  const auto texts = nlohmann::json::parse(must(util::read_file(folder / "texts.json")));
  const std::string recorded = must(util::read_file(folder / (model + ".jsonl")));
  std::vector<Case> cases;
  for (const std::string_view line : util::lines(recorded)) {
    const auto entry = nlohmann::json::parse(line);
    const std::string name = entry.at("name");
    cases.push_back({name, texts.at(name), entry.at("ids"), entry.at("vector")});
  }
  EXPECT_EQ(cases.size(), texts.size()) << "record the cases again";
  return cases;
}

using Fidelity = testing::TestWithParam<std::string>;

TEST_P(Fidelity, TokensAreThePublishers) {
  const Encoder encoder = must(Encoder::open(installed(GetParam())));
  for (const Case& each : recorded_cases(GetParam()))
    EXPECT_EQ(encoder.tokenize(each.text), each.ids) << each.name;
}

TEST_P(Fidelity, VectorsAreThePublishersOnEveryInstructionSet) {
  const Model model = installed(GetParam());
  const std::vector<Case> cases = recorded_cases(GetParam());
  ASSERT_FALSE(instruction_sets().empty());
  for (const std::string_view set : instruction_sets()) {
    const Variable chosen("BELLEK_SIMD", std::string(set));
    ASSERT_EQ(instruction_set(), set);
    const Encoder encoder = must(Encoder::open(model));
    const size_t limit = encoder.family() == Family::granite ? 512 : 128;
    double worst = 1;
    for (const Case& each : cases) {
      const auto [vector, tokens] = encoder.embed_passage(each.text);
      const double cosine = dot(vector, each.vector) / std::sqrt(dot(each.vector, each.vector));
      EXPECT_GE(cosine, 0.999) << each.name << " on " << set;
      EXPECT_NEAR(dot(vector, vector), 1, 1e-5) << each.name;
      EXPECT_EQ(tokens, std::min(each.ids.size(), limit)) << each.name;
      worst = std::min(worst, cosine);
    }
    fmt::print("{} on {}: the worst cosine is {:.5f}\n", GetParam(), set, worst);
  }
}

INSTANTIATE_TEST_SUITE_P(Models, Fidelity, testing::Values("granite", "minilm"),
                         [](const auto& model) { return model.param; });

}  // namespace
}  // namespace bellek::encoder
