#pragma once

#include <optional>

#include "util/files.hpp"

namespace bellek::util {

struct WriteOptions {
  mode_t mode = 0666;   // for a new file, less the umask; an existing file keeps its own
  bool durable = true;  // false skips the sync, for files that carry a checksum and can be made again
  // For a file that others edit too: see AtomicFile::commit.
  std::optional<std::uint64_t> hash_before;
};

// Replaces a file wholly or not at all: readers see the old bytes until commit(), and without a
// commit nothing is left behind. A symbolic link stays a link, and its target is replaced.
class AtomicFile {
 public:
  // Creates missing parent folders.
  static Result<AtomicFile> create(const fs::path& path, WriteOptions options = {});
  AtomicFile(AtomicFile&& other) noexcept;
  AtomicFile& operator=(AtomicFile&&) = delete;
  ~AtomicFile();

  Result<> write(std::string_view bytes);
  // With `hash_before`, it is Fault::busy unless the file still holds what has that util::hash. A missing
  // file holds nothing.
  Result<> commit(std::optional<std::uint64_t> hash_before = std::nullopt);

 private:
  AtomicFile(fs::path target, fs::path temporary, File file, bool durable);

  fs::path m_target;
  fs::path m_temporary;  // empty once committed
  File m_file;
  bool m_durable;
};

Result<> write_file(const fs::path& path, std::string_view bytes, WriteOptions options = {});

// Removes the temporary files that killed writers left in `folder`.
void remove_abandoned_temporaries(const fs::path& folder);

}  // namespace bellek::util
