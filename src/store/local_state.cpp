#include "store/local_state.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "util/atomic_file.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"

namespace bellek::store {
namespace {

constexpr const char* k_seal = "seal";

// When the folder was made, which a rename keeps and a copy does not; its inode where that is not recorded.
std::string seal_of(const fs::path& folder) {
#ifdef __APPLE__
  struct stat info{};
  lstat(folder.c_str(), &info);
  return fmt::format("{}.{}\n", info.st_birthtimespec.tv_sec, info.st_birthtimespec.tv_nsec);
#else
  struct statx info{};
  statx(AT_FDCWD, folder.c_str(), AT_SYMLINK_NOFOLLOW, STATX_BTIME | STATX_INO, &info);
  if ((info.stx_mask & STATX_BTIME) == 0) return fmt::format("{}\n", info.stx_ino);
  return fmt::format("{}.{}\n", info.stx_btime.tv_sec, info.stx_btime.tv_nsec);
#endif
}

// It is absent, or another process is about to seal it.
bool is_unused(const fs::path& folder) {
  return std::ranges::all_of(util::list_folder(folder), [](const fs::path& entry) {
    return !util::is_link(entry) && (entry.filename() == "failures" || entry.extension() == ".partial");
  });
}

}  // namespace

fs::path state_dir_outside_git(const fs::path& store) {
  fs::path folder = store / "local";
  if (!util::is_link(folder) && (is_unused(folder) || util::read_file(folder / k_seal) == seal_of(folder)))
    return folder;
  return util::resolved(util::state_home()) / "bellek" / ("local-" + util::hex(util::hash(store.string())));
}

Result<> seal_local_state(const fs::path& folder) {
  TRY(util::make_directories(folder, 0700));
  if (!util::exists(folder / k_seal)) TRY(util::write_file(folder / k_seal, seal_of(folder), {.mode = 0600}));
  return util::write_file(folder / ".gitignore", "*\n", {.mode = 0600, .durable = false});
}

}  // namespace bellek::store
