#include "store/generated_block.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "util/diff.hpp"
#include "util/files.hpp"
#include "util/markdown.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

using Rows = std::vector<std::string_view>;

// Blanks the rows of fenced examples, where a marker is only being quoted.
Rows outside_code(std::string_view document, Rows rows) {
  for (const auto& block : util::parse_blocks(document)) {
    if (block.type != util::Block::Type::code) continue;
    for (size_t row = block.line - 1; row < rows.size() && rows[row].data() < document.data() + block.end;
         ++row) {
      rows[row] = rows[row].substr(0, 0);
    }
  }
  return rows;
}

constexpr std::string_view k_cut = "this list was cut: ";

bool is_blank(std::string_view row) {
  return util::trim(row).empty();
}

// A formatter wraps an item into indented lines, and a quotation into further quoted ones.
bool continues(std::string_view first, std::string_view row) {
  if (first.starts_with('>')) return row.starts_with('>') && !row.starts_with(k_own_line);
  return row.starts_with("  ") && !is_blank(row) && !util::trim(row).starts_with("- ");
}

// Makes the body of a block from the one that was found.
class BodyEditor {
 public:
  BodyEditor(const GeneratedBlock& block, const WasGenerated& was_generated)
      : m_block(block), m_was_generated(was_generated) {
    for (const BlockItem& item : block.items) m_wanted.emplace(item.subject, &item);
  }

  std::string edit(Rows rows) {
    note_conflicts(rows);
    std::erase_if(rows, util::is_conflict_marker);
    for (std::span rest(rows); !rest.empty();) rest = rest.subspan(read_line(rest));
    update_generated_lines();
    add_new_items(add_introduction());
    add_ending();
    std::string body;
    for (const Line& line : m_lines) body.append(line.text) += '\n';
    return body;
  }

  std::vector<BlockItem> by_hand() const {
    std::vector<BlockItem> items;
    for (const Line& line : m_lines) {
      if (line.role == Role::by_hand && !line.subject.empty()) items.push_back({line.subject, line.text});
    }
    return items;
  }

  const std::vector<std::string>& removed() const { return m_removed; }

 private:
  enum class Role : std::uint8_t { by_hand, introduction, item, ending };

  struct Line {
    std::string text;  // several rows, if a formatter wrapped it
    Role role = Role::by_hand;
    std::string subject;
  };

  void note_conflicts(const Rows& rows) {
    bool is_in_conflict = false;
    for (const auto row : rows) {
      if (util::is_conflict_marker(row)) is_in_conflict = !row.starts_with('>');
      const auto wanted = is_in_conflict ? m_wanted.find(m_block.subject_of(row)) : m_wanted.end();
      if (wanted != m_wanted.end() && wanted->second->line == row) m_contested.insert(wanted->first);
    }
  }

  bool must_go(const std::string& subject, std::string_view row) const {
    const bool is_item =
        (row.starts_with("- [") || row.starts_with("* [")) && row.find("](") == row.rfind("](");
    return is_item && (m_contested.contains(subject) || (m_block.is_gone && m_block.is_gone(subject)));
  }

  // Returns the number of rows that it took.
  size_t read_line(std::span<const std::string_view> rows) {
    const auto joined = [&](size_t count) { return fmt::to_string(fmt::join(rows.first(count), "\n")); };
    size_t count = 1;
    if (rows.front().starts_with(k_own_line)) {
      const bool is_ending = util::contains(rows.front(), k_cut);
      while (count < rows.size() && continues(rows.front(), rows[count]) &&
             (is_ending ? !rows[count - 1].ends_with('.')
                        : util::without_layout(m_block.introduction)
                              .starts_with(util::without_layout(joined(count + 1)))))
        ++count;
      m_lines.push_back({joined(count), is_ending ? Role::ending : Role::introduction});
      return count;
    }
    const std::string subject = m_block.subject_of(rows.front());
    while (!subject.empty() && count < rows.size() && continues(rows.front(), rows[count])) ++count;
    for (const size_t taken : {count, size_t{1}}) {
      if (subject.empty() || !is_generated({subject, joined(taken)})) continue;
      m_lines.push_back({joined(taken), Role::item, subject});
      return taken;
    }
    if (!subject.empty() && must_go(subject, rows.front())) {
      m_removed.push_back(util::one_line(joined(count)));
      m_lines.push_back({joined(count), Role::item, subject});
      return count;
    }
    m_lines.push_back({std::string(rows.front()), Role::by_hand, subject});
    return 1;
  }

  bool is_generated(const BlockItem& found) const {
    const auto wanted = m_wanted.find(found.subject);
    return (wanted != m_wanted.end() &&
            util::without_layout(wanted->second->line) == util::without_layout(found.line)) ||
           m_was_generated(found);
  }

  // Empty if a generated line is to go. Each text is given once, though a merge may have left two lines.
  std::string_view take_wanted(const Line& line) {
    if (line.role == Role::introduction) return std::exchange(m_introduction, {});
    if (line.role == Role::ending) return std::exchange(m_ending, {});
    const auto wanted = m_wanted.find(line.subject);
    return wanted != m_wanted.end() && m_listed.insert(line.subject).second
               ? std::string_view(wanted->second->line)
               : "";
  }

  void update_generated_lines() {
    static const util::Pattern bare_link(R"(^\W*\[[^\]]*\]\([^)]*\)\s*$)");
    for (const BlockItem& item : by_hand()) {
      if (!bare_link.find(item.line)) m_listed.insert(item.subject);
    }
    std::vector<Line> kept;
    bool follows_removal = false;
    for (Line& line : m_lines) {
      const std::string_view wanted = line.role == Role::by_hand ? "" : take_wanted(line);
      const bool is_spare =
          follows_removal && is_blank(line.text) && (kept.empty() || is_blank(kept.back().text));
      follows_removal = line.role != Role::by_hand && wanted.empty();
      if (follows_removal || is_spare) continue;
      // The introduction has always had the same words, so any others are a person's.
      if (!wanted.empty() && line.role != Role::introduction &&
          util::without_layout(wanted) != util::without_layout(line.text))
        line.text = wanted;
      kept.push_back(std::move(line));
    }
    m_lines = std::move(kept);
  }

  // With a blank line on either side, as formatters want it. Returns the place after the paragraph.
  size_t insert_paragraph(size_t at, Line line) {
    if (at == 0 || !is_blank(m_lines[at - 1].text)) {
      if (at == m_lines.size() || !is_blank(m_lines[at].text)) insert(at, {});
      ++at;
    }
    insert(at++, std::move(line));
    if (at == m_lines.size() || !is_blank(m_lines[at].text)) insert(at, {});
    return at;
  }

  void insert(size_t at, Line line) {
    m_lines.insert(m_lines.begin() + static_cast<std::ptrdiff_t>(at), std::move(line));
  }

  // Returns the place where the list that takes new items starts.
  size_t add_introduction() {
    const auto found = std::ranges::find(m_lines, Role::introduction, &Line::role);
    if (found != m_lines.end()) return static_cast<size_t>(found - m_lines.begin()) + 1;
    const auto first_of_list = std::ranges::find_if(m_lines, [](const Line& line) {
      const std::string& text = line.text;
      return !line.subject.empty() || text.starts_with('#') || text.starts_with('|') ||
             text.starts_with("- ") || text.starts_with("**") || text.ends_with(':');
    });
    const auto at = static_cast<size_t>(first_of_list - m_lines.begin());
    return m_introduction.empty() ? at
                                  : insert_paragraph(at, {std::string(m_introduction), Role::introduction});
  }

  // The list ends at the first heading or prose.
  size_t end_of_list(size_t start) const {
    size_t end = start;
    for (size_t at = start; at < m_lines.size(); ++at) {
      if (is_blank(m_lines[at].text)) continue;
      if (m_lines[at].subject.empty() && !m_lines[at].text.starts_with(' ')) break;
      if (m_lines[at].text.starts_with('|') || m_lines[at].text.starts_with('#')) break;
      end = at + 1;
    }
    return end;
  }

  void add_new_items(size_t start) {
    for (const BlockItem& item : m_block.items) {
      if (!m_listed.insert(item.subject).second) continue;
      const size_t end = end_of_list(start);
      if (end == start) {
        insert_paragraph(start, {item.line, Role::item, item.subject});
        continue;
      }
      const auto comes_later = [&](const Line& line) {
        const auto other = m_wanted.find(line.subject);
        return other != m_wanted.end() && other->second >= &item && !line.text.starts_with(' ');
      };
      size_t at = start;
      while (at < end && !comes_later(m_lines[at])) ++at;
      insert(at, {item.line, Role::item, item.subject});
    }
  }

  void add_ending() {
    if (!m_ending.empty()) insert_paragraph(m_lines.size(), {std::string(m_ending), Role::ending});
  }

  const GeneratedBlock& m_block;
  const WasGenerated& m_was_generated;
  std::map<std::string_view, const BlockItem*> m_wanted;
  std::vector<Line> m_lines;
  std::set<std::string_view> m_contested;  // the subjects whose wanted line is one side of a conflict
  std::vector<std::string> m_removed;
  std::set<std::string> m_listed;                          // the subjects that have a line
  std::string_view m_introduction = m_block.introduction;  // these two are emptied once they are in place
  std::string_view m_ending = m_block.ending;
};

}  // namespace

size_t GeneratedBlock::size() const {
  size_t bytes = introduction.size() + ending.size();
  for (const BlockItem& item : items) bytes += item.line.size() + 1;
  return bytes;
}

Result<Spliced> splice_block(std::string_view document, const GeneratedBlock& block,
                             const WasGenerated& was_generated) {
  BodyEditor editor(block, was_generated);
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
    if (block.size() == 0) return Spliced{result};
    if (!result.empty()) result += result.ends_with('\n') ? eol : eol + eol;
    result += start + eol + util::replace_all(editor.edit({}), "\n", eol) + end + eol;
    // It would be appended again at every run.
    const Rows shown = outside_code(result, util::lines(result));
    if (shown.back().empty() || std::ranges::none_of(shown, holds(start)))
      return fail(Fault::invalid, "it ends inside a code fence that is not closed");
    return Spliced{result};
  }
  const auto body = rows.begin() + (first - visible.begin()) + 1;
  const auto last = std::find_if(body, rows.end(), holds(end));
  if (last == rows.end())
    return fail(Fault::invalid, "line {} has {} but no {} follows", body - rows.begin(), start, end);
  const auto offset = [&](std::string_view row) { return static_cast<size_t>(row.data() - document.data()); };
  const auto old_body = document.substr(offset(*body), offset(*last) - offset(*body));
  const std::string edited = editor.edit({body, last});
  const std::string new_body = util::contains(old_body, "\n") ? util::with_own_line_ends(old_body, edited)
                                                              : util::replace_all(edited, "\n", eol);
  return Spliced{std::string(document).replace(offset(*body), old_body.size(), new_body), editor.by_hand(),
                 editor.removed()};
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

std::string cut_notice(size_t count, std::string_view noun, std::string_view folder) {
  if (count == 0) return {};
  return fmt::format("{}{}{} in {}, which `bellek retrieve` also searches.", k_own_line, k_cut,
                     util::counted(count, noun), folder);
}

}  // namespace bellek::store
