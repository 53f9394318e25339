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

// Brings the model's files into `folder` and checks them, going on from what an earlier call left
// there. The caller keeps other processes out.
Result<> download(const Model& model, const fs::path& folder, const util::Progress& progress);

}  // namespace bellek::encoder
