#include "learning/markers.hpp"

#include <span>

#include <algorithm>
#include <array>

#include "util/hash.hpp"
#include "util/markdown.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

constexpr auto k_none = std::string_view::npos;
constexpr std::string_view k_close = "-->";
// What the briefing and the manual put in a marker, which an agent may quote.
constexpr std::array k_examples = {"…", "...", "text"};

constexpr std::string_view k_opening = R"(<!--\s*+(?i:learning)(?=\s*+:|[\ \t]*+\n))";

// A marker that was left open ends nothing; the one that starts a later line is read instead.
bool opens_marker(std::string_view text, size_t at) {
  static const util::Pattern opening("^" + std::string(k_opening));
  return text[at - 1] == '\n' && opening.find(text.substr(at));
}

// In `paid --> shipped -->` the first `-->` is an arrow: words follow it, and then a close that nothing
// opened.
size_t past_arrows(std::string_view text, size_t close) {
  static const util::Pattern words_and_close(
      R"(\G-->[ \t]*+(?!\n)(?:`[^`\n]++`|(?!<!--|-->|\n[ \t]*\n)[\s\S])++\K-->)");
  while (const auto later = words_and_close.find(text, close))
    close = static_cast<size_t>(later->data() - text.data());
  return close;
}

// Where the comment that starts `text` ends. It may quote another comment, or hold an arrow in code.
size_t comment_end(std::string_view text) {
  text = util::head(text, 4 * k_learning_limit);
  static const util::Pattern token(R"(<!--|-->|`[^`\n]++`)");
  int depth = 1;
  size_t first = k_none;
  for (auto found = token.find(text, k_marker_start.size()); found;) {
    const auto at = static_cast<size_t>(found->data() - text.data());
    if (*found == k_close) first = std::min(first, at);
    if (*found == k_close && --depth == 0) return past_arrows(text, at);
    if (found->starts_with('<') && opens_marker(text, at)) return first;
    depth += *found == k_marker_start ? 1 : 0;
    found = token.find(text, at + found->size());
    // An opening that is never closed must not swallow the rest of the answer.
    if (first != k_none && found &&
        util::contains(text.substr(first, static_cast<size_t>(found->data() - text.data()) - first), "\n"))
      break;
  }
  return first != k_none ? first : text.find(k_close);
}

std::string older_form(std::string_view fields) {
  std::string topic;
  std::string body;
  for (auto line : util::lines(fields)) {
    line = util::trim(line);
    if (body.empty() && line.starts_with("topic:")) {
      topic = util::trim(line.substr(6));
    } else if (!body.empty() || !line.starts_with("kind:")) {
      body.append(body.empty() && line.starts_with("body:") ? line.substr(5) : line)
          .append(line.empty() && body.empty() ? "" : "\n");
    }
  }
  const auto words = util::trim(body);
  return topic.empty() || words.empty() ? std::string(words) : topic + ": " + std::string(words);
}

// CommonMark lets a block of HTML such as <details> swallow a fence that follows it with no blank line. An
// agent means code there, so tags are hidden from the parser.
std::vector<util::CodeBlock> code_in(std::string text) {
  for (size_t at = text.find('<'); at != k_none; at = text.find('<', at + 1)) {
    if (text.compare(at, k_marker_start.size(), k_marker_start) != 0) text[at] = 'x';
  }
  return util::code_blocks(text);
}

// Finds the markers outside code. cmark says where the blocks of code are. Code spans are found here, because
// CommonMark would let a stray backtick in an agent's answer swallow a marker.
class MarkerScanner {
 public:
  explicit MarkerScanner(std::string text) : m_text(std::move(text)), m_code(code_in(m_text)) {}

  std::vector<std::string> run() {
    static const util::Pattern next(R"((?x) \\` | `++ | )" + std::string(k_opening));
    for (auto found = next.find(m_text); found; found = next.find(m_text, m_at)) {
      const auto start = static_cast<size_t>(found->data() - m_text.data());
      m_at = start + found->size();
      if (const auto block = block_ending_after(start); block && block->begin <= start) {
        m_at = block->end;
      } else if (found->starts_with('<')) {
        read_marker(start);
      } else if (found->starts_with('`')) {
        skip_code_span(*found);
      }
    }
    return std::move(m_found);
  }

 private:
  static constexpr int k_most_parses = 16;

  std::optional<util::CodeBlock> block_ending_after(size_t at) const {
    const auto block = std::ranges::upper_bound(m_code, at, {}, &util::CodeBlock::end);
    return block == m_code.end() ? std::nullopt : std::optional(*block);
  }

  // An open fence inside a marker must not turn the text after the marker into code, so the text is parsed
  // again without the marker. That is done only a few times, to keep the time linear.
  void forget_code_in_marker(size_t start) {
    const auto block = std::ranges::upper_bound(m_code, m_at, {}, &util::CodeBlock::end);
    if (block == m_code.end() || block->begin >= m_at) return;
    std::ranges::fill(std::span(m_text).subspan(start, m_at - start), 'x');
    if (++m_parses <= k_most_parses) {
      m_code = code_in(m_text);
    } else {
      block->end = m_at;
    }
  }

  // A span ends at a run of the same length in its paragraph; with none, the backticks are text.
  void skip_code_span(std::string_view ticks) {
    auto rest = util::head(std::string_view(m_text).substr(m_at), 4096);
    rest = rest.substr(0, std::min(rest.find("\n\n"), rest.find("\n<!--")));
    for (size_t at = rest.find('`'); at != k_none;) {
      const size_t end = std::min(rest.find_first_not_of('`', at), rest.size());
      if (end - at == ticks.size()) {
        // A stray backtick before a marker does not pair with the first one inside it.
        static const util::Pattern reaches_in(std::string(k_opening) + R"((?s)(?!.*-->):\s*\S+\s+\S)");
        if (!reaches_in.find(rest.substr(0, at))) m_at += end;
        return;
      }
      at = rest.find('`', end);
    }
  }

  void read_marker(size_t start) {
    const size_t end = comment_end(std::string_view(m_text).substr(start));
    if (end == k_none || start + end < m_at) return;
    const auto inside = util::trim(std::string_view(m_text).substr(m_at, start + end - m_at));
    m_at = start + end + k_close.size();
    const std::string payload =
        inside.starts_with(':') ? std::string(util::trim(inside.substr(1))) : older_form(inside);
    if (!payload.empty() && std::ranges::count(k_examples, util::ascii_lower(payload)) == 0)
      m_found.push_back(payload);
    forget_code_in_marker(start);
  }

  std::string m_text;
  std::vector<util::CodeBlock> m_code;
  int m_parses = 0;
  size_t m_at = 0;
  std::vector<std::string> m_found;
};

}  // namespace

std::vector<std::string> find_markers(std::string_view markdown) {
  if (!util::contains(markdown, k_marker_start)) return {};
  return MarkerScanner(util::replace_all(markdown, "\r\n", "\n")).run();
}

std::string learning_id(std::string_view payload) {
  return util::hex(util::hash(util::one_line(payload)));
}

}  // namespace bellek::learning
