#include "util/confinement.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace bellek::util {

std::optional<fs::path> target_inside(const fs::path& path, const fs::path& root) {
  std::error_code error;
  fs::path existing = fs::absolute(path, error);
  fs::path rest;
  for (; existing.has_relative_path() && !fs::exists(fs::symlink_status(existing, error));
       existing = existing.parent_path()) {
    if (existing.filename() == "..") return std::nullopt;
    rest = rest.empty() ? existing.filename() : existing.filename() / rest;
  }
  fs::path target = fs::canonical(existing, error);
  if (error) return std::nullopt;
  if (!rest.empty()) target /= rest;

  const fs::path inner = target.lexically_relative(resolved(root));
  // Some file systems ignore case.
  const auto is_barred = [](const fs::path& part) {
    return part == ".." || ascii_lower(part.native()) == ".git";
  };
  if (inner.empty() || std::ranges::any_of(inner, is_barred)) return std::nullopt;
  return target;
}

}  // namespace bellek::util
