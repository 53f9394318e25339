#include "util/file_info.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "util/hash.hpp"
#include "util/sections.hpp"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

namespace bellek::util {
namespace {

constexpr std::int64_t k_second = 1'000'000'000;
constexpr int k_folder_flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

template <typename... Numbers>
std::uint64_t hash_of(Numbers... numbers) {
  const std::array values{static_cast<std::uint64_t>(numbers)...};
  return hash(bytes_of(std::span<const std::uint64_t>(values)));
}

FileInfo::Type type_of(mode_t mode) {
  if (S_ISREG(mode)) return FileInfo::Type::regular;
  if (S_ISDIR(mode)) return FileInfo::Type::folder;
  return S_ISLNK(mode) ? FileInfo::Type::link : FileInfo::Type::other;
}

FileInfo info_at(int folder, const char* name, Links links) {
  struct stat info{};
  if (fstatat(folder, name, &info, links == Links::keep ? AT_SYMLINK_NOFOLLOW : 0) != 0) return {};
  const auto nanoseconds = [](const timespec& time) { return time.tv_sec * k_second + time.tv_nsec; };
  return {.type = type_of(info.st_mode),
          .permissions = info.st_mode & 07777U,
          .device = static_cast<std::uint64_t>(info.st_dev),
          .inode = info.st_ino,
          .size = static_cast<size_t>(info.st_size),
          .written_ns = nanoseconds(info.st_mtim),
          .changed_ns = nanoseconds(info.st_ctim)};
}

}  // namespace

std::uint64_t FileInfo::identity() const {
  return hash_of(device, inode);
}

std::uint64_t FileInfo::stamp(std::int64_t now_ns) const {
  // File times advance in ticks: a few milliseconds, or whole seconds on some file systems.
  const std::int64_t tick = changed_ns % k_second == 0 ? 2 * k_second : k_second / 50;
  if (!exists() || std::abs(now_ns - changed_ns) < tick) return 0;
  return hash_of(inode, size, written_ns, changed_ns) | 1U;
}

FileInfo file_info(const fs::path& path, Links links) {
  return info_at(AT_FDCWD, path.c_str(), links);
}

std::string birth_of(const fs::path& path) {
#ifdef __APPLE__
  struct stat info{};
  lstat(path.c_str(), &info);
  return fmt::format("{}.{}", info.st_birthtimespec.tv_sec, info.st_birthtimespec.tv_nsec);
#else
  struct statx info{};
  statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME | STATX_INO, &info);
  if ((info.stx_mask & STATX_BTIME) == 0) return fmt::to_string(info.stx_ino);
  return fmt::format("{}.{}", info.stx_btime.tv_sec, info.stx_btime.tv_nsec);
#endif
}

Result<Folder> Folder::open(const fs::path& path) {
  return Folder(TRY(File::open(path, k_folder_flags)));
}

Result<Folder> Folder::open_below(const char* name, std::string_view shown_as) const {
  const int descriptor = openat(m_file.descriptor(), name, k_folder_flags);
  if (descriptor < 0) return fail_with_errno("open", shown_as);
  return Folder(File(descriptor));
}

FileInfo Folder::info(const char* name, Links links) const {
  return info_at(m_file.descriptor(), name, links);
}

void Folder::for_each_name(const std::function<void(std::string_view, bool)>& visit) const {
  const int copy = openat(m_file.descriptor(), ".", k_folder_flags);  // closedir closes it
  DIR* stream = copy < 0 ? nullptr : fdopendir(copy);
  if (stream == nullptr) return;
  while (const dirent* entry = readdir(stream)) visit(entry->d_name, entry->d_type != DT_REG);
  closedir(stream);
}

}  // namespace bellek::util
