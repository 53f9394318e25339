// Downloads and converts a model as bellek does, but one of 4 MB, so that a test can cut it short at every
// step. It publishes the model in the folder given, which HF_ENDPOINT should name.
#include <unistd.h>

#include "encoder/tiny_model.hpp"
#include "util/atomic_file.hpp"
#include "util/hash.hpp"

namespace bellek::encoder {
namespace {

Result<> publish_and_install(const fs::path& hub) {
  Model model{
      .name = "tiny", .id = "tiny-1", .needs_download = true, .repository = "owner/tiny", .commit = "abc"};
  for (const auto& [name, bytes] :
       std::map<std::string, std::string>{{"config.json", R"({"num_hidden_layers": 1})"},
                                          {"tokenizer.json", tiny_tokenizer().dump()},
                                          {"model.safetensors", TinyWeights().bytes()}}) {
    const fs::path file = hub / "owner/tiny/resolve/abc" / name;
    if (!util::exists(file)) TRY(util::write_file(file, bytes));
    model.files.push_back({name, bytes.size(), util::sha256(bytes)});
  }
  return install(model, util::no_progress);
}

}  // namespace
}  // namespace bellek::encoder

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  const auto installed = bellek::encoder::publish_and_install(arguments[count - 1]);
  if (!installed)
    std::ignore = bellek::util::write_all(STDERR_FILENO, "standard error", installed.error().message + "\n");
  return installed ? 0 : 1;
}
