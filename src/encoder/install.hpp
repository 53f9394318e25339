#pragma once

#include "encoder/models.hpp"
#include "util/console.hpp"

namespace bellek::encoder {

// Makes converted_path(model) whole: does nothing if it is, and otherwise downloads the model (or
// reads its folder) and converts it. Processes take turns. A failure leaves no converted file, only
// a partial download for the next call to resume.
Result<> install(const Model& model, const util::Progress& progress);

// Reads the whole converted file against its checksum: Fault::missing or Fault::damaged.
Result<> verify(const Model& model);

}  // namespace bellek::encoder
