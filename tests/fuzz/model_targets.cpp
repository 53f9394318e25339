#include <fcntl.h>

#include <cmath>

#include "encoder/safetensors.hpp"
#include "encoder/tiny_model.hpp"
#include "fuzz/targets.hpp"
#include "util/sections.hpp"

namespace bellek::fuzz {
namespace {

using namespace encoder;

void tokenizers(std::string_view bytes) {
  static const std::array encoders{must(Encoder::open(installed("granite"))),
                                   must(Encoder::open(installed("minilm")))};
  for (const Encoder& each : encoders)
    require(each.tokenize(bytes).size() >= 2, "a text is opened and closed");
}

std::vector<std::string> text_seeds() {
  return {"Şifre <mask> değişti, ﬁx the build's  12345\r\n\t東京 <|startoftext|> </s> \xF0\x9F\x90\x98\xFF"};
}

fs::path tiny_folder() {
  static const fs::path folder = [] {
    scratch_file("tiny/model.safetensors", TinyWeights().bytes());
    scratch_file("tiny/tokenizer.json", tiny_tokenizer().dump());
    return fs::path(scratch_file("tiny/config.json", R"({"num_hidden_layers": 1})")).parent_path();
  }();
  return folder;
}

void require_harmless(const Result<Encoder>& opened) {
  if (!opened) return;
  const Vector vector = opened->embed_query("abba<s>", 3, 1);
  require(std::abs(dot(vector, vector) - 1) < 1e-3, "a vector is of unit length");
}

// The input replaces the start of a converted model, where its header and its tokenizer lie.
constexpr size_t k_start_bytes = 1600;

template <typename Use>
auto with_tiny_model(Use use) {
  const Variable directory("BELLEK_MODEL_DIR", tiny_folder());
  static const Model model = installed(tiny_folder().string());
  return use(model);
}

std::vector<std::string> model_file_seeds() {
  static const std::string start = with_tiny_model([](const Model& model) {
    return must(util::read_file(converted_path(model))).substr(0, k_start_bytes);
  });
  return {start};
}

void model_file(std::string_view bytes) {
  std::string start = model_file_seeds().front();
  start.replace(0, std::min(bytes.size(), k_start_bytes), bytes.substr(0, k_start_bytes));
  with_tiny_model([&](const Model& model) {
    must(util::write_all(must(util::File::open(converted_path(model), O_WRONLY)).descriptor(), "", start));
    require_harmless(Encoder::open(model));
  });
}

void weights_file(std::string_view bytes) {
  const auto file = Safetensors::open(scratch_file("w.safetensors", bytes));
  const auto tensor = file ? file->get("a", Safetensors::k_any_rows, 2) : fail(Fault::missing, "");
  std::array<float, 2> row{};
  if (tensor && tensor->rows() > 0) tensor->read(tensor->rows() - 1, 0, row);
}

std::vector<std::string> weights_seeds() {
  const std::string directory =
      R"({"a":{"dtype":"F16","shape":[2,2],"data_offsets":[0,8]},"__metadata__":{}})";
  const std::uint64_t size = directory.size();
  return {std::string(util::bytes_of(std::span(&size, 1))) + directory + "12345678"};
}

}  // namespace

std::vector<Target> model_targets() {
  return {{"tokenizers", tokenizers, text_seeds},
          {"model_file", model_file, model_file_seeds},
          {"weights_file", weights_file, weights_seeds}};
}

}  // namespace bellek::fuzz
