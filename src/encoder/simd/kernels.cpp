// Compiled once for each instruction set; the build names the table KERNELS, and its functions' namespace
// TARGET.

#include "encoder/simd/attention.hpp"
#include "encoder/simd/products.hpp"
#include "encoder/simd/rows.hpp"

namespace bellek::encoder {

namespace target = TARGET;

constinit const Kernels KERNELS{
    .add_rows = target::add_rows,
    .normalize = target::normalize,
    .quantize = target::quantize_input,
    .project = target::project,
    .rotate = target::rotate,
    .attend = target::attend,
    .gated_silu = target::gated_silu,
    .gelu = target::gelu,
    .dot_rows = target::dot_rows,
};

}  // namespace bellek::encoder
