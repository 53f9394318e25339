#include "store/local_state.hpp"

#include <algorithm>

#include "util/atomic_file.hpp"
#include "util/environment.hpp"
#include "util/file_info.hpp"
#include "util/hash.hpp"

namespace bellek::store {
namespace {

constexpr const char* k_origin_file = "seal";
constexpr const char* k_owner = "store";  // holds the identity of the store's folder

// When the folder was made, which a rename keeps and a copy does not; its inode where that is not recorded.
std::string origin_stamp_of(const fs::path& folder) {
  return util::birth_of(folder) + '\n';
}

// A checkout makes many folders in one tick of the clock, so the time alone does not tell them apart.
std::string identity_of(const fs::path& store) {
  return fmt::format("{} {}", util::file_info(store, util::Links::keep).inode, origin_stamp_of(store));
}

// The folder is absent, or another process is about to claim it.
bool is_unused(const fs::path& folder) {
  return std::ranges::all_of(util::list_folder(folder), [](const fs::path& entry) {
    return !util::is_link(entry) && (entry.filename() == "failures" || entry.extension() == ".partial");
  });
}

// It is moved, so that worktrees share it and `git clean` spares it. If it cannot be, it serves where it is.
fs::path take_into_git(const fs::path& local, const fs::path& usual, const git::Checkout& checkout) {
  // Dotfiles in the home are a repository for some callers only, as GIT_CEILING_DIRECTORIES decides.
  if (checkout.root == util::resolved(util::home_directory()) ||
      !util::make_directories(usual.parent_path(), 0700))
    return local;
  std::error_code refused;
  fs::rename(local, usual, refused);
  return util::exists(usual) ? usual : local;
}

// The earlier folder stays, since other worktrees may have the store under its old name. A link leads to it.
fs::path follow_rename(const fs::path& store, const fs::path& usual, const git::Checkout& checkout) {
  const std::string identity = identity_of(store);
  for (const fs::path& folder : all_state_dirs(checkout)) {
    if (folder.parent_path() != usual.parent_path() || util::read_file(folder / k_owner) != identity)
      continue;
    std::error_code read_only;
    fs::create_directory_symlink(folder.filename(), usual, read_only);
    return folder;
  }
  return usual;
}

}  // namespace

bool was_made_here(const fs::path& folder) {
  return !util::is_link(folder) && util::read_file(folder / k_origin_file) == origin_stamp_of(folder);
}

fs::path state_dir_outside_git(const fs::path& store) {
  fs::path folder = store / "local";
  if (was_made_here(folder) || (!util::is_link(folder) && is_unused(folder))) return folder;
  return util::resolved(util::state_home()) / "bellek" / ("local-" + util::hex(util::hash(store.string())));
}

fs::path usual_state_dir(const fs::path& root, const git::Checkout& checkout) {
  fs::path folder = checkout.common_dir / "bellek";
  if (root == checkout.root) return folder;
  return util::resolved(folder /
                        ("nested-" + util::hex(util::hash(root.lexically_relative(checkout.root).string()))));
}

fs::path state_dir_in_git(const fs::path& store, const git::Checkout& checkout) {
  fs::path usual = usual_state_dir(store.parent_path(), checkout);
  if (util::exists(usual)) return usual;
  if (was_made_here(store / "local")) return take_into_git(store / "local", usual, checkout);
  if (!util::exists(store)) return usual;
  // A package has become a repository of its own.
  if (const auto outer = git::find_checkout(checkout.root.parent_path());
      outer && outer->root != checkout.root) {
    const fs::path earlier = usual_state_dir(store.parent_path(), *outer);
    if (util::read_file(earlier / k_owner) == identity_of(store))
      return take_into_git(earlier, usual, checkout);
  }
  return follow_rename(store, usual, checkout);
}

std::vector<fs::path> all_state_dirs(const git::Checkout& checkout) {
  auto folders = util::list_folder(checkout.common_dir / "bellek");
  std::erase_if(folders, [](const fs::path& one) {
    return !one.filename().string().starts_with("nested-") || util::is_link(one);
  });
  folders.push_back(checkout.common_dir / "bellek");
  return folders;
}

Result<> claim_state_dir(const fs::path& folder, const fs::path& store) {
  TRY(util::make_directories(folder, 0700));
  if (folder.parent_path() == store) {
    if (!util::exists(folder / k_origin_file))
      TRY(util::write_file(folder / k_origin_file, origin_stamp_of(folder), {.mode = 0600}));
    TRY(util::write_file(folder / ".gitignore", "*\n", {.mode = 0600, .durable = false}));
  }
  return util::write_file(folder / k_owner, identity_of(store), {.mode = 0600, .durable = false});
}

}  // namespace bellek::store
