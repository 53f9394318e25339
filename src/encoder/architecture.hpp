#pragma once

#include <optional>

#include "encoder/format.hpp"
#include "encoder/safetensors.hpp"

namespace bellek::encoder {

// Rows of a weight matrix from `first_row` on, with their biases if it has any.
struct LinearSource {
  Tensor weight;
  std::optional<Tensor> bias;
  size_t first_row = 0;
};

struct StepSource {
  std::vector<LinearSource> in;  // queries, keys and values; or hidden values and then any gate
  LinearSource out;
};

// A publisher's model in the terms of format.hpp, whichever architecture it has.
struct Architecture {
  Header header;
  Tensor tokens;
  std::vector<Norm> norms;
  std::vector<Rotation> rotations;
  std::vector<Row> positions;
  std::vector<StepSource> steps;
};

// `weights` must outlive the result. Without a file at `config`, settings are those of granite or MiniLM.
Result<Architecture> read_architecture(const Safetensors& weights, const fs::path& config);

}  // namespace bellek::encoder
