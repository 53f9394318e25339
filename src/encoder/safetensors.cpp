#include "encoder/safetensors.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

namespace bellek::encoder {
namespace {

template <typename T>
T item_at(std::string_view bytes, size_t index) {
  T item;
  std::memcpy(&item, bytes.data() + index * sizeof item, sizeof item);
  return item;
}

float from_half(std::uint16_t bits) {
  // Moved into a float's fields, it is right but for the exponent's bias, subnormal or not.
  const float size = std::bit_cast<float>((bits & 0x7FFFU) << 13U) * 0x1p112F;
  return (bits & 0x8000U) != 0 ? -size : size;
}

float from_brain_float(std::uint16_t bits) {
  return std::bit_cast<float>(std::uint32_t{bits} << 16U);
}

}  // namespace

void Tensor::read(size_t row, size_t first, std::span<float> out) const {
  size_t index = row * m_columns + first;
  if (m_type == "F32") {
    for (float& value : out) value = item_at<float>(m_bytes, index++);
  } else {
    const auto widen = m_type == "F16" ? from_half : from_brain_float;
    for (float& value : out) value = widen(item_at<std::uint16_t>(m_bytes, index++));
  }
}

// The file is the size of a directory in JSON, the directory, and the data.
Result<Safetensors> Safetensors::open(const fs::path& path) {
  Safetensors opened;
  opened.m_path = path;
  opened.m_file = TRY(util::MappedFile::open(path));
  const std::string_view bytes = opened.m_file.bytes();
  constexpr size_t start = sizeof(std::uint64_t);
  if (bytes.size() < start || item_at<std::uint64_t>(bytes, 0) > bytes.size() - start) {
    return fail(Fault::invalid, "{} is not a safetensors file", path.string());
  }
  const auto size = item_at<std::uint64_t>(bytes, 0);
  try {
    opened.read_directory(bytes.substr(start, size), bytes.substr(start + size));
  } catch (const nlohmann::json::exception& error) {
    return fail(Fault::invalid, "{} is not a safetensors file: {}", path.string(), error.what());
  }
  return opened;
}

void Safetensors::read_directory(std::string_view directory, std::string_view data) {
  const auto entries = nlohmann::json::parse(directory);
  for (const auto& [name, entry] : entries.items()) {
    if (name == "__metadata__") continue;
    const auto shape = entry.at("shape").get<std::vector<std::uint32_t>>();
    const auto [start, end] = entry.at("data_offsets").get<std::pair<size_t, size_t>>();
    if (shape.empty() || shape.size() > 2) continue;
    Tensor& tensor = m_tensors[name];
    tensor.m_type = entry.at("dtype").get<std::string>();
    tensor.m_rows = shape.size() == 2 ? shape.front() : 1;
    tensor.m_columns = shape.back();
    tensor.m_bytes = data.substr(std::min(start, data.size()), end - start);
  }
}

Result<Tensor> Safetensors::get(const std::string& name, size_t rows, size_t columns) const {
  const auto refuse = [&](std::string_view problem) {
    return fail(Fault::invalid, "cannot use {}: {} {}", m_path.string(), name, problem);
  };
  if (!has(name)) return refuse("is missing");
  const Tensor& tensor = m_tensors.at(name);
  if (tensor.m_type != "F32" && tensor.m_type != "F16" && tensor.m_type != "BF16") {
    return refuse("is not of F32, F16 or BF16");
  }
  if (tensor.m_columns != columns || tensor.m_rows == 0 || (rows != k_any_rows && tensor.m_rows != rows)) {
    return refuse(
        fmt::format("is {} by {}, unlike that of granite or MiniLM", tensor.m_rows, tensor.m_columns));
  }
  if (tensor.m_bytes.size() != tensor.m_rows * columns * (tensor.m_type == "F32" ? 4 : 2)) {
    return refuse("is cut short");
  }
  return tensor;
}

}  // namespace bellek::encoder
