#include "store/caches.hpp"

#include "util/cache_file.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

// Each build leaves its own mark, so that two in use at once do not keep removing each other's work.
fs::path own_mark(const Project& project) {
  return project.cache_dir() / util::source_digest();
}

bool is_spared(const fs::path& path) {
  const std::string name = path.filename();
  return name.ends_with(".lock") || name.starts_with("vectors-") ||
         util::is_listed(name, "baselines block-lines");
}

void remove_expired(const fs::path& path) {
  if (!util::is_link(path) && util::is_directory(path)) {
    for (const fs::path& entry : util::list_folder(path)) remove_expired(entry);
  } else if (util::is_older(path, util::k_cache_life)) {
    std::ignore = util::remove_file(path);
  }
}

}  // namespace

bool caches_are_current(const Project& project) {
  return util::exists(own_mark(project));
}

void remove_outdated_caches(const Project& project) {
  const auto lock = util::FileLock::try_acquire(project.cache_dir() / "upgrade.lock");
  if (!lock || caches_are_current(project)) return;
  std::error_code ignored;
  fs::remove(project.state_dir / "report.html", ignored);
  for (const fs::path& path : util::list_folder(project.cache_dir())) {
    const std::string name = path.filename();
    if (name.starts_with("vectors-") && name.ends_with(".db")) util::touch(outdated_mark(path));
    if (!is_spared(path) && !name.starts_with("build-")) fs::remove_all(path, ignored);
  }
  util::touch(own_mark(project));
}

void sweep_caches(const Project& project) {
  for (const fs::path& path : util::list_folder(project.cache_dir())) {
    if (!is_spared(path) && path != own_mark(project) && path.filename() != "history") remove_expired(path);
  }
}

fs::path outdated_mark(const fs::path& vectors) {
  return vectors.string() + "-outdated";
}

}  // namespace bellek::store
