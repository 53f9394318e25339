#pragma once

#include <string_view>
#include <vector>

#include "util/cache_file.hpp"
#include "util/file_info.hpp"

namespace bellek::store {

// Chooses files by their names.
using Wanted = bool (*)(std::string_view name);

// What one folder holds that may be a page or lead to one: no hidden names, and no dependency folders.
// Reading and sorting 10,000 names takes 5 ms, so those of a large folder are cached until it changes.
class FolderNames {
 public:
  struct Entry {
    std::string_view name;  // followed by a null byte
    bool may_be_folder;
  };

  // `cache_dir` need not be writable. It may be empty, and must be unless pages are what is wanted.
  FolderNames(const util::Folder& folder, const fs::path& cache_dir, Wanted is_wanted);

  // Sorted, so that which of two links to one page is found does not depend on the disk.
  const std::vector<Entry>& entries() const { return m_entries; }

 private:
  util::CacheBytes m_block;
  std::vector<Entry> m_entries;
};

}  // namespace bellek::store
