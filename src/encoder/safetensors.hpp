#pragma once

#include <map>
#include <span>
#include <vector>

#include "util/files.hpp"

namespace bellek::encoder {

// A tensor of one or two dimensions in a Safetensors, which must outlive it.
class Tensor {
 public:
  size_t rows() const { return m_rows; }
  // Fills `out` with the values of a row from column `first` on.
  void read(size_t row, size_t first, std::span<float> out) const;

 private:
  friend class Safetensors;

  std::string m_type;
  size_t m_rows = 1;
  size_t m_columns = 0;
  std::string_view m_bytes;
};

// A model.safetensors file. Whatever is wrong with it is Fault::invalid.
class Safetensors {
 public:
  static constexpr size_t k_any_rows = 0;

  static Result<Safetensors> open(const fs::path& path);

  bool has(const std::string& name) const { return m_tensors.contains(name); }
  // A tensor of F32, F16 or BF16 with the given shape; a vector has one row.
  Result<Tensor> get(const std::string& name, size_t rows, size_t columns) const;

 private:
  void read_directory(std::string_view directory, std::string_view data);

  fs::path m_path;
  util::MappedFile m_file;
  std::map<std::string, Tensor> m_tensors;
};

}  // namespace bellek::encoder
