#include "recall/passages.hpp"

#include <algorithm>
#include <cassert>

#include "store/secrets.hpp"
#include "util/markdown.hpp"
#include "util/text.hpp"

namespace bellek::recall {
namespace {

constexpr size_t k_passage_bytes = 1300;

}  // namespace

std::optional<Passage> read_passage(const store::Project& project, const Hit& hit, size_t rank) {
  assert(rank < hit.chunks.size());
  const PageText page = load_page(project, hit.path(), hit.page().kind);
  if (!page.text || page.hash != hit.page().hash) return std::nullopt;
  const Snapshot& snapshot = hit.part->snapshot;
  const ChunkRecord& chunk = snapshot.chunks[hit.chunks[rank].id];
  const std::string whole = hit.page().has_secrets ? store::redact(*page.text) : *page.text;
  std::string text = whole.substr(chunk.begin, chunk.end - chunk.begin);
  auto expiries = store::parse_expiries(snapshot.strings[hit.page().expiries]);
  const auto last_line = chunk.line + static_cast<std::uint32_t>(std::ranges::count(text, '\n'));
  std::erase_if(expiries,
                [&](const store::Expiry& e) { return e.last_line < chunk.line || e.first_line > last_line; });
  // A passage may start inside a block of code, which only the whole page shows. An entry of the journal or
  // the decisions stands alone.
  text = store::has_entries(hit.page().kind)
             ? util::without_comments(text)
             : util::without_comments(whole, chunk.begin, chunk.begin + text.size());
  text.erase(text.find_last_not_of(" \t\n") + 1);
  const bool is_whole = hit.chunks.size() == 1 && !store::has_entries(hit.page().kind) &&
                        text.size() <= k_passage_bytes &&
                        util::trim(std::string_view(whole).substr(chunk.end)).empty();
  return Passage{.path = std::string(hit.path()),
                 .line = chunk.line,
                 .heading = util::printable(snapshot.strings[chunk.heading]),
                 .text = util::shorten(util::printable(text), k_passage_bytes),
                 .kind = hit.page().kind,
                 .expiries = std::move(expiries),
                 .key = chunk.key,
                 .is_whole_page = is_whole};
}

}  // namespace bellek::recall
