#include "recall/chunks.hpp"

#include <algorithm>
#include <span>

#include "store/entries.hpp"
#include "store/page.hpp"
#include "store/provenance.hpp"
#include "store/secrets.hpp"
#include "store/status.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::recall {
namespace {

constexpr size_t k_chunk_bytes = 800;
// A block may run this far rather than be cut.
constexpr size_t k_block_bytes = 1100;
// The most that is packed in one go, so that an edit moves the ends of only a few chunks.
constexpr size_t k_run_bytes = 6 * k_chunk_bytes;
constexpr size_t k_opening_bytes = 24;
constexpr size_t k_asks_limit = 16;

struct Range {
  std::uint32_t begin;
  std::uint32_t end;
  std::uint32_t line;
};

// The length of a first piece of about `target` bytes that ends a line, a sentence or a word.
size_t piece_length(std::string_view text, size_t target) {
  const auto window = util::head(text, target + target / 8);
  for (const std::string_view boundary : {"\n", ". ", "。", " "}) {
    const size_t at = window.rfind(boundary);
    if (at != std::string_view::npos && at > target / 2) return at + boundary.size();
  }
  return window.size();
}

// A long block is cut into pieces of even size.
void split_block(std::string_view page, Range rest, std::vector<Range>& pieces) {
  while (rest.end - rest.begin > k_block_bytes) {
    const auto text = page.substr(rest.begin, rest.end - rest.begin);
    const size_t count = (text.size() + k_chunk_bytes - 1) / k_chunk_bytes;
    const auto piece = text.substr(0, piece_length(text, text.size() / count));
    pieces.push_back({rest.begin, rest.begin + static_cast<std::uint32_t>(piece.size()), rest.line});
    rest.begin = pieces.back().end;
    rest.line += static_cast<std::uint32_t>(std::ranges::count(piece, '\n'));
  }
  pieces.push_back(rest);
}

std::vector<Range> pack_run(std::span<const Range> pieces) {
  std::vector<Range> packed;
  for (const Range& piece : pieces) {
    if (packed.empty()) {
      packed.push_back(piece);
      continue;
    }
    // A line or two makes a poor passage alone, and often introduces or ends its neighbour.
    const bool is_scrap =
        std::min(piece.end - piece.begin, packed.back().end - packed.back().begin) < k_chunk_bytes / 4;
    if (piece.end - packed.back().begin <= (is_scrap ? k_block_bytes : k_chunk_bytes)) {
      packed.back().end = piece.end;
    } else {
      packed.push_back(piece);
    }
  }
  return packed;
}

// A long run is halved near its middle, at a piece chosen by its opening words and not by its place.
void pack_in_runs(std::string_view page, std::span<const Range> pieces, std::vector<Range>& packed) {
  if (pieces.size() < 3 || pieces.back().end - pieces.front().begin <= k_run_bytes) {
    std::ranges::copy(pack_run(pieces), std::back_inserter(packed));
    return;
  }
  const size_t margin = pieces.size() / 4;
  const auto middle = pieces.subspan(margin + 1, pieces.size() - 2 * margin - 1);
  const auto cut = std::ranges::min_element(middle, {}, [&](const Range& piece) {
    return util::hash(page.substr(piece.begin, std::min<size_t>(k_opening_bytes, piece.end - piece.begin)));
  });
  const size_t before = margin + 1 + static_cast<size_t>(cut - middle.begin());
  pack_in_runs(page, pieces.first(before), packed);
  pack_in_runs(page, pieces.subspan(before), packed);
}

std::vector<Range> pack(std::string_view page, const store::Section& section) {
  std::vector<Range> pieces;
  for (const auto& block : section.blocks) split_block(page, {block.begin, block.end, block.line}, pieces);
  std::vector<Range> packed;
  pack_in_runs(page, pieces, packed);
  return packed;
}

class Chunker {
 public:
  Chunker(const store::PageFile& file, std::string_view text)
      : m_file(file), m_text(text), m_page(store::parse_page(file.path, text, file.kind)) {}

  const store::Page& page() const { return m_page; }

  std::vector<Chunk> run() {
    add_labels();
    for (std::uint32_t note = 0; note < m_page.notes.size(); ++note) {
      for (const auto& section : m_page.notes[note].sections) add_section(note, section);
    }
    if (!m_chunks.empty() && !store::has_entries(m_file.kind))
      m_chunks.front().keywords = store::topic_of(m_file.path);
    return std::move(m_chunks);
  }

 private:
  std::string topic() const { return util::replace_all(store::topic_of(m_file.path), "-", " "); }

  void add(Chunk chunk, std::string_view lead, std::string_view body) {
    chunk.text = fmt::format("{}\n{}", lead, util::trim(body));
    if (util::contains(body, "\x1b")) chunk.text = util::printable(chunk.text);  // a pasted log's colours
    chunk.language = search::guess_language(chunk.text);
    m_chunks.push_back(std::move(chunk));
  }

  std::string words_in(std::string_view text) const {
    return m_file.kind == store::Kind::journal ? store::words_of(text) : util::without_comments(text);
  }

  void add_section(std::uint32_t note, const store::Section& section) {
    const std::string heading = fmt::to_string(fmt::join(section.headings, k_heading_separator));
    // Without a title, the file's name says what the page is about.
    const bool needs_topic = m_page.title.empty() && !store::has_entries(m_file.kind);
    const std::string lead = needs_topic ? topic() + " " + heading : heading;
    auto ranges = pack(m_text, section);
    if (store::has_entries(m_file.kind)) ranges.front().line = section.line;  // an entry begins at its date
    for (const auto& [begin, end, line] : ranges) {
      add({note, begin, end, line, heading}, lead,
          util::without_link_targets(words_in(m_text.substr(begin, end - begin))));
    }
  }

  void add_labels() {
    const auto& matter = m_page.front_matter;
    const std::string title = m_page.title.empty() ? topic() : m_page.title;
    const Chunk label{0,
                      static_cast<std::uint32_t>(matter.begin),
                      static_cast<std::uint32_t>(matter.end),
                      1,
                      title,
                      "",
                      {},
                      true};
    const std::string about =
        fmt::format("{} {} {}", m_page.summary, matter.text("tags"), matter.text("domain"));
    if (!util::trim(about).empty()) add(label, title, util::head(about, k_block_bytes));
    const auto asks = matter.list("asks");
    for (const auto& ask : std::span(asks).first(std::min(asks.size(), k_asks_limit)))
      add(label, "", util::head(ask, k_block_bytes));
  }

  const store::PageFile& m_file;
  std::string_view m_text;
  store::Page m_page;
  std::vector<Chunk> m_chunks;
};

// A closed status is an outcome too: its note is found when asked for, and never offered.
std::vector<std::string> marks_of(const store::Page& page, std::string_view text, store::Kind kind) {
  std::vector<std::string> marks;
  const auto add_status = [&](std::string status) {
    marks.push_back(status.empty() ? ""
                                   : store::EntryMarks{.id = "-", .outcome = std::move(status)}.serialise());
  };
  if (kind == store::Kind::journal) {
    for (const auto& entry : store::entries_of(page, text)) marks.push_back(entry.marks.serialise());
  } else if (kind == store::Kind::decision) {
    for (const auto& note : page.notes) add_status(store::closed_status(note, text));
  } else if (kind == store::Kind::rule) {
    add_status(store::closed_status(page.front_matter));
    marks.resize(page.notes.size(), std::string(marks.front()));
  } else if (store::is_truth(kind) && kind != store::Kind::memory) {
    add_status(store::closed_status(page, text, kind));
  }
  return marks;
}

}  // namespace

std::uint64_t key_of(const Chunk& chunk) {
  return util::hash(chunk.text);
}

PageText load_page(const store::Project& project, std::string_view path, store::Kind kind) {
  auto text = store::read_page(project, path, kind);
  const std::uint64_t hash = text ? util::hash(*text) : util::hash(text.error().message, 1);
  return {std::move(text), hash};
}

ChunkedPage chunk_page(const store::PageFile& file, const PageText& loaded) {
  ChunkedPage page{.file = file, .hash = loaded.hash};
  if (!loaded.text) {
    page.problem = loaded.text.error().message;
    if (loaded.text.error().fault != Fault::invalid)
      page.file.stamp = 0;  // the cause may pass, so look again
    return page;
  }
  const std::string text = store::redact(*loaded.text);
  page.has_secrets = text != *loaded.text;
  Chunker chunker(file, text);
  page.chunks = chunker.run();
  const auto& fields = chunker.page().front_matter.fields;
  if (fields.contains("expires_when") || fields.contains("superseded_by") ||
      util::contains(text, store::k_provenance_start))
    page.expiries = store::serialise(store::expiries(text));
  page.note_marks = marks_of(chunker.page(), text, file.kind);
  if (const auto& matter = chunker.page().front_matter; !matter.problem.empty()) {
    page.problem = fmt::format("{}:{}: {}", file.path, matter.problem_line, matter.problem);
  }
  return page;
}

}  // namespace bellek::recall
