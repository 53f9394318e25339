#include "store/outdated_caches.hpp"

#include "util/cache_file.hpp"

namespace bellek::store {
namespace {

constexpr std::string_view k_mark_prefix = "detector-";

// Each detector leaves its own, so that two versions in use at once do not keep removing each other's work.
fs::path own_mark(const Project& project) {
  return project.cache_dir() / fmt::format("{}{}", k_mark_prefix, util::cache_salt());
}

}  // namespace

bool caches_are_current(const Project& project) {
  return util::exists(own_mark(project));
}

void remove_outdated_caches(const Project& project) {
  const auto lock = util::FileLock::try_acquire(project.cache_dir() / "detector.lock");
  if (!lock || caches_are_current(project)) return;
  std::error_code ignored;
  fs::remove(project.state_dir / "report.html", ignored);
  for (const fs::path& path : util::list_folder(project.cache_dir())) {
    const std::string name = path.filename();
    if (name.starts_with("vectors-")) {
      if (path.extension() == ".db") util::touch(outdated_mark(path));
    } else if (path.extension() != ".lock" && !name.starts_with(k_mark_prefix)) {
      fs::remove_all(path, ignored);
    }
  }
  util::touch(own_mark(project));
}

fs::path outdated_mark(const fs::path& vectors) {
  return vectors.string() + "-outdated";
}

}  // namespace bellek::store
