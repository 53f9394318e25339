#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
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
  // `flags` are those of open(2), so only `util` calls this.
  static Result<File> open(const fs::path& path, int flags, mode_t mode = 0600);
  explicit File(int descriptor = -1) : m_descriptor(descriptor) {}
  File(File&& other) noexcept : m_descriptor(std::exchange(other.m_descriptor, -1)) {}
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return m_descriptor; }
  // Reads up to `size` bytes at `offset` into `out`, and returns how many. `name` is for messages.
  Result<size_t> read_at(std::uint64_t offset, void* out, size_t size, const fs::path& name) const;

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

// The bytes of a regular file. A pipe or a device is refused without waiting for it.
Result<std::string> read_file(const fs::path& path, size_t limit = k_default_read_limit);
// As read_file, but also reads a pipe, such as the one that a shell's `<(command)` names.
Result<std::string> read_file_or_pipe(const fs::path& path);
// As read_file, for UTF-8 text: no byte order mark, and LF for every line end.
Result<std::string> read_text(const fs::path& path, size_t limit = k_default_read_limit);

// What read_text does to the bytes of a file.
Result<std::string> as_text(std::string text, const fs::path& path);

bool exists(const fs::path& path);
bool is_directory(const fs::path& path);
bool is_link(const fs::path& path);
bool is_executable(const fs::path& path);
// Fails with the system's reason unless this process may write to the file or folder.
Result<> check_writable(const fs::path& path);
// Whether it was last written longer ago than that, or is missing.
bool is_older(const fs::path& path, std::chrono::seconds age);
// Sorted; empty if the folder cannot be read.
std::vector<fs::path> list_folder(const fs::path& folder);
// Creates a folder and its parents; `mode` applies to those that are new.
Result<> make_directories(const fs::path& path, mode_t mode = 0777);
// Creates a private folder under the system's temporary one, with a new name that starts with `prefix`.
Result<fs::path> make_temporary_folder(std::string_view prefix);
// Creates an empty private file unless one exists. It does not follow a link.
void touch(const fs::path& path);
// Removes a file or a link. Fault::missing if there is none.
Result<> remove_file(const fs::path& path);
// Returns whether the folder was empty and has been removed.
bool remove_empty_folder(const fs::path& folder);
// Renames a file, replacing any file at `to`.
Result<> move_file(const fs::path& from, const fs::path& to);
// Leaves the file readable and writable by its owner alone.
Result<> make_private(const fs::path& path);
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
  // Asks the system to map the file 2 MB at a time, which turns hundreds of page faults into about twenty.
  void prefer_huge_pages() const;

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

// Where `path` leads, if that is inside `root` and outside any `.git`. Its last parts need not exist.
// A stranger may have chosen its links, so one that cannot be followed to its end leads nowhere.
std::optional<fs::path> target_inside(const fs::path& path, const fs::path& root);

// Fails, naming the owner, if a file or a folder is another user's and this one cannot read it. Whatever lies
// in such a folder would otherwise seem not to exist.
Result<> check_readable(const fs::path& path);

}  // namespace bellek::util
