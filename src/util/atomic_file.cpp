#include "util/atomic_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>

#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::util {
namespace {

constexpr std::string_view k_temporary_suffix = ".partial";

fs::path temporary_in(const fs::path& folder) {
  static std::atomic<int> serial = 0;
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return folder / fmt::format(".{}-{:x}-{}{}", getpid(), now, serial++, k_temporary_suffix);
}

// Swaps two files, or with `must_be_new` moves one to a name that is free.
bool rename_exactly(const fs::path& from, const fs::path& to, bool must_be_new) {
#ifdef __APPLE__
  return renamex_np(from.c_str(), to.c_str(), must_be_new ? RENAME_EXCL : RENAME_SWAP) == 0;
#else
  return renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(),
                   must_be_new ? RENAME_NOREPLACE : RENAME_EXCHANGE) == 0;
#endif
}

Result<> replace(const fs::path& temporary, const fs::path& target) {
  if (rename(temporary.c_str(), target.c_str()) != 0) return fail_with_errno("replace", target);
  return {};
}

// Another program may write between the look and the renaming, so what was displaced is looked at too.
Result<> replace_unchanged(const fs::path& temporary, const fs::path& target, std::uint64_t hash_before) {
  auto changed =
      fail(Fault::busy, "{} changed while it was being written, and was left as it is", target.string());
  const bool is_new = !util::exists(target);
  if (hash(is_new ? "" : TRY(read_file(target))) != hash_before) return changed;
  if (!rename_exactly(temporary, target, is_new)) {
    if (errno == EEXIST || errno == ENOENT) return changed;
    return replace(temporary, target);  // not every file system can
  }
  if (is_new) return {};
  if (hash(read_file(temporary).value_or("")) != hash_before) {
    TRY(replace(temporary, target));
    return changed;
  }
  unlink(temporary.c_str());
  return {};
}

}  // namespace

AtomicFile::AtomicFile(fs::path target, fs::path temporary, File file, WriteOptions options)
    : m_target(std::move(target)),
      m_temporary(std::move(temporary)),
      m_file(std::move(file)),
      m_options(std::move(options)) {}

AtomicFile::AtomicFile(AtomicFile&& other) noexcept
    : m_target(std::move(other.m_target)),
      m_temporary(std::exchange(other.m_temporary, {})),
      m_file(std::move(other.m_file)),
      m_options(std::move(other.m_options)) {}

AtomicFile::~AtomicFile() {
  if (!m_temporary.empty()) unlink(m_temporary.c_str());
}

Result<AtomicFile> AtomicFile::create(const fs::path& path, WriteOptions options) {
  fs::path target = final_target(path);
  TRY(make_directories(target.parent_path(), options.mode == 0600 ? 0700 : 0777));
  struct stat existing{};
  const bool replaces = stat(target.c_str(), &existing) == 0;
  fs::path temporary =
      temporary_in(options.temporary_folder.empty() ? target.parent_path() : options.temporary_folder);
  File file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : options.mode));
  if (file.descriptor() < 0) return fail_with_errno("write", target);
  AtomicFile created(std::move(target), std::move(temporary), std::move(file), std::move(options));
  if (replaces && fchmod(created.m_file.descriptor(), existing.st_mode & 07777U) != 0) {
    return fail_with_errno("write", created.m_target);
  }
  return created;
}

Result<> AtomicFile::write(std::string_view bytes) {
  return write_all(m_file.descriptor(), m_target, bytes);
}

Result<> AtomicFile::commit() {
  const auto& hash_before = m_options.hash_before;
  if (m_options.durable && fsync(m_file.descriptor()) != 0) return fail_with_errno("write", m_target);
  // After the sync, which is where the time goes.
  TRY(hash_before ? replace_unchanged(m_temporary, m_target, *hash_before) : replace(m_temporary, m_target));
  if (!hash_before) m_temporary.clear();  // after a swap it may still hold the old text
  if (!m_options.durable) return {};
  // Some file systems cannot sync a folder, and the file is in place either way.
  if (const auto folder = File::open(m_target.parent_path(), O_RDONLY)) fsync(folder->descriptor());
  return {};
}

Result<> write_file(const fs::path& path, std::string_view bytes, WriteOptions options) {
  const auto write = [&]() -> Result<> {
    AtomicFile file = TRY(AtomicFile::create(path, options));
    TRY(file.write(bytes));
    return file.commit();
  };
  if (!options.temporary_folder.empty()) {
    remove_abandoned_temporaries(options.temporary_folder);
    if (auto written = write(); written || written.error().fault != Fault::system) return written;
    options.temporary_folder.clear();
  }
  return write();
}

Result<> update_in_place(const fs::path& path, size_t size_limit,
                         const std::function<std::string(std::string_view)>& change) {
  TRY(make_directories(path.parent_path(), 0700));
  const File file = TRY(File::open(path, O_RDWR | O_CREAT | O_NOFOLLOW));
  for (int attempt = 0; attempt < 40 && flock(file.descriptor(), LOCK_EX | LOCK_NB) != 0; ++attempt)
    usleep(500);
  const std::string bytes = change(read_all(file.descriptor(), path, size_limit).value_or(""));
  lseek(file.descriptor(), 0, SEEK_SET);
  TRY(write_all(file.descriptor(), path, bytes));
  if (ftruncate(file.descriptor(), static_cast<off_t>(bytes.size())) != 0)
    return fail_with_errno("write", path);
  return {};
}

void remove_abandoned_temporaries(const fs::path& folder) {
  for (const fs::path& file : list_folder(folder)) {
    const std::string name = file.filename().string();
    if (!name.starts_with('.') || !name.ends_with(k_temporary_suffix)) continue;
    const pid_t writer = leading_number<pid_t>(name.substr(1)).value_or(0);
    if (writer > 0 && ((kill(writer, 0) != 0 && errno == ESRCH) || is_older(file, std::chrono::minutes(10))))
      unlink(file.c_str());
  }
}

void remove_older(const fs::path& folder, std::chrono::seconds age) {
  remove_abandoned_temporaries(folder);
  for (const fs::path& file : list_folder(folder)) {
    if (is_older(file, age)) unlink(file.c_str());
  }
}

}  // namespace bellek::util
