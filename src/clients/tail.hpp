#pragma once

#include <cstdint>
#include <optional>

#include "clients/record.hpp"
#include "util/files.hpp"

namespace bellek::clients {

// The end of a transcript that a client may still be writing.
class Tail {
 public:
  // None if it is missing or not a regular file.
  static std::optional<Tail> open(const fs::path& transcript);

  std::uint64_t size() const { return m_size; }  // when it was opened
  // Fewer bytes, or none, if the file has shrunk or cannot be read.
  std::string read(std::uint64_t start, std::uint64_t end) const;

 private:
  Tail(util::File file, std::uint64_t size) : m_file(std::move(file)), m_size(size) {}

  util::File m_file;
  std::uint64_t m_size;
};

// What one record says to a question; nothing if it does not bear on it.
using Verdict = std::optional<bool>;
using Judge = Verdict (*)(Record::Value record);

// The verdict of the latest record that gives one. False if `judge` is null, or the last 8 MB hold none.
bool latest_verdict(const fs::path& transcript, Judge judge);

}  // namespace bellek::clients
