#include <gmock/gmock.h>

#include "encoder/tiny_model.hpp"
#include "util/console.hpp"
#include "util/files.hpp"

namespace bellek::encoder {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Models, AreChosenByShortOrHubNameInAnyCase) {
  EXPECT_EQ(must(choose_model("")).name, "granite");
  EXPECT_EQ(must(choose_model("IBM-granite/granite-embedding-97m-multilingual-r2")).name, "granite");
  EXPECT_EQ(must(choose_model("sentence-transformers/paraphrase-multilingual-minilm-l12-v2")).id,
            must(choose_model("MiniLM")).id);
  EXPECT_NE(must(choose_model("granite")).id, must(choose_model("minilm")).id);
}

TEST(Models, AnUnknownNameListsTheChoices) {
  for (const char* setting : {"bge", "models/granite"}) {
    const auto model = choose_model(setting);
    ASSERT_FALSE(model);
    EXPECT_EQ(model.error().fault, Fault::invalid);
    EXPECT_THAT(model.error().message, HasSubstr("granite, minilm, or the absolute path"));
  }
}

class Folder : public TinyModelTest {
 protected:
  Vector embed() const {
    return must(Encoder::open(installed(folder_model().name))).embed_passage("abba").vector;
  }

  void expect_refusal(std::string_view reason) const {
    const Model model = folder_model();
    const auto result = install(model, util::no_progress);
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().fault, Fault::invalid);
    EXPECT_THAT(result.error().message, HasSubstr(std::string(reason)));
    EXPECT_FALSE(util::exists(converted_path(model)));
  }
};

TEST_F(Folder, IsConvertedAndLeftAsItWas) {
  const Model model = folder_model();
  EXPECT_FALSE(model.needs_download);
  EXPECT_EQ(Encoder::open(model).error().fault, Fault::missing);
  must(install(model, util::no_progress));
  EXPECT_THAT(must(Encoder::open(model)).tokenize("abba</s>"), ElementsAre(3, 2, 1, 0, 4, 4));
  EXPECT_EQ(folder_model().id, model.id);
}

TEST_F(Folder, GetsANewIdWhenAFileChanges) {
  const std::string before = folder_model().id;
  const fs::path weights = scratch / "folder/model.safetensors";
  fs::last_write_time(weights, fs::last_write_time(weights) - std::chrono::seconds(5));
  EXPECT_NE(folder_model().id, before);
}

TEST_F(Folder, MustHoldBothFiles) {
  fs::remove(scratch / "folder/tokenizer.json");
  EXPECT_EQ(choose_model((scratch / "folder").string()).error().fault, Fault::invalid);
}

TEST_F(Folder, MayHoldAnyTypeOfFloat) {
  const Vector expected = embed();
  for (const char* type : {"F16", "F32"}) {
    fs::remove_all(model_directory());
    scratch.write("folder/model.safetensors", TinyWeights(type).bytes());
    EXPECT_EQ(embed(), expected) << type;
  }
}

TEST_F(Folder, WithWeightsOfAnotherShapeIsRefused) {
  TinyWeights weights;
  weights.directory()["layers.0.attn.Wo.weight"]["shape"] = {192, 768};
  scratch.write("folder/model.safetensors", weights.bytes());
  expect_refusal("layers.0.attn.Wo.weight is 192 by 768");
}

TEST_F(Folder, WithWeightsCutShortIsRefused) {
  fs::resize_file(scratch / "folder/model.safetensors", 1'000'000);
  expect_refusal("cut short");
  scratch.write("folder/model.safetensors", "version https://git-lfs.example/spec/v1\n");
  expect_refusal("not a safetensors file");
}

TEST_F(Folder, WithAnotherTokenizerIsRefused) {
  auto tokenizer = tiny_tokenizer();
  tokenizer["model"]["type"] = "WordPiece";
  scratch.write("folder/tokenizer.json", tokenizer.dump());
  expect_refusal("byte-level BPE");
  scratch.write("folder/tokenizer.json", "{\"model\": ");
  expect_refusal("tokenizer.json");
}

TEST_F(Folder, WithOtherSettingsIsRefused) {
  scratch.write("folder/config.json", R"({"num_hidden_layers": 1, "hidden_activation": "gelu"})");
  expect_refusal("silu");
  scratch.write("folder/config.json", R"({"num_hidden_layers": 2})");
  expect_refusal("layers.1.attn_norm.weight is missing");
}

}  // namespace
}  // namespace bellek::encoder
