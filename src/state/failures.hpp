#pragma once

#include <optional>
#include <string>
#include <vector>

#include "util/files.hpp"

namespace bellek::state {

// The numbers are positions in the file.
enum class FailureKind : std::uint8_t {
  payload,
  config,
  model,
  index,
  indexer,
  state,
  internal,
  capture,
  busy
};

std::string_view name_of(FailureKind kind);

struct Failure {
  FailureKind kind;
  std::int64_t count;
  std::int64_t at;      // of the latest
  std::string message;  // of the latest
};

// Counts what went wrong where nobody was watching. It must work when little else does, so it is not
// in the database: it is a small file that is made in advance and rewritten in place, which a full
// disk allows. If the project's folder cannot be written, a file in the user's state folder is used.
class FailureLog {
 public:
  explicit FailureLog(const fs::path& state_dir);

  void reserve() const;
  void count(FailureKind kind, std::string_view message) const;
  std::vector<Failure> read() const;
  // Forgets one kind, or all.
  void clear(std::optional<FailureKind> kind = std::nullopt) const;

 private:
  fs::path fallback() const;

  fs::path m_path;
};

}  // namespace bellek::state
