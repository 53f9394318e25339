#include "recall/figures.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "store/secrets.hpp"
#include "util/markdown.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::recall {
namespace {

// Less data than this is an example, which a reader may want to see.
constexpr size_t k_least_picture_bytes = 64;
// The markup of a picture is sought this far on each side of its data.
constexpr size_t k_markup_bytes = 300;
constexpr size_t k_column_names_bytes = 100;

size_t end_of_base64(std::string_view text, size_t at) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=%";
  return std::min(text.find_first_not_of(digits, at), text.size());
}

// The data may be wrapped over lines, and a stretch of it may have been taken for a secret.
size_t end_of_data(std::string_view text, size_t at) {
  while (true) {
    at = end_of_base64(text, at);
    if (text.substr(at).starts_with(store::k_redacted)) {
      at += store::k_redacted.size();
      continue;
    }
    if (!text.substr(at).starts_with('\n')) return at;
    const size_t next = end_of_base64(text, at + 1);
    const bool is_closed = next < text.size() && util::contains(")\"'>", text.substr(next, 1));
    if (next - at <= k_least_picture_bytes && !is_closed) return at;
    at = next;
  }
}

// Widens the range of a URI to the image or the tag that holds it. The markup starts at `earliest` or later.
InlinePicture with_markup(std::string_view text, size_t earliest, InlinePicture uri) {
  const auto before = util::tail(text.substr(earliest, uri.begin - earliest), k_markup_bytes);
  const bool is_image = before.ends_with("](") || before.ends_with("](<");
  const size_t opening = before.rfind(is_image ? "![" : "<img");
  const size_t closing = text.substr(uri.end, k_markup_bytes).find(is_image ? ')' : '>');
  if (opening == std::string_view::npos || closing == std::string_view::npos) return uri;
  const auto markup = before.substr(opening);
  if (is_image ? markup.find("](") != markup.rfind("](") : util::contains(markup, ">")) return uri;
  return {uri.begin - markup.size(), uri.end + closing + 1,
          is_image ? markup.substr(2, markup.find("](") - 2) : std::string_view()};
}

bool is_drawn(std::string_view line) {
  // The first bytes of Unicode's arrows, box drawing and geometric shapes.
  for (const std::string_view stroke :
       {"\xE2\x86", "\xE2\x94", "\xE2\x95", "\xE2\x96", "+--", "--+", "-->", "<--", "|--"}) {
    if (util::contains(line, stroke)) return true;
  }
  return util::trim(line).starts_with('|') && util::trim(line).ends_with('|');
}

bool is_diagram(std::string_view code) {
  static const util::Pattern language(
      R"((?i)^[^\n]*(?:```|~~~)\s*(?:mermaid|plantuml|puml|dot|graphviz|d2)\b)");
  const auto rows = util::lines(code);
  return language.find(code) || 2 * static_cast<size_t>(std::ranges::count_if(rows, is_drawn)) >= rows.size();
}

bool is_delimiter_row(std::string_view line) {
  return util::contains(line, "|") && util::contains(line, "-") &&
         line.find_first_not_of("|-: \t>") == std::string_view::npos;
}

void add_tables(std::string_view text, size_t begin, size_t end, std::vector<Figure>& figures) {
  const auto rows = util::lines(text.substr(begin, end - begin));
  const auto offset = [&](size_t row) { return static_cast<size_t>(rows[row].data() - text.data()); };
  for (size_t row = 1; row < rows.size(); ++row) {
    if (!is_delimiter_row(rows[row]) || !util::contains(rows[row - 1], "|")) continue;
    const size_t header = row - 1;
    while (row + 1 < rows.size() && util::contains(rows[row + 1], "|")) ++row;
    figures.push_back({Figure::Type::table, offset(header), offset(row) + rows[row].size()});
  }
}

}  // namespace

std::vector<InlinePicture> find_inline_pictures(std::string_view text) {
  static const util::Pattern start(R"(data:[\w.+/=;-]{0,100};base64,)");
  std::vector<InlinePicture> pictures;
  if (!util::contains(text, ";base64,")) return pictures;
  for (size_t at = 0; const auto found = start.find(text, at);) {
    const auto begin = static_cast<size_t>(found->data() - text.data());
    at = end_of_data(text, begin + found->size());
    if (at - begin - found->size() < k_least_picture_bytes) continue;
    pictures.push_back(with_markup(text, pictures.empty() ? 0 : pictures.back().end, {begin, at, {}}));
    at = pictures.back().end;
  }
  return pictures;
}

std::vector<Figure> find_figures(std::string_view text) {
  std::vector<Figure> figures;
  size_t done = 0;
  for (const auto& [begin, end, has_fence] : util::code_blocks(text)) {
    if (begin < done) continue;
    add_tables(text, done, begin, figures);
    if (is_diagram(text.substr(begin, end - begin))) figures.push_back({Figure::Type::diagram, begin, end});
    done = end;
  }
  add_tables(text, done, text.size(), figures);
  return figures;
}

std::string column_names(std::string_view table) {
  std::vector<std::string_view> names;
  for (const auto cell : util::split(table.substr(0, table.find('\n')), '|')) {
    if (!util::trim(cell).empty()) names.push_back(util::trim(cell));
  }
  return util::shorten(fmt::to_string(fmt::join(names, ", ")), k_column_names_bytes);
}

}  // namespace bellek::recall
