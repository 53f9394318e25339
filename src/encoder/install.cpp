#include "encoder/install.hpp"

#include "encoder/convert.hpp"
#include "encoder/download.hpp"
#include "encoder/model_file.hpp"
#include "util/atomic_file.hpp"

namespace bellek::encoder {
namespace {

Result<> make_model(const Model& model, const fs::path& downloads, const util::Progress& progress) {
  const fs::path directory = downloads.parent_path();
  TRY(util::make_directories(directory));
  const util::FileLock lock = TRY(util::FileLock::acquire(directory / (model.id + ".lock")));
  if (verify(model)) return {};  // the process that held the lock did it

  // A damaged file goes first, so that it is not used if the repair fails.
  std::error_code ignored;
  fs::remove(converted_path(model), ignored);
  util::remove_abandoned_temporaries(directory);
  if (!model.needs_download) return convert(model.name, converted_path(model), progress);
  TRY(download(model, downloads, progress));
  return convert(downloads, converted_path(model), progress);
}

}  // namespace

Result<> verify(const Model& model) {
  return TRY(ModelFile::open(converted_path(model))).verify_checksum();
}

Result<> install(const Model& model, const util::Progress& progress) {
  const fs::path directory = model_directory();
  const fs::path downloads = directory / (model.id + ".download");
  if (!verify(model)) TRY(make_model(model, downloads, progress));
  // Also those of a run that was killed at its very end.
  std::error_code ignored;
  fs::remove_all(downloads, ignored);
  return {};
}

}  // namespace bellek::encoder
