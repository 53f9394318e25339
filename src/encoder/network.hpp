#pragma once

#include "encoder/encoder.hpp"
#include "encoder/kernels.hpp"
#include "encoder/model_file.hpp"

namespace bellek::encoder {

// The forward pass over 1 to token_limit tokens. The result is the same on any number of threads.
Vector run_network(const ModelFile& model, const Kernels& kernels, std::span<const std::uint32_t> tokens,
                   unsigned threads);

// The kernels of instruction_set(); null on an x86-64 processor without even SSSE3.
const Kernels* chosen_kernels();

}  // namespace bellek::encoder
