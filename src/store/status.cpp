#include "store/status.hpp"

#include <array>

#include <fmt/format.h>

#include "util/accents.hpp"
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
std::string status_in(std::string_view value) {
  const auto leading = [](std::string_view words) {
    return util::Pattern(fmt::format(
        R"((?x) (?: ^ | ^[^\[]*? (?: [,;(>] | \.\  | \ -\  | \bthen | [^\x00-\x7f] ) ) [^a-z{{]*+ (?: (?:now|since|later|artik)\ )? (?:{}) )",
        words));
  };
  static const std::array statuses{
      std::pair(
          "superseded",
          leading(
              R"(super[sc]eded | replaced\ by | (?:\S+\ ){0,4} (?: (?:ile|tarafindan)\ degistirildi | birakti ) | yerine\ (?:yenisi|baskasi))")),
      std::pair(
          "deprecated",
          leading(
              R"(deprecated | obsolete | retired | (?:kullanimdan|yururlukten)\ kal | kullanim\ disi | gecersiz)")),
      std::pair("rejected", leading("rejected | declined | withdrawn | abandoned | cancell?ed | reverted | "
                                    "reddedil | iptal | vazgecil"))};
  static const util::Pattern choices(
      R"(^(?=.*\bproposed\b)(?=.*\baccepted\b).*(?:[|/]|\bor\b))");  // of a template
  if (choices.find(value)) return {};
  for (const auto& [name, pattern] : statuses) {
    if (pattern.find(value)) return name;
  }
  return {};
}

// A status stands alone, or with a date, a successor or a remark. In "cancelled means refunded" and
// "rejected: by the bank" the page is about the statuses of something else.
bool is_explanation(std::string_view value) {
  static const util::Pattern goes_on(
      R"(^[^a-z]*+(?:rejected|declined|cancell?ed|deprecated|retired|iptal)(?::|\s+(?!(?:by|in|on|as|since|for|due|after|see|because|edildi)\b)[a-z]))");
  return goes_on.find(value).has_value();
}

std::string status_on(std::string_view line, bool is_under_heading) {
  static const util::Pattern label(R"(^[^a-z]*+(?:status|state|durumu?|statu)\s*+[:|]\K)");
  static const util::Pattern successor(
      R"(^[^a-z]*+(?:this \w+ (?:is|was|has been) )?super[sc]eded[ -]by:?\s*+\W{0,3}(?!n/a|none|null)\w)");
  const std::string text = plain(line);
  if (successor.find(text)) return "superseded";
  const auto found = label.find(text);
  if (!found && !is_under_heading) return {};
  const std::string_view value = found ? std::string_view(found->end(), std::string_view(text).end()) : text;
  return is_explanation(value) ? "" : status_in(value);
}

// Most pages have none of these, and are spared the rest.
bool may_have_status(std::string_view text) {
  static const util::Pattern hint("(?i)stat[eu\xc3]|durum|super[sc]eded", util::Pattern::Engine::native);
  return hint.find(text).has_value();
}

std::string status_of_section(const Section& section, std::string_view text, bool is_opening) {
  static const util::Pattern heading(R"(^[^a-z]*+(?:status|durumu?|statu)\W*$)");
  const std::string title = section.headings.empty() ? "" : section.headings.back();
  // A longer section of that name is about the statuses of something else.
  const size_t size = section.blocks.back().end - section.begin;
  const bool is_under_heading =
      section.headings.size() <= 2 && size <= k_status_section_bytes && heading.find(plain(title));
  if (std::string status = is_opening ? status_on(title, false) : ""; !status.empty()) return status;
  for (const Block& block : section.blocks) {
    if ((!is_opening && !is_under_heading) || block.type == Block::Type::code) continue;
    const std::string visible = without_comments(block.in(text));
    for (const auto line : util::lines(visible)) {
      if (std::string status = status_on(line, is_under_heading); !status.empty()) return status;
    }
  }
  return {};
}

}  // namespace

std::string closed_status(const Note& note, std::string_view text) {
  const std::uint32_t begin = note.sections.front().begin;
  if (!may_have_status(text.substr(begin, note.sections.back().blocks.back().end - begin))) return {};
  for (size_t at = 0; at < note.sections.size(); ++at) {
    if (std::string status = status_of_section(note.sections[at], text, at < k_opening_sections);
        !status.empty())
      return status;
  }
  return {};
}

std::string closed_status(const Page& page, std::string_view text) {
  for (const char* key : {"status", "durum"}) {
    if (page.front_matter.fields.contains(key)) return status_in(plain(page.front_matter.text(key)));
  }
  return page.notes.empty() ? "" : closed_status(page.notes.front(), text);
}

}  // namespace bellek::store
