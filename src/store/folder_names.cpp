#include "store/folder_names.hpp"

#include <algorithm>

#include "util/clock.hpp"

namespace bellek::store {
namespace {

// As the file system counts a folder's size; about 500 names.
constexpr size_t k_cached_from = 16'000;

// Each name is followed by a null byte, and then by 1 if it may be a folder.
std::string read_names(const util::Folder& folder, Wanted is_wanted) {
  std::vector<std::string> names;
  folder.for_each_name([&](std::string_view name, bool may_be_folder) {
    if (name.starts_with('.') || name == "node_modules" || !(may_be_folder || is_wanted(name))) return;
    names.push_back(std::string(name).append({'\0', may_be_folder ? '1' : '0'}));
  });
  std::ranges::sort(names);
  return fmt::to_string(fmt::join(names, ""));
}

util::CacheBytes names_in(const util::Folder& folder, const fs::path& cache_dir, Wanted is_wanted) {
  const std::int64_t now = util::now_ns();
  const util::FileInfo info = cache_dir.empty() ? util::FileInfo() : folder.info(".");
  const std::uint64_t stamp = info.size >= k_cached_from ? info.stamp(now) : 0;
  if (stamp == 0 || !util::is_directory(cache_dir)) return util::in_memory(read_names(folder, is_wanted));
  const fs::path path = cache_dir / fmt::format("names-{:x}-{:x}.index", info.device, info.inode);
  auto saved = util::load_cache(path, stamp);
  return saved ? std::move(*saved) : util::save_cache(path, stamp, read_names(folder, is_wanted));
}

}  // namespace

FolderNames::FolderNames(const util::Folder& folder, const fs::path& cache_dir, Wanted is_wanted)
    : m_block(names_in(folder, cache_dir, is_wanted)) {
  for (std::string_view rest = m_block.bytes; !rest.empty();) {
    const size_t size = rest.find('\0');
    m_entries.push_back({rest.substr(0, size), rest[size + 1] == '1'});
    rest.remove_prefix(size + 2);
  }
}

}  // namespace bellek::store
