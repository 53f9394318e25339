
#include "encoder/support.hpp"
#include "util/parallel.hpp"

namespace bellek::encoder {
namespace {

class Published : public testing::TestWithParam<std::string> {
 protected:
  Encoder encoder = must(Encoder::open(installed(GetParam())));
};

TEST_P(Published, AShortQueryIsEmbeddedWholeOnAnyNumberOfThreads) {
  const std::string text = "Sürümü nasıl geri alırız? Roll back the release.";
  const Vector expected = encoder.embed_passage(text).vector;
  for (const unsigned threads : {0, 1, 2, 3, 64})
    EXPECT_EQ(encoder.embed_query(text, 48, threads), expected) << threads;
}

TEST_P(Published, ALongQueryKeepsItsHeadAndTail) {
  const std::string ends = "one two three four five six";
  ASSERT_EQ(encoder.tokenize(ends).size(), 8);
  const Vector expected = encoder.embed_passage(ends).vector;
  for (const size_t words : {1, 10, 200'000}) {
    EXPECT_EQ(encoder.embed_query("one two three" + repeated(" and", words) + " four five six", 8, 2),
              expected)
        << words;
  }
}

// Work that grew with the square of the size would never end.
TEST_P(Published, AWordOfMegabytesIsTokenized) {
  EXPECT_GT(encoder.tokenize(repeated("abracadabra", 200'000)).size(), 200'000);
}

TEST_P(Published, AcceptsAnyBytesAndAnyLimit) {
  std::mt19937 random(3);
  for (size_t limit = 0; limit < 16; ++limit) {
    const Vector vector = encoder.embed_query(random_bytes(random, random() % 300), limit, 2);
    EXPECT_NEAR(dot(vector, vector), 1, 1e-5);
  }
  EXPECT_EQ(encoder.tokenize("caf\xE9 au lait"), encoder.tokenize("caf\uFFFD au lait"));
}

TEST_P(Published, ThreadsMayShareIt) {
  const auto embed = [&](size_t index) {
    return encoder.embed_passage(fmt::format("note {}", index)).vector;
  };
  std::vector<Vector> vectors(8);
  util::parallel_for(vectors.size(), 4, [&](size_t index) { vectors[index] = embed(index); });
  for (size_t index = 0; index < vectors.size(); ++index) EXPECT_EQ(vectors[index], embed(index));
}

INSTANTIATE_TEST_SUITE_P(Models, Published, testing::Values("granite", "minilm"),
                         [](const auto& model) { return model.param; });

TEST(DotRows, AgreesWithPlainArithmeticOnEveryInstructionSet) {
  std::mt19937 random(5);
  const std::string bytes = random_bytes(random, 6 * k_dimensions) + std::string(k_dimensions, '\x80');
  const std::vector<std::int8_t> rows(bytes.begin(), bytes.end());
  Vector varied;
  for (float& value : varied) value = std::uniform_real_distribution(-0.1F, 0.1F)(random);
  Vector level;  // with the last row, the largest sum there can be
  level.fill(-0.05F);

  for (const std::string_view set : instruction_sets()) {
    const Variable chosen("BELLEK_SIMD", std::string(set));
    for (const Vector& query : {varied, level}) {
      std::vector<float> products(7);
      dot_rows(rows, query, products);
      for (size_t row = 0; row < products.size(); ++row) {
        const double expected =
            std::inner_product(query.begin(), query.end(), &rows[row * k_dimensions], 0.0);
        EXPECT_NEAR(products[row], expected, 0.01) << set;
      }
    }
  }
}

TEST(InstructionSet, IsTheBestUnlessAnotherIsNamed) {
  const Variable chosen("BELLEK_SIMD", "mmx");
  EXPECT_EQ(instruction_set(), instruction_sets().front());
}

}  // namespace
}  // namespace bellek::encoder
