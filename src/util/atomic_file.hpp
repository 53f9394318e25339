#pragma once

#include <functional>
#include <optional>

#include "util/files.hpp"

namespace bellek::util {

struct WriteOptions {
  mode_t mode = 0666;   // for a new file, less the umask; an existing file keeps its own
  bool durable = true;  // false skips the sync, for files that carry a checksum and can be made again
  // For a file that others edit too: the commit is Fault::busy unless the file still holds what has this
  // util::hash. A missing file holds nothing.
  std::optional<std::uint64_t> hash_before;
  // Where the new bytes wait, if not beside the file: a killed writer leaves them there. write_file() does
  // without this folder if it is read-only or on another file system.
  fs::path temporary_folder;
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
  Result<> commit();

 private:
  AtomicFile(fs::path target, fs::path temporary, File file, WriteOptions options);

  fs::path m_target;
  fs::path m_temporary;  // empty once committed
  File m_file;
  WriteOptions m_options;
};

Result<> write_file(const fs::path& path, std::string_view bytes, WriteOptions options = {});

// Rewrites a small private file in place, which needs no free space once the file has its size. `change` maps
// the old bytes to the new ones. It waits 20 ms at most for another writer, and then goes ahead.
Result<> update_in_place(const fs::path& path, size_t size_limit,
                         const std::function<std::string(std::string_view)>& change);

// Removes the temporary files that killed writers left in `folder`.
void remove_abandoned_temporaries(const fs::path& folder);

// Removes those temporary files, and the other files that were last written longer ago than
// `age`.
void remove_older(const fs::path& folder, std::chrono::seconds age);

}  // namespace bellek::util
