#include "store/page_walker.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "util/confinement.hpp"
#include "util/hash.hpp"
#include "util/sections.hpp"
#include "util/stamp.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

constexpr int k_depth_limit = 64;
constexpr size_t k_page_count_limit = 50'000;

template <typename... Numbers>
std::uint64_t hash_of(Numbers... numbers) {
  const std::array values{static_cast<std::uint64_t>(numbers)...};
  return util::hash(util::bytes_of(std::span<const std::uint64_t>(values)));
}

bool retires(std::string_view folder_name, Kind kind) {
  const std::string name = util::ascii_lower(folder_name);
  return name == "expired" || (kind == Kind::knowledge && name == "archive");
}

struct Entry {
  std::string name;
  bool may_be_folder;
};

// Sorted, so that which of two links to one page is found does not depend on the disk.
std::vector<Entry> entries_of(int folder) {
  std::vector<Entry> entries;
  const int copy = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);  // closedir closes it
  DIR* stream = copy < 0 ? nullptr : fdopendir(copy);
  if (stream == nullptr) return entries;
  while (const dirent* entry = readdir(stream)) {
    const std::string_view name = entry->d_name;
    if (name.starts_with('.') || name == "node_modules") continue;
    entries.push_back({std::string(name), entry->d_type != DT_REG});
  }
  closedir(stream);
  std::ranges::sort(entries, {}, &Entry::name);
  return entries;
}

}  // namespace

struct PageWalker::Folder {
  util::File file;
  std::string path;  // below the base; empty or ending in a slash
  int depth = 0;
  bool expired = false;
  bool behind_link = false;
};

PageWalker::PageWalker() : m_now_ns(util::now_ns()) {}

void PageWalker::add(const Base& base, std::string_view glob, Kind kind) {
  auto file = util::File::open(base.folder, O_RDONLY | O_DIRECTORY);
  if (!file) return;
  std::vector<std::string> parts;
  for (const auto part : util::split(glob, '/')) {
    const bool repeats = part == "**" && !parts.empty() && parts.back() == "**";
    if (!part.empty() && part != "." && !repeats) parts.emplace_back(part);
  }
  m_base = &base;
  m_kind = kind;
  m_followed_links.clear();
  match(Folder{std::move(*file)}, parts);
}

Listing PageWalker::finish() {
  if (m_listing.pages.size() + m_links.size() >= k_page_count_limit)
    m_listing.skipped.push_back(fmt::format("all past the limit of {} pages in a store", k_page_count_limit));
  for (auto& [page, identity] : m_links) {
    if (m_seen_files.insert(identity).second) m_listing.pages.push_back(std::move(page));
  }
  std::ranges::sort(m_listing.skipped);
  m_listing.skipped.erase(std::ranges::unique(m_listing.skipped).begin(), m_listing.skipped.end());
  return std::move(m_listing);
}

void PageWalker::match(const Folder& folder, Parts parts) {
  if (parts.size() == 1 && parts[0] == "**") parts = {};
  if (!parts.empty() && parts[0].find_first_of("*?[") == std::string::npos) {
    visit(folder, parts[0], parts.subspan(1), false);
    return;
  }
  const bool any_depth = !parts.empty() && parts[0] == "**";
  if (any_depth) match(folder, parts.subspan(1));
  for (const auto& [name, may_be_folder] : entries_of(folder.file.descriptor())) {
    if (!may_be_folder && (any_depth || !is_markdown(name))) continue;
    if (parts.empty() || any_depth) {
      visit(folder, name, parts, false);
    } else if (fnmatch(util::ascii_lower(parts[0]).c_str(), util::ascii_lower(name).c_str(), 0) == 0) {
      visit(folder, name, parts.subspan(1), true);
    }
  }
}

void PageWalker::visit(const Folder& folder, const std::string& name, Parts rest, bool is_wildcard) {
  if (m_listing.pages.size() + m_links.size() >= k_page_count_limit) return;
  struct stat info{};
  if (fstatat(folder.file.descriptor(), name.c_str(), &info, AT_SYMLINK_NOFOLLOW) != 0) return;
  const bool is_link = S_ISLNK(info.st_mode);
  if (is_link && !follow_link(folder, name, info)) return;
  if (!S_ISDIR(info.st_mode)) {
    if (rest.empty() && is_markdown(name)) add_page(folder, name, info, is_link);
  } else if (!rest.empty() || !is_wildcard) {  // as in a shell, docs/* stops at docs' own files
    descend(folder, name, rest, is_link);
  }
}

void PageWalker::descend(const Folder& folder, const std::string& name, Parts rest, bool is_link) {
  if (folder.depth == k_depth_limit) {
    m_listing.skipped.push_back(fmt::format("{}{}{} lies past the limit of {} nested folders",
                                            m_base->shown_as, util::shorten(folder.path, 100), name,
                                            k_depth_limit));
    return;
  }
  util::File file(openat(folder.file.descriptor(), name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (file.descriptor() < 0) {
    m_listing.skipped.push_back(
        util::fail_with_errno("open", m_base->shown_as + folder.path + name).value().message);
    return;
  }
  match({std::move(file), folder.path + name + "/", folder.depth + 1, folder.expired || retires(name, m_kind),
         folder.behind_link || is_link},
        rest);
}

void PageWalker::add_page(const Folder& folder, const std::string& name, const struct stat& info,
                          bool is_link) {
  PageFile page{m_base->shown_as + folder.path + name,
                m_kind,
                folder.expired,
                util::stamp_of(info, m_now_ns),
                util::changed_ns(info),
                static_cast<size_t>(info.st_size)};
  const std::uint64_t identity = hash_of(info.st_dev, info.st_ino);
  if (page.path != util::printable(page.path) || util::contains(page.path, "\n")) {
    m_listing.skipped.push_back(util::one_line(page.path) +
                                " has control characters or bytes that are not UTF-8 in its name");
  } else if (is_link || folder.behind_link) {
    m_links.push_back({std::move(page), identity});
  } else if (m_seen_files.insert(identity).second) {
    m_listing.pages.push_back(std::move(page));
  }
}

// Replaces `info` with that of the link's target. Each link is followed once, which ends cycles.
bool PageWalker::follow_link(const Folder& folder, const std::string& name, struct stat& info) {
  if (!m_followed_links.insert(hash_of(info.st_dev, info.st_ino)).second) return false;
  const bool exists = fstatat(folder.file.descriptor(), name.c_str(), &info, 0) == 0;
  const auto target = util::target_inside(m_base->folder / folder.path / name, m_base->boundary);
  // A link named like a page must lead to one, or it could present a project's .env as a note.
  if (exists && target && (S_ISDIR(info.st_mode) || is_markdown(target->string()))) return true;
  if (is_markdown(name) || (exists && S_ISDIR(info.st_mode))) {
    m_listing.skipped.push_back(fmt::format("{}{}{} is a link to {}", m_base->shown_as, folder.path, name,
                                            exists ? "something other than the project's pages" : "nothing"));
  }
  return false;
}

}  // namespace bellek::store
