#include "app/retrieval/direct_edits.hpp"

#include <algorithm>

#include "git/local_facts.hpp"
#include "state/review_log.hpp"
#include "util/hash.hpp"

namespace bellek::app {
namespace {

std::uint64_t content_hash(const fs::path& page) {
  return util::hash(util::read_file(page).value_or(""));
}

}  // namespace

bool is_unreviewed(const store::Project& project, util::Database& database, const std::string& path) {
  const fs::path page = project.root / path;
  state::ReviewLog log(database);
  const auto hash_before = log.direct_edit(page).value_or(std::nullopt);
  if (!hash_before || *hash_before == content_hash(page)) return false;
  if (!git::seems_committed(page)) return true;
  std::ignore = database.transaction(Sync::no, [&] { return log.forget_direct_edit(page); });
  return false;
}

Result<> note_direct_edit(const store::Project& project, util::Database& database, const std::string& path) {
  const fs::path page = project.root / path;
  state::ReviewLog log(database);
  if (log.direct_edit(page).value_or(std::nullopt) && git::seems_committed(page))
    TRY(log.forget_direct_edit(page));
  return log.note_direct_edit(page, content_hash(page));
}

}  // namespace bellek::app
