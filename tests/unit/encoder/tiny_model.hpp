#pragma once

#include <nlohmann/json.hpp>

#include "encoder/byte_pairs.hpp"
#include "encoder/support.hpp"

namespace bellek::encoder {

// A ModernBERT of one layer and five tokens, as a publisher would ship it. Its weights are small multiples of
// 1/64, which F32, F16 and BF16 all hold exactly.
class TinyWeights {
 public:
  explicit TinyWeights(std::string type = "BF16") : m_type(std::move(type)) {
    std::mt19937 random(1);
    // A prime count, so that rows differ.
    for (int count = 0; count < 1009; ++count) append_value(random() % 2 == 0, 3 + random() % 4);
    add("embeddings.tok_embeddings.weight", 5, 384);
    add("embeddings.norm.weight", 1, 384);
    add("final_norm.weight", 1, 384);
    add("layers.0.mlp_norm.weight", 1, 384);
    add("layers.0.attn.Wqkv.weight", 1152, 384);
    add("layers.0.attn.Wo.weight", 384, 384);
    add("layers.0.mlp.Wi.weight", 3072, 384);
    add("layers.0.mlp.Wo.weight", 384, 1536);
  }

  nlohmann::json& directory() { return m_directory; }

  std::string bytes() const {
    const std::string text = m_directory.dump();
    const std::uint64_t size = text.size();
    return std::string(util::bytes_of(std::span(&size, 1))) + text + m_data;
  }

 private:
  size_t value_size() const { return m_type == "F32" ? 4 : 2; }

  // Plus or minus 2 to the power of -`halvings`.
  void append_value(bool negative, size_t halvings) {
    const size_t bits = m_type == "F16" ? (15 - halvings) << 10U : (127 - halvings) << 7U;
    m_pattern.append(value_size() - 2, '\0');
    m_pattern += static_cast<char>(bits);
    m_pattern += static_cast<char>((bits >> 8U) | (negative ? 0x80U : 0U));
  }

  // Tensors overlap, all starting at the first byte.
  void add(const std::string& name, size_t rows, size_t columns) {
    const size_t size = rows * columns * value_size();
    while (m_data.size() < size) m_data += m_pattern;
    m_directory[name] = {{"dtype", m_type}, {"shape", {rows, columns}}, {"data_offsets", {0, size}}};
  }

  std::string m_type;
  std::string m_pattern;
  std::string m_data;
  nlohmann::json m_directory;
};

inline nlohmann::json tiny_tokenizer() {
  auto tokenizer = nlohmann::json::parse(R"({
    "added_tokens": [{"id": 3, "content": "<s>"}, {"id": 4, "content": "</s>"}],
    "normalizer": null,
    "pre_tokenizer": {"type": "Sequence", "pretokenizers": [
      {"type": "Split"}, {"type": "ByteLevel", "add_prefix_space": false, "use_regex": false}]},
    "post_processor": {
      "type": "TemplateProcessing",
      "single": [{"SpecialToken": {"id": "<s>"}}, {"Sequence": {}}, {"SpecialToken": {"id": "</s>"}}],
      "special_tokens": {"<s>": {"ids": [3]}, "</s>": {"ids": [4]}}},
    "model": {"type": "BPE", "ignore_merges": true, "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}})");
  tokenizer["pre_tokenizer"]["pretokenizers"][0]["pattern"]["Regex"] = k_word_pattern;
  return tokenizer;
}

// Gives a test a model directory of its own, and a model folder that holds the tiny model.
class TinyModelTest : public testing::Test {
 protected:
  TinyModelTest() {
    scratch.write("folder/model.safetensors", TinyWeights().bytes());
    scratch.write("folder/tokenizer.json", tiny_tokenizer().dump());
    scratch.write("folder/config.json", R"({"num_hidden_layers": 1})");
  }

  Model folder_model() const { return must(choose_model((scratch / "folder").string())); }

  test::Scratch scratch;
  Variable directory{"BELLEK_MODEL_DIR", scratch / "models"};
};

}  // namespace bellek::encoder
