
#include <set>

#include "git/checkout.hpp"
#include "session/conversation.hpp"
#include "state/activity.hpp"
#include "util/file_info.hpp"
#include "util/hash.hpp"
#include "workspace/places.hpp"

namespace bellek::session {
namespace {

// Past these, a file counts by its size and time, and outside git the rest do not count.
constexpr size_t k_read_bytes = size_t{32} << 20U;
constexpr size_t k_walked_files = 50'000;

using Files = std::set<fs::path>;

Result<> add_changed_files(const git::Repository& repository, Files& files) {
  const auto modified = repository.modified();  // it fails before the first commit
  for (const auto& path : modified.value_or(std::vector<std::string>()))
    files.insert(repository.root() / path);
  for (const auto& [path, is_tracked] : TRY(repository.files())) {
    if (!is_tracked || !modified) files.insert(repository.root() / path);
  }
  return {};
}

void add_all_files(const fs::path& root, const fs::path& state_dir, Files& files) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(root, fs::directory_options::skip_permission_denied, error);
       !error && entry != fs::recursive_directory_iterator() && files.size() < k_walked_files;
       entry.increment(error)) {
    if (entry->path() == state_dir || entry->path().filename() == ".git" ||
        entry->path().filename() == "node_modules") {
      entry.disable_recursion_pending();
    } else {
      files.insert(entry->path());
    }
  }
}

// By contents, because writing the same text again is no progress.
std::uint64_t hash_of(const Files& files, std::uint64_t hash) {
  size_t room = k_read_bytes;
  for (const fs::path& file : files) {
    const util::FileInfo info = util::file_info(file, util::Links::keep);
    const bool is_file = info.is_regular();
    const auto contents = is_file ? util::read_file(file, room) : "";
    room -= contents ? contents->size() : 0;
    hash = util::hash(contents ? *contents : fmt::format("{} {}", info.size, info.changed_ns),
                      util::hash(file.native(), hash + (is_file ? 1 : 0)));
  }
  return hash;
}

}  // namespace

std::uint64_t progress_mark(HookCall& hook, const steering::Plan& plan) {
  const fs::path worktree = worktree_of(hook.workspace.project(), hook.event.cwd);
  const auto checkout = git::find_checkout(worktree);
  const git::Repository repository(checkout ? checkout->root : worktree);
  Files files;
  if (!checkout || !add_changed_files(repository, files))
    add_all_files(worktree, hook.workspace.project().state_dir, files);
  using EditedBy = state::Activity::EditedBy;
  const auto edited = [&](EditedBy who) {
    return hook.read<state::Activity>(
        [&](auto& table) { return table.edited_files(hook.context.session, who); });
  };
  // git does not show what the agent does to ignored files, or in a submodule.
  for (const auto& path : edited(EditedBy::this_session)) files.insert(path);
  // Neither a neighbour's work nor a note about being stuck is progress.
  for (const auto& path : edited(EditedBy::only_others)) files.erase(path);
  const fs::path journal = worktree / hook.workspace.project().store_name / "journal";
  std::erase_if(files, [&](const fs::path& file) { return file.native().starts_with(journal.native()); });
  const std::string where =
      fmt::format("{} {} {}", checkout ? repository.resolve("HEAD").value_or("") : "", plan.closed_count(),
                  plan.current() != nullptr ? plan.current()->text : "");
  return hash_of(files, util::hash(where));
}

}  // namespace bellek::session
