#include "encoder/convert.hpp"

#include <algorithm>
#include <cmath>

#include "encoder/architecture.hpp"
#include "encoder/model_file.hpp"

namespace bellek::encoder {
namespace {

// Rounds `values` to multiples of the scale that it returns.
float quantize(std::span<const float> values, std::span<std::int8_t> out) {
  float largest = 1e-20F;
  for (const float value : values) largest = std::max(largest, std::abs(value));
  const float scale = largest / INT8_MAX;
  std::ranges::transform(values, out.begin(),
                         [&](float value) { return static_cast<std::int8_t>(std::lrint(value / scale)); });
  return scale;
}

// The part of a matrix that a slice takes.
struct Block {
  size_t first_output;
  size_t outputs;
  size_t first_input;
  size_t inputs;
};

void append_panels(const LinearSource& source, const Block& block, std::string& bytes) {
  std::vector<float> values(block.inputs);
  std::vector<std::int8_t> rounded(block.inputs);
  std::vector<std::int8_t> panel(block.inputs * k_panel_width);
  for (size_t done = 0; done < block.outputs; done += k_panel_width) {
    const size_t first_row = source.first_row + block.first_output + done;
    PanelEnd end{};
    // Slices that share outputs are added up, so only the first of them has the biases.
    if (source.bias && block.first_input == 0) source.bias->read(0, first_row, end.biases);
    for (size_t output = 0; output < k_panel_width; ++output) {
      source.weight.read(first_row + output, block.first_input, values);
      end.scales[output] = quantize(values, rounded);
      for (size_t input = 0; input < block.inputs; ++input) {
        panel[(input / 2 * k_panel_width + output) * 2 + input % 2] = rounded[input];
      }
    }
    bytes += util::bytes_of<std::int8_t>(panel);
    bytes += util::bytes_of<PanelEnd>({&end, 1});
  }
}

std::string pack_slices(const std::vector<StepSource>& steps) {
  std::string bytes;
  for (size_t step = 0; step < steps.size(); ++step) {
    const size_t width = ModelFile::is_attention(step) ? k_attention_slice : k_hidden_slice;
    for (size_t first = 0; first < k_slices * width; first += width) {
      for (const LinearSource& part : steps[step].in) append_panels(part, {first, width, 0, k_width}, bytes);
      append_panels(steps[step].out, {0, k_width, first, width}, bytes);
    }
  }
  return bytes;
}

std::vector<TokenRow> pack_tokens(const Tensor& table) {
  std::vector<TokenRow> rows(table.rows());
  for (size_t id = 0; id < rows.size(); ++id) {
    Row values;
    table.read(id, 0, values);
    rows[id].scale = quantize(values, rows[id].values);
  }
  return rows;
}

}  // namespace

Result<> convert(const fs::path& folder, const fs::path& target, const util::Progress& progress) {
  const auto reached = [&](unsigned stage) { progress("Converting the model", stage, 4); };
  const Safetensors weights = TRY(Safetensors::open(folder / k_weights_file));
  const Architecture model = TRY(read_architecture(weights, folder / k_config_file));
  reached(0);

  util::SectionWriter writer;
  writer.add_value(model.header);
  TRY(convert_tokenizer(folder / k_tokenizer_file, family_of(model.header), writer));
  reached(1);
  writer.add(model.norms);
  writer.add(model.rotations);
  writer.add(model.positions);
  writer.add(pack_slices(model.steps));
  reached(2);
  writer.add(pack_tokens(model.tokens));
  reached(3);
  TRY(write_model_file(target, writer.bytes()));
  reached(4);
  return {};
}

}  // namespace bellek::encoder
