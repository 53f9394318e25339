#include "encoder/install.hpp"

#include <algorithm>
#include <cstdlib>

#include "encoder/convert.hpp"
#include "encoder/model_file.hpp"
#include "util/atomic_file.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/pattern.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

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

constexpr int k_attempts = 5;
constexpr long k_usual_stall_seconds = 30;
constexpr int k_curl_cannot_resume = 33;

std::uint64_t size_on_disk(const fs::path& path) {
  std::error_code error;
  const auto size = fs::file_size(path, error);
  return error ? 0 : size;
}

bool is_whole(const HubFile& file, const fs::path& path) {
  if (size_on_disk(path) != file.size) return false;
  const auto mapped = util::MappedFile::open(path);
  return mapped && util::sha256(mapped->bytes()) == file.sha256;
}

std::string address_of(const Model& model, const HubFile& file) {
  std::string endpoint = util::environment("HF_ENDPOINT").value_or("https://huggingface.co");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return fmt::format("{}/{}/resolve/{}/{}", endpoint, model.repository, model.commit, file.name);
}

std::string without_credentials(std::string_view address) {
  static const util::Pattern credentials(R"(://\K[^/]*@)");
  const auto found = credentials.find(address);
  return found ? util::replace_all(address, *found, "") : std::string(address);
}

std::string stall_seconds() {
  const long chosen =
      std::strtol(util::environment("HF_HUB_DOWNLOAD_TIMEOUT").value_or("").c_str(), nullptr, 10);
  return std::to_string(chosen > 0 ? chosen : k_usual_stall_seconds);
}

Result<util::Finished> run_curl(const std::string& address, const fs::path& path, std::uint64_t size,
                                const std::function<void()>& while_waiting) {
  const std::string stall = stall_seconds();
  // A mirror's address may hold a password.
  const std::string config = fmt::format(
      "url = \"{}\"\n", util::replace_all(util::replace_all(address, "\\", "\\\\"), "\"", "\\\""));
  // clang-format off
  auto finished = util::run(
      {{"curl", "--silent", "--show-error", "--fail", "--location", "--globoff",
       "--connect-timeout", stall, "--speed-time", stall, "--speed-limit", "100",
       "--max-filesize", std::to_string(size), "--continue-at", "-",
       "--output", path.string(), "--config", "-"}}, config, while_waiting);
  // clang-format on
  if (!finished && finished.error().fault == Fault::missing) {
    return fail(Fault::system, "downloading the model needs curl; install it");
  }
  return finished;
}

// Tries again for as long as that promises something: after a transfer that broke off but had
// advanced, and after one that could not build on the bytes that were there.
Result<> fetch(const std::string& address, const HubFile& file, const fs::path& path,
               const std::function<void()>& while_waiting) {
  std::string problem;
  for (int attempt = 0; attempt < k_attempts; ++attempt) {
    if (size_on_disk(path) >= file.size) std::ignore = util::remove_file(path);
    const std::uint64_t before = size_on_disk(path);
    const util::Finished curl = TRY(run_curl(address, path, file.size, while_waiting));
    if (is_whole(file, path)) return {};
    problem = curl.status == 0 ? "what arrived does not have the published SHA-256"
                               : util::one_line(util::printable(curl.errors));
    if (curl.status == 0 || curl.status == k_curl_cannot_resume) {
      std::ignore = util::remove_file(path);
      if (before == 0) break;
    } else if (size_on_disk(path) <= before) {
      break;
    }
  }
  return fail(Fault::system, "cannot download {}: {}; try again, or set HF_ENDPOINT to a mirror",
              without_credentials(address), problem);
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

Result<> download(const Model& model, const fs::path& folder, const util::Progress& progress) {
  const std::string label = "Downloading " + model.name;
  std::uint64_t total = 0;
  for (const HubFile& file : model.files) total += file.size;

  std::uint64_t done = 0;
  for (const HubFile& file : model.files) {
    const fs::path path = folder / file.name;
    if (!is_whole(file, path)) {
      if (util::environment_flag("HF_HUB_OFFLINE")) {
        return fail(Fault::missing,
                    "the model {} is not installed, and HF_HUB_OFFLINE forbids downloading it", model.name);
      }
      TRY(util::make_directories(folder));
      // The last byte counts only once the file is checked.
      TRY(fetch(address_of(model, file), file, path,
                [&] { progress(label, done + std::min(size_on_disk(path), file.size - 1), total); }));
    }
    done += file.size;
    progress(label, done, total);
  }
  return {};
}

}  // namespace bellek::encoder
