#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "util/files.hpp"

namespace bellek::encoder {

// An architecture with its tokenizer: ModernBERT with byte pairs, or BERT with unigrams.
enum class Family : std::uint8_t { granite, minilm };

inline constexpr std::string_view k_weights_file = "model.safetensors";
inline constexpr std::string_view k_tokenizer_file = "tokenizer.json";
inline constexpr std::string_view k_config_file = "config.json";

struct HubFile {
  std::string name;
  std::uint64_t size;
  std::string sha256;
};

struct Model {
  std::string name;             // "granite", "minilm", or a folder's path
  std::string id;               // safe in a file name; changes whenever the vectors would
  bool needs_download = false;  // false for a folder
  // For a model on the hub:
  std::string repository;
  std::string commit;
  std::vector<HubFile> files;
};

// `setting` is "granite" (also the meaning of ""), "minilm", the hub name of either in any letter
// case, or the absolute path of a folder. Anything else is Fault::invalid. Costs three stats at most.
Result<Model> choose_model(std::string_view setting);

// $BELLEK_MODEL_DIR, or bellek/models in the user's cache.
fs::path model_directory();
fs::path converted_path(const Model& model);

}  // namespace bellek::encoder
