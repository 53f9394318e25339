#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "util/result.hpp"

namespace bellek {
namespace fs = std::filesystem;
}

namespace bellek::util {

inline constexpr size_t k_default_read_limit = size_t{64} << 20U;

// The error in `errno`, as "cannot <action> <path>: <cause>".
tl::unexpected<Error> fail_with_errno(std::string_view action, const fs::path& path);

// An open file, closed with the object and never inherited by a child.
class File {
 public:
  static Result<File> open(const fs::path& path, int flags, mode_t mode = 0600);
  explicit File(int descriptor = -1) : m_descriptor(descriptor) {}
  File(File&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return m_descriptor; }

 private:
  int m_descriptor;
};

// A file that is open for reading. A pipe or a device is refused without waiting for it.
struct RegularFile {
  static Result<RegularFile> open(const fs::path& path);
  // Fewer bytes, or none, if the file has shrunk or cannot be read.
  std::string read(size_t start, size_t end) const;

  File file;
  size_t size;  // when it was opened
};

// Reads to the end; more than `limit` bytes is Fault::invalid. `name` is for messages.
Result<std::string> read_all(int descriptor, const fs::path& name, size_t limit = k_default_read_limit);
Result<> write_all(int descriptor, const fs::path& name, std::string_view bytes);

// The bytes of a RegularFile.
Result<std::string> read_file(const fs::path& path, size_t limit = k_default_read_limit);
// As read_file, for UTF-8 text: no byte order mark, and LF for every line end.
Result<std::string> read_text(const fs::path& path, size_t limit = k_default_read_limit);

// What read_text does to the bytes of a file.
Result<std::string> as_text(std::string text, const fs::path& path);

bool exists(const fs::path& path);
bool is_directory(const fs::path& path);
bool is_link(const fs::path& path);
// Whether it was last written longer ago than that, or is missing.
bool is_older(const fs::path& path, std::chrono::seconds age);
// Sorted; empty if the folder cannot be read.
std::vector<fs::path> list_folder(const fs::path& folder);
// Creates a folder and its parents; `mode` applies to those that are new.
Result<> make_directories(const fs::path& path, mode_t mode = 0777);
// An absolute path with no symbolic links, whether or not its last parts exist.
fs::path resolved(const fs::path& path);
// As resolved(), but also follows a link whose target does not exist yet.
fs::path final_target(fs::path path);
// Whether `path` is `folder` or lies below it, by name alone.
bool is_within(const fs::path& path, const fs::path& folder);

// A whole file, mapped read-only. Replace such a file by renaming, never by writing into it.
class MappedFile {
 public:
  static Result<MappedFile> open(const fs::path& path);
  MappedFile() = default;

  std::string_view bytes() const { return {m_start.get(), m_size}; }

 private:
  std::shared_ptr<const char> m_start;
  size_t m_size = 0;
};

// An advisory lock that ends with the object or the process, however that ends.
class FileLock {
 public:
  // Fault::busy if another process holds it.
  static Result<FileLock> try_acquire(const fs::path& path);
  static Result<FileLock> acquire(const fs::path& path);
  // Takes it for an instant to find out.
  static bool is_held(const fs::path& path);

 private:
  explicit FileLock(File file) : m_file(std::move(file)) {}
  static Result<FileLock> lock(const fs::path& path, int operation);

  File m_file;
};

}  // namespace bellek::util
