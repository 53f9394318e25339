#include "store/status.hpp"

#include <algorithm>
#include <array>

#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

// Further down, a `Status:` line is about something else, such as an order or a rejected option.
constexpr size_t k_opening_sections = 2;
constexpr size_t k_status_section_bytes = 1000;
constexpr size_t k_line_bytes = 300;

// In lower case, with no accents, emphasis or struck-out words.
std::string plain(std::string_view line) {
  static const util::Pattern struck(R"(~~.*?~~)");
  std::string text = util::folded(util::head(line, k_line_bytes));
  if (const auto found = struck.find(text))
    text.erase(static_cast<size_t>(found->data() - text.data()), found->size());
  std::erase_if(text, [](char c) { return c == '*' || c == '_' || c == '`'; });
  return text;
}

// The word must lead its clause. "Supersedes 4", "accepted; the alternative was rejected" and "partly
// superseded" describe a decision that holds.
constexpr std::string_view k_clause_start = R"((?x)
    (?: ^ | ^[^\[]*? (?: [,;(>] | \.\  | \ -\  | \bthen | [^\x00-\x7f] ) )
    [^a-z{]*+ (?: (?:now|since|later|artik)\ )? )";
constexpr std::string_view k_superseded =
    R"((?: super[sc]eded | replaced\ by | yerin(?:i|e\ yenisi|e\ baskasi)\b
    | (?:\S+\ ){0,4} (?:ile|tarafindan)\ degistirildi ))";
constexpr std::string_view k_deprecated = R"((?: deprecated | obsolete | retired | no\ longer
    | (?:kullanimdan|yururlukten)\ kal | kullanim\ disi | gecersiz | gecerli\ degil ))";
constexpr std::string_view k_rejected =
    R"((?: rejected | declined | withdrawn | abandoned | cancell?ed | reverted
    | not\ accepted | reddedil | kabul\ edilmedi | iptal | vazgecil ))";

std::string status_in(std::string_view value) {
  const auto leading = [](std::string_view words) {
    return util::Pattern(std::string(k_clause_start).append(words));
  };
  static const std::array statuses{std::pair("superseded", leading(k_superseded)),
                                   std::pair("deprecated", leading(k_deprecated)),
                                   std::pair("rejected", leading(k_rejected))};
  // A template lists the choices. In "cancelled means refunded" and "rejected: by the bank" the page is about
  // the statuses of something else.
  static const util::Pattern no_status(
      R"((?x) ^(?=.*\bproposed\b)(?=.*\baccepted\b).*(?:[|/]|\bor\b) | ^[^a-z]*\[\ \]
      | ^[^a-z]*+ (?:rejected|declined|cancell?ed|deprecated|retired|iptal)
        (?: : | \s+(?!(?:by|in|on|as|since|for|due|after|see|because|edildi)\b)[a-z] ))");
  if (no_status.find(value)) return {};
  if (const size_t tick = value.find("[x]"); tick != std::string_view::npos) value.remove_prefix(tick + 3);
  for (const auto& [name, pattern] : statuses) {
    if (pattern.find(value)) return name;
  }
  return {};
}

// `Status: …`, also after a date on the same line, or a notice that names the successor.
std::string status_on(const std::string& line) {
  static const util::Pattern label(
      R"((?:^|[|,;]|\xc2\xb7)[^a-z]*+(?:status|state|(?:karar )?durumu?|statu)\s*+[:|=]\K[^|]*)");
  static const util::Pattern successor(R"((?x) ^[^a-z]*+ (?:\w+:\ )? (?:this\ \w+\ (?:is|was|has\ been)\ )?
      super[sc]eded[\ -]by:? \s*+ \W{0,3} (?!n/a|none|null)\w)");
  if (successor.find(line)) return "superseded";
  const auto value = label.find(line);
  // The bars of a template's choices are no cells.
  return value ? status_in(line.starts_with('|')
                               ? *value
                               : std::string_view(value->begin(), std::string_view(line).end()))
               : "";
}

// `[DEPRECATED] Title`, `Title (superseded by 9)` or `~~Title~~`.
std::string status_in_title(std::string_view title) {
  static const util::Pattern struck(R"(~~.+~~\W*$)");
  static const util::Pattern remark(R"([(\[]\K[^)\]]+)");
  const std::string text = plain(title);
  for (const auto words : remark.find_all(text)) {
    if (std::string status = status_in(words); !status.empty()) return status;
  }
  return struck.find(title) ? "superseded" : "";
}

bool names_status(std::string_view heading) {
  static const util::Pattern name(R"(^[^a-z]*+(?:(?:decision|current|karar) )?(?:status|durumu?|statu)\W*$)");
  return name.find(plain(heading)).has_value();
}

// A table of one row, with a column for the status.
std::string status_in_table(const std::vector<std::string_view>& rows) {
  if (rows.size() != 3 || !util::contains(rows[1], "|")) return {};
  const auto headings = util::split(rows[0], '|');
  const auto cells = util::split(rows[2], '|');
  const auto column = static_cast<size_t>(std::ranges::find_if(headings, names_status) - headings.begin());
  return column < std::min(headings.size(), cells.size()) ? status_in(plain(cells[column])) : "";
}

std::string status_of_section(const Section& section, std::string_view text, bool is_opening) {
  const std::string title = section.headings.empty() ? "" : section.headings.back();
  // A longer section of that name is about the statuses of something else.
  const size_t size = section.blocks.back().end - section.begin;
  const bool is_status_section =
      section.headings.size() <= 2 && size <= k_status_section_bytes && names_status(title);
  if (!is_opening && !is_status_section) return {};
  std::string status = status_on(plain(title));
  for (const util::Block& block : section.blocks) {
    if (block.type == util::Block::Type::code) continue;
    const std::string visible = util::without_comments(block.in(text));
    const auto rows = util::lines(visible);
    if (status.empty()) status = status_in_table(rows);
    for (const auto row : rows) {
      const std::string line = plain(row);
      if (status.empty()) status = status_on(line);
      if (status.empty() && is_status_section) status = status_in(line);
    }
  }
  return status;
}

std::string status_of_note(const Note& note, std::string_view text) {
  // Most pages have none of these words, and are spared the rest.
  static const util::Pattern hint("(?i)stat[eu\xc3]|durum|super[sc]eded", util::Pattern::Engine::native);
  const std::uint32_t begin = note.sections.front().begin;
  if (!hint.find(text.substr(begin, note.sections.back().blocks.back().end - begin))) return {};
  std::string status;
  for (size_t at = 0; at < note.sections.size() && status.empty(); ++at)
    status = status_of_section(note.sections[at], text, at < k_opening_sections);
  return status;
}

}  // namespace

std::string closed_status(const Note& note, std::string_view text) {
  const auto& headings = note.sections.front().headings;
  const std::string status = headings.empty() ? "" : status_in_title(headings.back());
  return status.empty() ? status_of_note(note, text) : status;
}

std::string closed_status(const FrontMatter& matter) {
  if (util::ascii_lower(matter.text("deprecated")) == "true") return "deprecated";
  const std::string value = matter.text(matter.fields.contains("status") ? "status" : "durum");
  return value.empty() ? "" : status_in(plain(value));
}

std::string closed_status(const Page& page, std::string_view text, Kind kind) {
  std::string status = closed_status(page.front_matter);
  if (!status.empty() || page.front_matter.fields.contains("status") || page.notes.empty()) return status;
  if (kind == Kind::adr) status = status_in_title(page.title);
  return status.empty() ? status_of_note(page.notes.front(), text) : status;
}

}  // namespace bellek::store
