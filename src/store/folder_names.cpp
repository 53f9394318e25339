#include "store/folder_names.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <algorithm>

#include "util/stamp.hpp"

namespace bellek::store {
namespace {

// As the file system counts a folder's size; about 500 names.
constexpr off_t k_cached_from = 16'000;
constexpr std::uint64_t k_format = 1;

// Each name is followed by a null byte, and then by 1 if it may be a folder.
std::string read_names(int folder, Wanted is_wanted) {
  std::vector<std::string> names;
  const int copy = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);  // closedir closes it
  DIR* stream = copy < 0 ? nullptr : fdopendir(copy);
  if (stream == nullptr) return {};
  while (const dirent* entry = readdir(stream)) {
    const std::string_view name = entry->d_name;
    const bool may_be_folder = entry->d_type != DT_REG;
    if (name.starts_with('.') || name == "node_modules" || !(may_be_folder || is_wanted(name))) continue;
    names.push_back(std::string(name).append({'\0', may_be_folder ? '1' : '0'}));
  }
  closedir(stream);
  std::ranges::sort(names);
  return fmt::to_string(fmt::join(names, ""));
}

util::CacheBytes names_in(int folder, const fs::path& cache_dir, Wanted is_wanted) {
  const std::int64_t now = util::now_ns();
  struct stat info{};
  const bool is_large = !cache_dir.empty() && fstat(folder, &info) == 0 && info.st_size >= k_cached_from;
  const std::uint64_t stamp = is_large ? util::stamp_of(info, now) : 0;
  if (stamp == 0 || !util::is_directory(cache_dir)) return util::in_memory(read_names(folder, is_wanted));
  const fs::path path = cache_dir / fmt::format("names-{:x}-{:x}.index", info.st_dev, info.st_ino);
  auto saved = util::load_cache(path, stamp + k_format);
  return saved ? std::move(*saved) : util::save_cache(path, stamp + k_format, read_names(folder, is_wanted));
}

}  // namespace

FolderNames::FolderNames(int folder, const fs::path& cache_dir, Wanted is_wanted)
    : m_block(names_in(folder, cache_dir, is_wanted)) {
  for (std::string_view rest = m_block.bytes; !rest.empty();) {
    const size_t size = rest.find('\0');
    m_entries.push_back({rest.substr(0, size), rest[size + 1] == '1'});
    rest.remove_prefix(size + 2);
  }
}

}  // namespace bellek::store
