#include "git/local_facts.hpp"

#include <algorithm>

#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::git {
namespace {

// The index holds each blob's id as plain bytes, in all of its versions.
bool index_holds(std::string_view index, std::string_view contents) {
  const std::string blob = fmt::format("blob {}{}{}", contents.size(), '\0', contents);
  return util::contains(index, util::sha1_bytes(blob)) || util::contains(index, util::sha256_bytes(blob));
}

// With core.splitIndex, most of the index lies in a second file.
bool is_staged(const Checkout& checkout, const std::string& contents) {
  return std::ranges::any_of(util::list_folder(checkout.git_dir), [&](const fs::path& file) {
    if (file.filename() != "index" && file.stem() != "sharedindex") return false;
    const auto index = util::MappedFile::open(file).value_or(util::MappedFile());
    return index_holds(index.bytes(), contents) ||
           index_holds(index.bytes(), util::replace_all(contents, "\r\n", "\n"));
  });
}

// True where no record of HEAD's moves is kept. A reftable repository has no file for its log.
bool has_head_moved_since(const Checkout& checkout, const fs::path& file) {
  for (const fs::path& record : {checkout.git_dir / "logs/HEAD", checkout.git_dir / "reftable/tables.list"}) {
    std::error_code absent;
    const auto moved = fs::last_write_time(record, absent);
    if (!absent) return moved >= fs::last_write_time(file, absent);
  }
  return true;
}

}  // namespace

bool seems_committed(const fs::path& file) {
  const auto checkout = find_checkout(file.parent_path());
  const auto contents = util::read_file(file);
  return checkout && contents && has_head_moved_since(*checkout, file) && is_staged(*checkout, *contents);
}

}  // namespace bellek::git
