#include "steering/note_triggers.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "store/sources.hpp"
#include "util/hash.hpp"
#include "util/paths.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::steering {
namespace {

constexpr size_t k_run_words = 5;
// A message of fewer words than a run must be matched whole, and one of fewer than this says too little.
constexpr size_t k_least_words = 3;
// A longer line is data, and no message.
constexpr size_t k_message_bytes = 600;
// Of an output with more lines that may be errors, this many are read at each end.
constexpr size_t k_lines_at_end = 200;
constexpr size_t k_unusual_errors = 3;
constexpr size_t k_most_implied_files = 40;

constexpr std::string_view k_everyday_words =
    "a at build call cannot code command completed error errors exit exited fail failed failure failures "
    "fatal for found in is last most no non not of ok passed process recent run status task test tests the "
    "to traceback warning with zero";

bool reads_like_error(std::string_view text) {
  static const util::Pattern error(
      R"((?im)\w\.\w+:\d+:\d+: |\b(?:\w*(?:error|exception)|fatal|panic|fail(?:ed|ure)?|cannot|can't|could not)"
      R"(|unable to|unknown|unrecognized|invalid|denied|refused|forbidden|not found|no such|not allowed|timed out)"
      R"(|hata\w*|bulunamad\S+)\b)",
      util::Pattern::Engine::native);
  return error.find(text).has_value();
}

// The place that a compiler or a linter puts before its message, as in `dir/file.go:12:3:`. A task runner may
// have put its own name before that.
std::string_view place_in(std::string_view line) {
  static const util::Pattern place(
      R"(^\s*(?:\[[^\]]{1,40}\] +|[\w.-]{1,40} +\| +)?\K[^\s:]+\.\w+(?=[:(]\d))");
  return place.find(line).value_or("");
}

// In lower case, without paths and numbers, which differ each time.
std::vector<std::string> message_words(std::string_view line) {
  const std::string_view place = place_in(line);
  if (!place.empty()) line = {place.end(), line.end()};
  const auto is_letter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte > 127; };
  std::vector<std::string> words;
  for (const std::string_view piece : util::split(line, ' ')) {
    if (util::contains(piece, "/")) continue;
    for (const auto* at = piece.begin(); (at = std::find_if(at, piece.end(), is_letter)) != piece.end();) {
      const std::string_view word(at, std::find_if_not(at, piece.end(), is_letter));
      if (word.find_first_not_of("0123456789") != std::string_view::npos)
        words.push_back(util::ascii_lower(word));
      at = word.end();
    }
  }
  return words;
}

std::uint64_t signature_of(std::span<const std::string> words) {
  std::uint64_t hash = 0;
  for (const std::string& word : words) hash = util::hash(word, hash + 1);
  return hash;
}

std::string as_bytes(const std::vector<std::uint64_t>& signatures) {
  return {reinterpret_cast<const char*>(signatures.data()), signatures.size() * sizeof(std::uint64_t)};
}

// The signature of the check that a line names at its end.
std::optional<std::uint64_t> check_signature(std::string_view line) {
  static const util::Pattern check(R"( \(\K[a-z][a-z0-9-]{2,}(?=\)\s*$))");
  const auto name = check.find(line);
  return name ? std::optional(util::hash(*name)) : std::nullopt;
}

// An opening fence that names a language holds source or commands, and no output.
bool holds_output(std::string_view first_line) {
  static const util::Pattern language(R"(^[\s>]*(?:```|~~~)[`~]*\s*\K[\w+-]+)");
  const auto name = language.find(first_line);
  return !name || util::is_listed(util::ascii_lower(*name), "text txt plain console log output");
}

std::string without_colours(std::string_view output) {
  static const util::Pattern colour(R"(\x1b\[[0-9;]*[mK])");
  return colour.erase_from(output);
}

// A command that passed may print anything, such as the source or the note that holds a message.
std::vector<std::string_view> error_lines(std::string_view output, bool has_failed) {
  if (!has_failed && !reads_like_error(output)) return {};
  auto lines = util::lines(output);
  std::erase_if(lines, [&](std::string_view line) {
    return line.empty() || line.size() > k_message_bytes || (!has_failed && !reads_like_error(line));
  });
  if (lines.size() > 2 * k_lines_at_end)
    lines.erase(lines.begin() + k_lines_at_end, lines.end() - k_lines_at_end);
  return lines;
}

bool is_everyday(std::span<const std::string> words) {
  return std::ranges::all_of(words, [](const auto& word) { return util::is_listed(word, k_everyday_words); });
}

// Whether a line is a compiler's or a linter's finding, or a test runner's verdict.
bool blames_the_code(std::string_view line) {
  static const util::Pattern verdict(
      R"(\bFAIL(?:ED)?\b|[Aa]ssert|\d+ (?:failed|failing)\b|\berror(?:\[E| TS)\d|SyntaxError|could not compile)");
  return !place_in(line).empty() || verdict.find(line).has_value();
}

// A line that only mentions an error, as source code and logs do, lacks the colon of a tool's own message.
// A commit's subject has one too, and all missing files look alike without their paths.
bool is_message(std::string_view line) {
  static const util::Pattern message(R"((?i)^(?![\da-f]{7,} |.*no such file)[\w./-]+(?: [\w./-]+){0,3}: \D)");
  return message.find(line).has_value() && reads_like_error(line);
}

std::vector<std::uint64_t> unusual_errors(const std::vector<std::string_view>& lines) {
  std::vector<std::uint64_t> errors;
  for (const std::string_view line : lines) {
    if (errors.size() == k_unusual_errors) break;
    if (!is_message(line)) continue;
    const auto words = message_words(line);
    if (words.size() >= k_run_words && !is_everyday(words)) errors.push_back(signature_of(words));
  }
  if (!errors.empty() && std::ranges::any_of(lines, blames_the_code)) errors.clear();
  return errors;
}

bool is_wildcard_match(std::string_view pattern, std::string_view text) {
  const auto parts = util::split(pattern, '*');
  if (parts.size() == 1) return text == pattern;
  if (!text.starts_with(parts.front())) return false;
  size_t at = parts.front().size();
  for (const std::string_view part : std::span(parts).subspan(1, parts.size() - 2)) {
    at = text.find(part, at);
    if (at == std::string_view::npos) return false;
    at += part.size();
  }
  return text.substr(at).ends_with(parts.back());
}

}  // namespace

std::string check_signatures(std::string_view names) {
  static const util::Pattern word(R"([a-z][a-z0-9]{2,})");
  std::vector<std::uint64_t> signatures;
  for (const std::string_view name : word.find_all(names)) {
    if (!util::is_listed(name, k_everyday_words)) signatures.push_back(util::hash(name));
  }
  return as_bytes(signatures);
}

std::string error_signatures(std::string_view code_block, bool is_strict) {
  const auto lines = util::lines(code_block);
  is_strict = is_strict || (!lines.empty() && !holds_output(lines.front()));
  std::vector<std::uint64_t> signatures;
  for (const std::string_view line : lines) {
    if (line.size() > k_message_bytes || util::trim(line).starts_with("$ ") ||
        (is_strict && !reads_like_error(line)))
      continue;
    if (const auto check = check_signature(line)) signatures.push_back(*check);
    const auto words = message_words(line);
    const size_t length = std::min(words.size(), k_run_words);
    for (size_t at = 0; length >= k_least_words && at + length <= words.size(); ++at) {
      const auto run = std::span(words).subspan(at, length);
      if (!is_everyday(run)) signatures.push_back(signature_of(run));
    }
  }
  return as_bytes(signatures);
}

PrintedErrors::PrintedErrors(std::string_view output, bool has_failed) {
  const std::string plain = without_colours(output);
  const auto lines = error_lines(plain, has_failed);
  m_unusual = unusual_errors(lines);
  for (const std::string_view line : lines) {
    const std::string_view place = place_in(line);
    if (store::is_markdown(place)) continue;
    const std::string extension(util::extension_of(place));
    if (const auto check = check_signature(line); check && !place.empty())
      m_extensions.emplace(*check, extension);
    const auto words = message_words(line);
    for (size_t length = k_least_words; length <= k_run_words; ++length) {
      for (size_t at = 0; at + length <= words.size(); ++at)
        m_extensions.emplace(signature_of(std::span(words).subspan(at, length)), extension);
    }
  }
}

PrintedErrors::Match PrintedErrors::match(std::string_view signatures) const {
  Match found;
  for (std::uint64_t signature = 0; signatures.size() >= sizeof signature;
       signatures.remove_prefix(sizeof signature)) {
    std::memcpy(&signature, signatures.data(), sizeof signature);
    const auto printed = m_extensions.find(signature);
    if (printed == m_extensions.end()) continue;
    ++found.shared;
    if (found.extension.empty()) found.extension = printed->second;
  }
  return found;
}

bool command_matches(std::string_view pattern, std::span<const std::string> words) {
  auto wanted = util::split(pattern, ' ');
  std::erase(wanted, "");
  if (wanted.empty() || words.empty()) return false;
  if (is_wildcard_match(pattern, fmt::to_string(fmt::join(words, " ")))) return true;
  if (!is_wildcard_match(util::file_name_of(wanted.front()), words.front())) return false;
  size_t next = 1;
  for (const std::string& word : words.subspan(1)) {
    if (next < wanted.size() && is_wildcard_match(wanted[next], word)) ++next;
  }
  return next == wanted.size();
}

std::string implied_files(const store::FrontMatter& matter, std::string_view body) {
  static const util::Pattern in_field(R"((?<![\w/:.-])[\w./-]*\.[A-Za-z]\w*(?![\w/]))");
  static const util::Pattern in_text(R"(`\K[\w./-]*\.[A-Za-z]\w*(?=[`:#]))");
  const std::string fields =
      fmt::format("{} {}", fmt::join(matter.list("evidence"), " "), matter.text("expires_when"));
  std::set<std::string_view> files;
  for (const auto& names :
       {in_field.find_all(fields, k_most_implied_files), in_text.find_all(body, k_most_implied_files)}) {
    for (const std::string_view name : names) {
      if (!store::is_markdown(name)) files.insert(name.starts_with("./") ? name.substr(2) : name);
    }
  }
  return fmt::to_string(fmt::join(files, "\n"));
}

}  // namespace bellek::steering
