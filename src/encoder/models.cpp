#include "encoder/models.hpp"

#include <array>

#include "encoder/format.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::encoder {
namespace {

struct Release {
  std::string_view name;
  std::string_view repository;
  std::string_view commit;
  std::uint64_t weights_size;
  std::string_view weights_sha256;
  std::uint64_t tokenizer_size;
  std::string_view tokenizer_sha256;
};

// The first is the default.
constexpr std::array<Release, 2> k_releases{{
    {"granite", "ibm-granite/granite-embedding-97m-multilingual-r2",
     "d0638e6c9b1f30388df3fd3187951b547c422883", 194'889'568,
     "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be", 25'301'672,
     "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f"},
    {"minilm", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
     "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", 470'641'600,
     "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b", 9'081'518,
     "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"},
}};

std::string make_id(std::string_view prefix, std::string_view identity) {
  return fmt::format("{}-{}", prefix, util::hex(util::hash(identity, k_format_version)));
}

Model hub_model(const Release& release) {
  return {
      .name = std::string(release.name),
      .id = make_id(release.name, release.commit),
      .needs_download = true,
      .repository = std::string(release.repository),
      .commit = std::string(release.commit),
      .files = {{std::string(k_tokenizer_file), release.tokenizer_size,
                 std::string(release.tokenizer_sha256)},
                {std::string(k_weights_file), release.weights_size, std::string(release.weights_sha256)}},
  };
}

Result<Model> folder_model(const fs::path& folder) {
  std::string identity;
  for (const std::string_view name : {k_weights_file, k_tokenizer_file, k_config_file}) {
    const fs::path path = (folder / name).lexically_normal();
    std::error_code error;
    const auto size = fs::file_size(path, error);
    if (error && name == k_config_file) continue;
    if (error) {
      return fail(Fault::invalid, "the model folder {} must hold {} and {}; {}: {}", folder.string(),
                  k_weights_file, k_tokenizer_file, name, error.message());
    }
    const auto changed =
        static_cast<std::int64_t>(fs::last_write_time(path, error).time_since_epoch().count());
    identity += fmt::format("{} {} {}\n", path.string(), size, changed);
  }
  return Model{.name = folder.string(), .id = make_id("folder", identity)};
}

}  // namespace

Result<Model> choose_model(std::string_view setting) {
  if (setting.starts_with('/')) return folder_model(setting);
  const std::string wanted = util::ascii_lower(setting);
  for (const Release& release : k_releases) {
    if (wanted.empty() || wanted == release.name || wanted == util::ascii_lower(release.repository)) {
      return hub_model(release);
    }
  }
  return fail(Fault::invalid,
              "unknown model \"{}\"; choose granite, minilm, or the absolute path of a folder",
              util::printable(setting));
}

fs::path model_directory() {
  if (const auto chosen = util::environment("BELLEK_MODEL_DIR")) return util::expand_home(*chosen);
  return util::cache_home() / "bellek" / "models";
}

fs::path converted_path(const Model& model) {
  return model_directory() / (model.id + ".model");
}

}  // namespace bellek::encoder
