#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "store/secret_links.hpp"
#include "store/secret_names.hpp"
#include "store/secret_pattern.hpp"
#include "store/secret_words.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

using Pattern = SecretPattern;
using Value = SecretLink::Value;
constexpr size_t k_none = std::string_view::npos;

// A value is judged by this much of its start, and a line by this much around the name.
constexpr size_t k_reach = 256;
constexpr size_t k_longest_generated = 128;
constexpr size_t k_sentence_reach = 160;

bool is_one_of(char byte, std::string_view bytes) {
  return bytes.find(byte) != k_none;
}

const Pattern& pattern_of(size_t link) {
  static const auto patterns = [] {
    std::deque<Pattern> all;
    for (const auto& each : k_secret_links) all.emplace_back(fmt::format(R"((?x)\G(?:{}))", each.pattern));
    return all;
  }();
  return patterns.at(link);
}

// The inside of the string that `rest` starts with. Its quotes may be escaped, as in JSON within JSON.
std::optional<std::string_view> quoted_value(std::string_view rest) {
  static const Pattern string(
      R"re((?x) ^ (?:[bruLN@$]|u8)? (?: ("""|'''|\\{1,7}["']|&quot;|\*\*(?!`)) \K (?:(?!\1).)++ (?=\1|(?<=\S{200})$)
      | (?:\*\*)? (["'`]) \K (?:\\.|''(?=\w)|(?!\2).)*+ (?=\2(?![A-Za-z0-9])|(?<=\S{200})$)
      | (?:“|‘) \K .+? (?=”|’) ))re");
  const bool may_be = rest.substr(0, 3).find_first_of("\"'`\\&*\xE2") != k_none;
  return may_be ? string.find(rest) : std::nullopt;
}

// Up to a blank, or to where the next field, tag or escaped line starts.
std::string_view bare_value(std::string_view rest) {
  static const Pattern word(R"re((?x) ^ (?: [^\s"'`;&,<\\] | (?<=\w)["'](?=\w) | (?<=[(\[])["']
      | [;&,](?![A-Za-z][\w.\ -]{0,30}=|amp;|[\s"'`&]|$) | <(?!/|br) | \\(?![nrt"'\\\s]|$) )*+ )re");
  std::string_view value = word.find(rest).value_or(rest.substr(0, 0));
  const auto closes_outer = [&](char open, char close) {
    return value.ends_with(close) && !is_one_of(open, value);
  };
  while (!value.empty() &&
         (closes_outer('(', ')') || closes_outer('[', ']') || closes_outer('{', '}') ||
          is_one_of(value.back(), ",;:|") || (value.ends_with('.') && !value.ends_with("..."))))
    value.remove_suffix(1);
  return value;
}

std::string_view lead_of(std::string_view text, size_t offset) {
  const auto before = text.substr(offset - std::min(offset, k_reach), std::min(offset, k_reach));
  return before.substr(before.rfind('\n') + 1);
}

// A bare value that long is an encoded key, or else minified code, where every other word may be a name.
bool runs_on(std::string_view rest) {
  static const Pattern crowded(R"(^(?=[^\s"'`&;,]{200})(?:base64:)?+[\w+/.%~|-]*+[^\w\s]++\w)");
  return crowded.find(rest).has_value();
}

// Reads on from one name.
class Label {
 public:
  Label(std::string_view text, const SecretName& name)
      : m_text(text),
        m_name(name.text),
        m_role(name.role),
        m_lead(lead_of(text, offset_of(m_name))),
        m_end(offset_of(m_name) + m_name.size()) {}

  std::optional<std::string_view> secret() const {
    const size_t closed = skip(m_end, "\"'`\\*]", 6);
    const size_t start = skip(closed, " \t", k_reach);
    if (start == m_text.size()) return std::nullopt;
    for (size_t link = 0; link < k_secret_links.size(); ++link) {
      const auto& [kind, firsts, pattern] = k_secret_links.at(link);
      if (kind == Value::cell && !is_in_row()) continue;
      if (firsts.empty() ? start == closed : !is_one_of(m_text[start], firsts)) continue;
      const auto between = pattern_of(link).find(m_text.substr(0, start + 2 * k_reach), start);
      if (const auto found = between ? secret_at(offset_of(*between) + between->size(), kind) : std::nullopt)
        return whole(*found);
    }
    return std::nullopt;
  }

  // If the name heads a column of a Markdown table.
  std::vector<std::string_view> column() const {
    static const Pattern header_end(R"(\G[^|\n]{0,20}+(?:\|[^\n]{0,256}+)?\n[ \t]*+\|? ?:?-[-:| ]*+\r?\n)");
    const bool is_in_table = is_in_row() || m_text.substr(m_end).starts_with(" |");
    const auto header = is_in_table ? header_end.find(m_text, m_end) : std::nullopt;
    if (!header) return {};
    const auto index = static_cast<size_t>(std::ranges::count(m_lead, '|'));
    std::vector<std::string_view> found;
    for (std::string_view rest = m_text.substr(m_end + header->size()); !rest.empty();) {
      const std::string_view row = rest.substr(0, rest.find('\n'));
      const auto cells = util::split(row, '|');
      if (cells.size() <= std::max<size_t>(index, 1) || row.find_first_not_of("-:| \t\r") == k_none) break;
      const auto cell = util::trim(cells[index]).substr(0, k_reach);
      const auto value = quoted_value(cell).value_or(cell);
      if (is_secret(m_role, ValuePlace::prose, value)) found.push_back(value);
      rest.remove_prefix(std::min(rest.size(), row.size() + 1));
    }
    return found;
  }

 private:
  size_t offset_of(std::string_view part) const { return static_cast<size_t>(part.data() - m_text.data()); }

  size_t skip(size_t at, std::string_view bytes, size_t limit) const {
    const auto stretch = m_text.substr(at, limit);
    return at + std::min(stretch.find_first_not_of(bytes), stretch.size());
  }

  std::string_view after(std::string_view value) const {
    return m_text.substr(offset_of(value) + value.size(), k_reach);
  }

  bool is_flag() const { return m_name.starts_with('-'); }
  // A journal puts the time before a table's first row.
  bool is_in_row() const {
    return m_lead.size() < k_reach &&
           (util::trim(m_lead).starts_with('|') || util::contains(m_lead, " | ")) &&
           !util::contains(m_lead, "{{");
  }
  bool is_in_query() const { return m_lead.ends_with('?') || m_lead.ends_with('&'); }
  bool is_shouted() const { return std::ranges::none_of(m_name, is_lower); }

  // A value that was cut for judging goes on to its real end.
  std::string_view whole(std::string_view value) const {
    if (value.size() < k_reach - 8) return value;
    const size_t end = m_text.find_first_of(" \t\r\n\"'`<\\", offset_of(value) + value.size());
    return m_text.substr(offset_of(value), end == k_none ? end : end - offset_of(value));
  }

  std::optional<std::string_view> secret_at(size_t at, Value kind) const {
    const auto stretch = m_text.substr(at, k_reach);
    const auto rest = stretch.substr(0, stretch.find_first_of("\r\n"));
    if (kind == Value::element) return secret_in_element(stretch);
    // A string that only ends in a name, such as "user=password", names nothing.
    if (kind != Value::assigned && kind != Value::literal && m_lead.ends_with('=')) return std::nullopt;
    if (kind == Value::argument && m_role == SecretRole::key && !is_shouted()) return std::nullopt;
    if (kind == Value::argument && is_item_of_list(at)) return std::nullopt;
    if (const auto value = quoted_value(rest))
      return is_chance_word(kind, *value) ? std::nullopt : judged(*value, place_of_quoted(kind, rest));
    if (kind == Value::quoted || kind == Value::argument || runs_on(rest)) return std::nullopt;
    if (kind == Value::assigned || kind == Value::said) {
      if (const auto phrase = bare_phrase(rest)) return phrase;
      if (const auto word = generated_word(rest)) return word;
    }
    std::string_view value = bare_value(rest);
    // The password of an address ends before its host, and has a shape of its own.
    if (is_one_of('@', value) && util::contains(m_lead.substr(m_lead.rfind(' ') + 1), "://") &&
        !is_in_query() && !m_lead.ends_with(';'))
      return std::nullopt;
    if (is_in_query()) value = value.substr(0, value.find('&'));
    if (value.empty()) return std::nullopt;
    if (is_chance_word(kind, value)) return std::nullopt;
    return judged(value, place_of_bare(kind, value));
  }

  // Unlike m_lead, this reaches into earlier lines, where a formatter leaves the start of a call.
  std::string_view text_before() const { return util::tail(m_text.substr(0, offset_of(m_name)), k_reach); }

  // A string on the line after a name is its value only if the name is a call's first argument.
  bool is_item_of_list(size_t value) const {
    static const Pattern call(R"(\w\(\s*+["'][\w.:-]*+$)");
    const auto link = m_text.substr(m_end, value - m_end);
    return is_one_of(',', link) && is_one_of('\n', link) && !call.find(text_before());
  }

  // The word before a name may give it another sense, as in "the compiler pass" and "Forgot password".
  bool has_other_sense(Value kind, std::string_view value) const {
    using namespace secret_words;
    if (m_role != SecretRole::password || is_flag() || m_lead.ends_with(", ")) return false;
    const std::string previous = previous_word(m_lead);
    if (previous.empty()) return false;
    if (util::is_listed(previous, k_talk_of_passwords) && is_citation(value)) return true;
    return m_name == "pass" && kind == Value::said && !util::is_listed(previous, k_accounts) &&
           !util::is_listed(previous, "the my our your his her new") &&
           !is_secret(m_role, ValuePlace::apart, value);
  }

  // Anything may follow the word "token" in a sentence, so there only a random value counts.
  bool is_chance_word(Value kind, std::string_view value) const {
    if (has_other_sense(kind, value)) return true;
    const bool is_loose = (kind == Value::adjacent || kind == Value::nearby) && !is_flag() && !is_shouted();
    return is_loose && m_role != SecretRole::password &&
           !is_secret(SecretRole::key, ValuePlace::prose, value);
  }

  std::optional<std::string_view> judged(std::string_view value, ValuePlace place) const {
    static const Pattern scheme(
        R"(^(?i:bearer|basic|token|bot|api-?key|key|ssws|oauth|negotiate|ntlm) ++\K\S++$)");
    if (is_one_of(' ', value)) value = scheme.find(value).value_or(value);
    if (!is_secret(m_role, place, value) || (m_role == SecretRole::key && is_identifier(value)))
      return std::nullopt;
    // As in POSTGRES_PASSWORD=postgres.
    const bool repeats_name = util::contains(util::ascii_lower(m_name), util::ascii_lower(value));
    return repeats_name ? std::nullopt : std::optional(value);
  }

  // A UUID or a hash under a vague name. Some services issue those as keys, which a variable or a query
  // shows.
  bool is_identifier(std::string_view value) const {
    static const Pattern uuid(R"(^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$)");
    if (is_shouted() || is_flag() || is_in_query()) return false;
    const bool has_both_cases = std::ranges::any_of(value, is_upper) && std::ranges::any_of(value, is_lower);
    // A record's field that is called just "key" is what the record is looked up by.
    const bool is_field = m_text.substr(m_end, 2).find(':') != k_none && after(value).starts_with('"');
    return uuid.find(value) || (util::ascii_lower(m_name) == "key" && (is_field || !has_both_cases));
  }

  std::optional<std::string_view> secret_in_element(std::string_view rest) const {
    static const Pattern content(R"(^[^<\n]*?[^<\s](?=(?:\]\]>)?\s*+</)|^[^<\s]{200,}+$)");
    static const Pattern in_tag(R"(<(?:\w++:)?$|(?:key|name|id)=["']$|<[\w-]++>$)");
    const auto value = in_tag.find(m_lead) ? content.find(rest) : std::nullopt;
    // HTML has labels with such names too.
    return value ? judged(*value, is_one_of(' ', *value) || m_lead.ends_with('"') ? ValuePlace::code
                                                                                  : ValuePlace::literal)
                 : std::nullopt;
  }

  // A generated password may hold the very signs that end another value. Minified code looks much the same,
  // but has no blanks around it.
  std::optional<std::string_view> generated_word(std::string_view rest) const {
    auto word = rest.substr(0, rest.find_first_of(" \t"));
    if (word.ends_with('.') || word.ends_with(',')) word.remove_suffix(1);
    const bool stands_apart = m_lead.empty() || m_lead.ends_with(' ');
    if (!stands_apart || word.size() > k_longest_generated || !is_generated(word)) return std::nullopt;
    return word;
  }

  // Four or more words to the end of the line, such as a passphrase or an app password.
  std::optional<std::string_view> bare_phrase(std::string_view rest) const {
    static const Pattern phrase(R"(^(?:[a-z]{4} ){3}[a-z]{4}(?=\.?$)|^(?:[a-z]{3,9} ){3,23}[a-z]{3,9}$)");
    if (m_role != SecretRole::password || util::contains(m_lead, "param")) return std::nullopt;
    const auto value = phrase.find(rest);
    return value ? judged(*value, ValuePlace::line) : std::nullopt;
  }

  ValuePlace place_of_quoted(Value kind, std::string_view rest) const {
    static const Pattern definition(R"((?i:define|env|setProperty|put|set)\w*+(?:\.get)?\(\s*+["']$)");
    static const Pattern statement(R"((?i)(?:#\s*define|\bENV|\bwith|\bencrypted|\blogin|^\s*) *$)");
    const bool is_code_span = rest.starts_with('`') || rest.starts_with('*');
    switch (kind) {
      case Value::argument:
        return is_shouted() && definition.find(text_before()) ? ValuePlace::literal : ValuePlace::code;
      case Value::adjacent:
        return is_flag() || (!is_code_span && statement.find(m_lead)) ? ValuePlace::literal
                                                                      : ValuePlace::prose;
      case Value::nearby:
      case Value::cell:
        return ValuePlace::prose;
      default:
        // A choice between two strings has a colon too.
        if (m_lead.ends_with("? \"") || m_lead.ends_with("? '")) return ValuePlace::code;
        return is_code_span ? ValuePlace::line : ValuePlace::literal;
    }
  }

  ValuePlace place_of_bare(Value kind, std::string_view value) const {
    static const Pattern sentence_end(R"(^(?:[.,;!](?:\s|$)|[ \t]*+(?:\r?\n\s*\n|\r?\n?$)))");
    switch (kind) {
      case Value::assigned:
        return place_of_assigned(value);
      case Value::literal:
        return ValuePlace::literal;
      case Value::said:
        return sentence_end.find(after(value)) && !is_upper(value.front()) ? ValuePlace::line
                                                                           : ValuePlace::prose;
      case Value::adjacent:
        return must_have_value(value) ? ValuePlace::line : ValuePlace::prose;
      default:
        return ValuePlace::prose;
    }
  }

  // A flag, a directive, or the Turkish for "my password", which needs no verb.
  bool must_have_value(std::string_view value) const {
    static const Pattern directive(R"(^\s*+(?:ENV|ARG) ++$|\b(?:login|set) \S*+ ?$)");
    static const Pattern takes_value(
        R"(^(?:requirepass|masterauth|rootpw|bindpw)$|(?i:ifrem|ifremiz|ifresi|parolam|parolamız|parolası)$)");
    static const Pattern line_end(R"(^\.?[ \t]*+(?:\r?\n|$))");
    static const Pattern flag_follows(R"(^ ++[-\\|&>])");
    const bool is_last = line_end.find(after(value)).has_value();
    if (is_flag()) return is_last || flag_follows.find(after(value));
    return is_last && (takes_value.find(m_name) || directive.find(m_lead));
  }

  ValuePlace place_of_assigned(std::string_view value) const {
    static const Pattern in_code(
        R"(^(?:[,;]?[ \t]*+[)\]}]|[,;][ \t]*+(?:\r?\n|$|//|#)|\s*+[)}]| ++[=|?{+]))");
    static const Pattern ends(R"(^(?:[ \t]*+(?:\r?\n|$|#|\\n|\(|<)|["'`]|[.,;] |\.(?:\r?\n|$)))");
    const auto rest = after(value);
    const auto before = m_lead;
    const auto link = m_text.substr(m_end, offset_of(value) - m_end);
    const bool is_argument =
        before.rfind('(') + 1 > before.rfind(')') + 1 || before.rfind('{') + 1 > before.rfind('}') + 1;
    if (link == "=") {
      const bool is_field = before.ends_with(';') && !is_one_of('(', before) && !is_one_of('.', m_name);
      if (is_field || (is_in_query() && !before.ends_with("&&"))) return ValuePlace::literal;
      if (in_code.find(rest) || (is_argument && rest.starts_with(','))) return ValuePlace::code;
      return is_flag() || is_shouted() ? ValuePlace::literal : ValuePlace::line;
    }
    if (in_code.find(rest) || is_argument || link == ":") return ValuePlace::code;
    // With blanks around its sign, only a line that starts with the name may be a setting.
    if (is_one_of('=', link) && (!before.empty() || m_name.starts_with("self."))) return ValuePlace::code;
    return ends.find(rest) ? ValuePlace::line : ValuePlace::prose;
  }

  std::string_view m_text;
  std::string_view m_name;
  SecretRole m_role;
  std::string_view m_lead;  // the part of the name's line that comes before it
  size_t m_end;             // of the name
};

}  // namespace

std::vector<std::string_view> secrets_labelled(std::string_view text, const SecretName& name) {
  const Label label(text, name);
  if (const auto secret = label.secret()) return {*secret};
  return label.column();
}

std::vector<std::string_view> passwords_in_sentence(std::string_view text, std::string_view word) {
  static const Pattern boundary(R"([.?]\s|\n)");
  // A whole word with a digit, without the quotes, the punctuation and the Turkish ending around it.
  static const Pattern candidate(R"re((?x) (?<!\S) (?:[("'`*]|“|‘){0,3}+ \K (?=[^\s\d]*+\d) [^\s"'`()]{8,64}?
      (?= (?:(?:'|’)(?![dt][ae]\b)[a-z\x80-\xff]{1,8})? (?:[)"'`.,;:?]|\*\*|”|’){0,4}+ (?!\S) ))re");
  const auto at = static_cast<size_t>(word.data() - text.data());
  const size_t end = at + word.size();
  // In code, the word is joined to a sign.
  if ((at > 0 && !is_one_of(text[at - 1], " \t\n*\"")) ||
      (end < text.size() && !is_one_of(text[end], " \r\n:;,.'*\xE2")))
    return {};
  size_t start = at - std::min(at, k_sentence_reach);
  while (const auto earlier = boundary.find(text.substr(0, at), start))
    start = static_cast<size_t>(earlier->end() - text.begin());
  // The stretch ends at a blank, so that no word is judged by a part of it.
  auto sentence = text.substr(0, end + k_sentence_reach);
  if (const auto later = boundary.find(sentence, end)) {
    sentence = {text.begin(), later->end()};
  } else if (sentence.size() < text.size()) {
    sentence = sentence.substr(0, end + sentence.substr(end).rfind(' ') + 1);
  }
  std::vector<std::string_view> found;
  while (const auto value = candidate.find(sentence, start)) {
    if (is_secret(SecretRole::password, ValuePlace::apart, *value)) found.push_back(*value);
    start = static_cast<size_t>(value->end() - text.begin());
  }
  return found;
}

}  // namespace bellek::store
