#include "util/ownership.hpp"

#include <pwd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "util/text.hpp"

namespace bellek::util {

Result<> check_readable(const fs::path& path) {
  struct stat info{};
  if (stat(path.c_str(), &info) != 0)
    return errno == EACCES ? check_readable(path.parent_path()) : Result<>();
  if (access(path.c_str(), S_ISDIR(info.st_mode) ? R_OK | X_OK : R_OK) == 0) return {};
  const std::string quoted = shell_quote(path.string());
  if (info.st_uid == getuid())
    return fail(Fault::system, "{} cannot be read; run `chmod -R u+rwX {}`", path.string(), quoted);
  const passwd* owner = getpwuid(info.st_uid);
  return fail(Fault::system, "{} belongs to {} (uid {}), and you cannot read it; run `sudo chown -R {} {}`",
              path.string(), owner != nullptr ? owner->pw_name : "another user", info.st_uid, getuid(),
              quoted);
}

}  // namespace bellek::util
