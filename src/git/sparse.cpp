#include "git/sparse.hpp"

#include "util/paths.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::git {
namespace {

fs::path patterns_file(const Checkout& checkout) {
  return checkout.git_dir / "info/sparse-checkout";
}

// Patterns are as in .gitignore, and cone mode writes the same syntax.
bool matches(std::string_view pattern, std::string_view path, bool is_folder) {
  if (pattern.ends_with('/')) {
    if (!is_folder) return false;
    pattern.remove_suffix(1);
  }
  if (!util::contains(pattern, "/")) return util::path_matches(pattern, util::file_name_of(path));
  return util::path_matches(pattern.substr(pattern.starts_with('/') ? 1 : 0), path);
}

// The last pattern that matches the path decides, or else the last that matches its nearest folder.
bool takes_in(const std::vector<std::string_view>& patterns, std::string_view path, bool is_folder) {
  for (; !path.empty(); path = util::folder_of(path), is_folder = true) {
    for (size_t at = patterns.size(); at-- > 0;) {
      const bool excludes = patterns[at].starts_with('!');
      if (matches(patterns[at].substr(excludes ? 1 : 0), path, is_folder)) return !excludes;
    }
  }
  return false;
}

}  // namespace

bool is_sparse(const Checkout& checkout) {
  if (!util::exists(patterns_file(checkout))) return false;
  // The patterns stay behind when it is turned off.
  static const util::Pattern setting(R"((?im)^\s*sparsecheckout\s*=\s*\K\w+)");
  for (const fs::path& config : {checkout.git_dir / "config.worktree", checkout.common_dir / "config"}) {
    const std::string text = util::read_file(config).value_or("");
    if (const auto value = setting.find(text))
      return util::is_listed(util::ascii_lower(*value), "true yes on 1");
  }
  return false;
}

bool is_left_out(const fs::path& file) {
  const auto checkout = util::exists(file) ? std::nullopt : find_checkout(file.parent_path());
  if (!checkout || !is_sparse(*checkout)) return false;
  const std::string text = util::read_text(patterns_file(*checkout)).value_or("");
  const auto patterns = util::lines(text);
  const std::string path = file.lexically_normal().lexically_relative(checkout->root);
  const bool may_be_folder = !file.has_extension();
  return !takes_in(patterns, path, false) || (may_be_folder && !takes_in(patterns, path, true));
}

}  // namespace bellek::git
