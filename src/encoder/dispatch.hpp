#pragma once

#include "encoder/kernels.hpp"

namespace bellek::encoder {

// The kernels of instruction_set(); null on an x86-64 processor without even SSSE3.
const Kernels* chosen_kernels();

}  // namespace bellek::encoder
