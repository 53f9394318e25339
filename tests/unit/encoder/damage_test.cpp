#include "encoder/format.hpp"
#include "encoder/tiny_model.hpp"

namespace bellek::encoder {
namespace {

using Damage = TinyModelTest;

TEST_F(Damage, AFileCutShortDoesNotOpen) {
  const Model model = installed(folder_model().name);
  const fs::path path = converted_path(model);
  for (size_t size = fs::file_size(path) - 1; size > 0;) {
    fs::resize_file(path, size = size * 7 / 8);
    EXPECT_EQ(Encoder::open(model).error().fault, Fault::damaged) << size;
  }
}

TEST_F(Damage, AnotherVersionDoesNotOpen) {
  const Model model = installed(folder_model().name);
  flip(converted_path(model), 64 + offsetof(Header, version));
  EXPECT_EQ(Encoder::open(model).error().fault, Fault::damaged);
}

// These bytes hold the header and all of the tiny tokenizer.
TEST_F(Damage, AnyFlipNearTheStartIsRefusedOrHarmless) {
  const Model model = installed(folder_model().name);
  for (size_t offset = 0; offset < 1600; ++offset) {
    const unsigned mask = 1U << (offset / 4 % 8);
    flip(converted_path(model), offset, mask);
    if (const auto encoder = Encoder::open(model)) {
      const Vector vector = encoder->embed_query("abba<s>", 4, 1);
      EXPECT_NEAR(dot(vector, vector), 1, 1e-4) << offset;
    }
    flip(converted_path(model), offset, mask);
  }
}

TEST(DamageToAPublishedModel, GivesUnitVectorsAndFailsTheChecksum) {
  for (const char* name : {"granite", "minilm"}) {
    const Model model = installed(name);
    const fs::path whole = converted_path(model);
    const test::Scratch scratch;
    const Variable directory("BELLEK_MODEL_DIR", scratch.root());
    fs::copy_file(whole, converted_path(model));
    // Opened first, so that the flips may fall on the sections' sizes too without closing the way in.
    const Encoder encoder = must(Encoder::open(model));
    std::mt19937 random(7);
    // First the tokenizer alone, and then the weights as well.
    for (const size_t reach : {400'000, 7'000'000, 30'000'000}) {
      std::fstream file(converted_path(model), std::ios::in | std::ios::out | std::ios::binary);
      for (int count = 0; count < 3000; ++count) {
        file.seekp(static_cast<std::streamoff>(random() % reach)) << random_bytes(random, 64);
      }
      file.close();
      const std::string text = "Şifre <mask> değişti, ﬁx the build " + random_bytes(random, 5000);
      EXPECT_GT(encoder.tokenize(text).size(), 2);
      const Vector vector = encoder.embed_query(text, 12, 2);
      EXPECT_NEAR(dot(vector, vector), 1, 1e-4) << name;
    }
    EXPECT_EQ(verify(model).error().fault, Fault::damaged);
  }
}

}  // namespace
}  // namespace bellek::encoder
