#include "store/generated_block.hpp"

#include <algorithm>
#include <span>

#include "store/markdown.hpp"
#include "util/byte_order_mark.hpp"
#include "util/conflict.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

using Rows = std::vector<std::string_view>;

// Blanks the rows of fenced examples, where a marker is only being quoted.
Rows outside_code(std::string_view document, Rows rows) {
  for (const auto& block : parse_blocks(document)) {
    if (block.type != Block::Type::code) continue;
    for (size_t row = block.line - 1; row < rows.size() && rows[row].data() < document.data() + block.end;
         ++row) {
      rows[row] = rows[row].substr(0, 0);
    }
  }
  return rows;
}

// Generated lines go where the first old one stood; a person's lines stay before or after them.
std::string block_body(std::span<const std::string_view> old_rows, const GeneratedBlock& block,
                       std::string_view eol) {
  std::string generated;
  for (const auto& line : block.lines) generated.append(line).append(eol);
  std::string body;
  bool after_generated = false;
  for (const auto row : old_rows) {
    if (util::is_conflict_marker(row) || (after_generated && util::trim(row).empty())) continue;
    after_generated = block.is_generated(row);
    body += after_generated ? std::exchange(generated, {}) : std::string(row).append(eol);
  }
  return body + generated;
}

}  // namespace

Result<std::string> splice_block(std::string_view document, const GeneratedBlock& block) {
  TRY(util::as_text(std::string(document), "it"));
  const std::string start = "<!-- " + block.name + ":start -->";
  const std::string end = "<!-- " + block.name + ":end -->";
  const std::string eol = util::contains(document, "\r\n") || document.ends_with('\r') ? "\r\n" : "\n";
  const Rows rows = util::lines(document);
  const Rows visible = outside_code(document, rows);
  const auto holds = [](const std::string& marker) {
    return [&marker](std::string_view row) {
      return util::ascii_lower(util::trim(row.substr(util::byte_order_mark_of(row).size()))) == marker;
    };
  };

  const auto first = std::ranges::find_if(visible, holds(start));
  if (first == visible.end()) {
    std::string result(document);
    if (block.lines.empty()) return result;
    if (!result.empty()) result += result.ends_with('\n') ? eol : eol + eol;
    result += start + eol + block_body({}, block, eol) + end + eol;
    // It would be appended again at every run.
    const Rows shown = outside_code(result, util::lines(result));
    if (shown.back().empty() || std::ranges::none_of(shown, holds(start)))
      return fail(Fault::invalid, "it ends inside a code fence that is not closed");
    return result;
  }
  const auto body = rows.begin() + (first - visible.begin()) + 1;
  const auto last = std::find_if(body, rows.end(), holds(end));
  if (last == rows.end())
    return fail(Fault::invalid, "line {} has {} but no {} follows", body - rows.begin(), start, end);
  const auto offset = [&](std::string_view row) { return static_cast<size_t>(row.data() - document.data()); };
  return std::string(document).replace(offset(*body), offset(*last) - offset(*body),
                                       block_body({body, last}, block, eol));
}

std::string inert(std::string_view text) {
  std::string result;
  for (const char c :
       util::replace_all(util::replace_all(util::printable(text), "<!--", "&lt;!--"), "-->", "--&gt;")) {
    const bool is_in_word = !result.empty() && std::isalnum(static_cast<unsigned char>(result.back())) != 0;
    if (c == '@' && !is_in_word) result += '\\';
    result += c;
  }
  return result;
}

void add_cut_line(GeneratedBlock& block, size_t count, std::string_view noun, std::string_view folder) {
  if (count == 0) return;
  block.lines.emplace_back();
  block.lines.push_back(fmt::format("{}this list was cut: {} in {}, which `bellek retrieve` also searches.",
                                    k_own_line, util::counted(count, noun), folder));
}

}  // namespace bellek::store
