#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "util/files.hpp"

namespace bellek::util {

// Whether a symbolic link is described by its target or as itself.
enum class Links : std::uint8_t { follow, keep };

// What the file system records about a file. Times are nanoseconds since 1970.
struct FileInfo {
  enum class Type : std::uint8_t { missing, regular, folder, link, other };

  Type type = Type::missing;  // also where the file cannot be reached
  unsigned permissions = 0;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  size_t size = 0;
  std::int64_t written_ns = 0;
  std::int64_t changed_ns = 0;  // when the contents or the attributes last changed

  bool exists() const { return type != Type::missing; }
  bool is_regular() const { return type == Type::regular; }
  bool is_folder() const { return type == Type::folder; }
  bool is_link() const { return type == Type::link; }
  // A number that is the same for all names of one file.
  std::uint64_t identity() const;
  // A number that changes whenever the file does. It is 0 for a missing file, and for one so new that a
  // further edit could leave its times as they are. `now_ns` must have been read before this FileInfo was.
  std::uint64_t stamp(std::int64_t now_ns) const;
};

FileInfo file_info(const fs::path& path, Links links = Links::follow);

// When a file was created, as text, or its inode where the file system does not record that. A rename keeps
// this value and a copy does not.
std::string birth_of(const fs::path& path);

// An open folder. Looking up names in it is quicker than resolving a whole path for each. Threads may share
// it.
class Folder {
 public:
  static Result<Folder> open(const fs::path& path);
  Folder() = default;  // holds nothing

  // Opens the folder `name` in this one. A failure's message calls it `shown_as`.
  Result<Folder> open_below(const char* name, std::string_view shown_as) const;
  FileInfo info(const char* name, Links links = Links::keep) const;
  // Visits the names in no particular order, `.` and `..` included.
  void for_each_name(const std::function<void(std::string_view name, bool may_be_folder)>& visit) const;

 private:
  explicit Folder(File file) : m_file(std::move(file)) {}

  File m_file;
};

}  // namespace bellek::util
