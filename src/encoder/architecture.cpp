#include "encoder/architecture.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace bellek::encoder {
namespace {

using Json = nlohmann::json;

constexpr std::uint32_t k_bert_token_limit = 128;  // what MiniLM was trained on

Result<LinearSource> read_linear(const Safetensors& weights, const std::string& name, size_t outputs,
                                 size_t inputs) {
  LinearSource linear{TRY(weights.get(name + ".weight", outputs, inputs))};
  if (weights.has(name + ".bias")) linear.bias = TRY(weights.get(name + ".bias", 1, outputs));
  return linear;
}

// One matrix that holds `count` of them, one below the other.
Result<std::vector<LinearSource>> read_stacked(const Safetensors& weights, const std::string& name,
                                               size_t count, size_t outputs) {
  const LinearSource whole = TRY(read_linear(weights, name, count * outputs, k_width));
  std::vector<LinearSource> parts(count, whole);
  for (size_t index = 0; index < count; ++index) parts[index].first_row = index * outputs;
  return parts;
}

Result<> add_norm(const Safetensors& weights, const std::string& name, Architecture& model) {
  const LinearSource source{TRY(weights.get(name + ".weight", 1, k_width))};
  Norm& norm = model.norms.emplace_back();
  source.weight.read(0, 0, norm.weight);
  if (weights.has(name + ".bias")) TRY(weights.get(name + ".bias", 1, k_width)).read(0, 0, norm.bias);
  return {};
}

Result<Header> start_header(const Json& config, const char* activation_key, const std::string& activation) {
  const auto layers = config.value("num_hidden_layers", 12U);
  if (layers < 1 || layers > k_most_layers ||
      config.value("num_attention_heads", 12U) != k_width / k_head_width ||
      config.value(activation_key, activation) != activation) {
    return fail(Fault::invalid, "the model's config.json must give 1 to {} layers, {} heads and {}",
                k_most_layers, k_width / k_head_width, activation);
  }
  return Header{.magic = k_magic, .version = k_format_version, .layers = layers};
}

void add_rotations(double theta, Architecture& model) {
  for (size_t position = 0; position < model.header.token_limit; ++position) {
    Rotation& rotation = model.rotations.emplace_back();
    for (size_t at = 0; at < rotation.sines.size(); ++at) {
      const double angle =
          static_cast<double>(position) * std::pow(theta, -2.0 * static_cast<double>(at) / k_head_width);
      rotation.cosines[at] = static_cast<float>(std::cos(angle));
      rotation.sines[at] = static_cast<float>(std::sin(angle));
    }
  }
}

// Transformers 5 moved these settings.
double rope_theta(const Json& config, const std::string& kind, const char* old_key, double usual) {
  return config.value(Json::json_pointer("/rope_parameters/" + kind + "/rope_theta"),
                      config.value(old_key, usual));
}

bool is_local_layer(const Json& config, unsigned layer) {
  if (config.contains("layer_types")) return config.at("layer_types").at(layer) == "sliding_attention";
  return layer % std::max(1U, config.value("global_attn_every_n_layers", 3U)) != 0;
}

Result<Architecture> read_modern_bert(const Safetensors& weights, const Json& config) {
  Architecture model{TRY(start_header(config, "hidden_activation", "silu"))};
  model.header.is_modern = 1;
  model.header.token_limit = k_most_tokens;
  model.header.reach = config.value("local_attention", 128U) / 2;
  model.header.norm_epsilon = config.value("norm_eps", 1e-5F);
  model.tokens = TRY(weights.get("embeddings.tok_embeddings.weight", Safetensors::k_any_rows, k_width));
  add_rotations(rope_theta(config, "full_attention", "global_rope_theta", 150'000), model);
  add_rotations(rope_theta(config, "sliding_attention", "local_rope_theta", 160'000), model);

  for (unsigned layer = 0; layer < model.header.layers; ++layer) {
    const std::string name = fmt::format("layers.{}.", layer);
    if (is_local_layer(config, layer)) model.header.local_layers |= 1U << layer;
    TRY(add_norm(weights, layer == 0 ? "embeddings.norm" : name + "attn_norm", model));
    TRY(add_norm(weights, name + "mlp_norm", model));
    StepSource attention;
    attention.in = TRY(read_stacked(weights, name + "attn.Wqkv", 3, k_width));
    attention.out = TRY(read_linear(weights, name + "attn.Wo", k_width, k_width));
    StepSource feed_forward;
    feed_forward.in = TRY(read_stacked(weights, name + "mlp.Wi", 2, k_hidden_width));
    feed_forward.out = TRY(read_linear(weights, name + "mlp.Wo", k_width, k_hidden_width));
    model.steps.insert(model.steps.end(), {attention, feed_forward});
  }
  TRY(add_norm(weights, "final_norm", model));
  return model;
}

// Every token has the first token type, so that is added in here.
Result<> add_positions(const Safetensors& weights, Architecture& model) {
  constexpr size_t any = Safetensors::k_any_rows;
  const Tensor positions = TRY(weights.get("embeddings.position_embeddings.weight", any, k_width));
  Row type;
  TRY(weights.get("embeddings.token_type_embeddings.weight", any, k_width)).read(0, 0, type);
  if (positions.rows() < k_bert_token_limit) {
    return fail(Fault::invalid, "the model has fewer than {} positions", k_bert_token_limit);
  }
  for (size_t position = 0; position < k_bert_token_limit; ++position) {
    Row& row = model.positions.emplace_back();
    positions.read(position, 0, row);
    std::ranges::transform(row, type, row.begin(), std::plus());
  }
  return {};
}

Result<Architecture> read_bert(const Safetensors& weights, const Json& config) {
  Architecture model{TRY(start_header(config, "hidden_act", "gelu"))};
  model.header.token_limit = k_bert_token_limit;
  model.header.norm_epsilon = config.value("layer_norm_eps", 1e-12F);
  model.tokens = TRY(weights.get("embeddings.word_embeddings.weight", Safetensors::k_any_rows, k_width));
  TRY(add_positions(weights, model));
  TRY(add_norm(weights, "embeddings.LayerNorm", model));

  for (unsigned layer = 0; layer < model.header.layers; ++layer) {
    const std::string name = fmt::format("encoder.layer.{}.", layer);
    TRY(add_norm(weights, name + "attention.output.LayerNorm", model));
    TRY(add_norm(weights, name + "output.LayerNorm", model));
    StepSource attention;
    for (const char* part : {"attention.self.query", "attention.self.key", "attention.self.value"}) {
      attention.in.push_back(TRY(read_linear(weights, name + part, k_width, k_width)));
    }
    attention.out = TRY(read_linear(weights, name + "attention.output.dense", k_width, k_width));
    StepSource feed_forward;
    feed_forward.in = TRY(read_stacked(weights, name + "intermediate.dense", 1, k_hidden_width));
    feed_forward.out = TRY(read_linear(weights, name + "output.dense", k_width, k_hidden_width));
    model.steps.insert(model.steps.end(), {attention, feed_forward});
  }
  return model;
}

}  // namespace

Result<Architecture> read_architecture(const Safetensors& weights, const fs::path& config) {
  std::string text = "{}";
  if (util::exists(config)) text = TRY(util::read_text(config));
  try {
    const Json settings = Json::parse(text);
    const bool is_modern = weights.has("embeddings.tok_embeddings.weight");
    return is_modern ? read_modern_bert(weights, settings) : read_bert(weights, settings);
  } catch (const Json::exception& error) {
    return fail(Fault::invalid, "cannot use {}: {}", config.string(), error.what());
  }
}

}  // namespace bellek::encoder
