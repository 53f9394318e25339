#pragma once

#include "encoder/models.hpp"
#include "util/console.hpp"

namespace bellek::encoder {

// Brings the model's files into `folder` and checks them, going on from what an earlier call left
// there. The caller keeps other processes out.
Result<> download(const Model& model, const fs::path& folder, const util::Progress& progress);

}  // namespace bellek::encoder
