#include "recall/conditions.hpp"

#include <algorithm>

#include "git/checkout.hpp"
#include "recall/dates.hpp"
#include "util/clock.hpp"
#include "util/files.hpp"
#include "util/hash.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::recall {
namespace {

using enum Condition::Type;

// It starts with a letter, so that no reader of YAML takes it for a number.
std::string hash_of(std::string_view text) {
  return "h" + util::hex(util::hash(text)).substr(0, 12);
}

std::string_view unquoted(std::string_view text) {
  const bool quoted =
      text.size() > 2 && util::contains("`\"'", text.substr(0, 1)) && text.back() == text.front();
  return quoted ? text.substr(1, text.size() - 2) : text;
}

Result<Condition> parse_watch(Condition::Type type, std::string_view rest) {
  const auto watched = unquoted(rest);
  // Words with no sign of a file among them are prose: `changed by the vendor`.
  if (watched == rest && util::contains(rest, " ") &&
      !fs::path(rest.substr(0, rest.find('#'))).has_extension())
    return Condition{};
  const size_t mark = std::min(watched.find('#'), watched.find("::"));
  const fs::path path = fs::path(watched.substr(0, mark)).lexically_normal();
  if (path.empty() || path.is_absolute() || *path.begin() == "..")
    return fail(Fault::invalid, "'{}' is not a path inside the project", watched);
  if (watched.find_first_of("*?,") != std::string_view::npos ||
      (util::contains(path.string(), ":") && path.has_extension())) {
    return fail(Fault::invalid, "'{}' must be one file, or file#symbol", watched);
  }
  if (util::contains(path.extension().string(), " ") || path.string().ends_with('.')) return Condition{};
  const auto symbol = watched.substr(std::min(watched.find_first_not_of("#:", mark), watched.size()));
  return Condition{type, path.string(), std::string(symbol)};
}

// A word that is surely a file, unlike `stripe.com`, `Node.js`, `v2.0` and `TCP/IP`.
constexpr std::string_view k_file_word = R"(
    (?: `[^`]+` | (?! \w+:// | (?-i:[A-Z][a-z]+\.js|[A-Z]*\.NET)\b | [\w.-]+\.(?:com|org|net|io|dev|ai|co|app|tr|g|e)\b )
        (?: [\w./@-]* \.[a-z]\w{0,9} | (?:[\w.-]+/)* (?-i:[A-Z][a-z]+file) ) (?: (?:\#|::)[\w.:]*\w )? (?![\w/]) ))";

util::Pattern pattern_of(std::string_view source) {
  return util::Pattern("(*UTF)(*UCP)(?xi)" + util::replace_all(source, "FILE", k_file_word));
}

// `when a.py changes`, `a.py silinince`; prose for any other sentence.
Result<Condition> parse_sentence(std::string_view text) {
  if (!util::contains(text, ".") && !util::contains(text, "file") && !util::contains(text, "`"))
    return Condition{};
  static const util::Pattern file = pattern_of(R"(^ (?:(?:when|whenever|if|once|until|after|on|eğer)\ )?
      (?: (?:the\ )?(?:file\ )? \K FILE (?=\ ) | (?:any\ )?change[ds]?\ (?:(?:to|in|of)\ )? \K FILE $ ))");
  static const util::Pattern changes = pattern_of(R"(^(?:\ (?:file|dosyası))? (?: $ | \ (?:changes
      | (?:(?:is|gets|has|has\ been)\ )?(?:changed|modified|edited|updated) | (?:de[gğ]i[sş]|g[uü]ncellen)\w+ (?:\ (?:zaman|sonra|kadar))? )$))");
  static const util::Pattern goes =
      pattern_of(R"(^(?:\ (?:file|dosyası))?\ (?: goes\ away | no\ longer\ exists
      | (?:(?:is|gets|has\ been)\ )?(?:deleted|removed|gone) | (?:silin|kald[ıi]r[ıi]l)\w+ (?:\ (?:zaman|sonra|kadar))? )$)");
  const auto path = file.find(text);
  if (!path) return Condition{};
  const std::string_view verb(path->end(), text.end());
  if (changes.find(verb)) return parse_watch(changed, *path);
  return goes.find(verb) ? parse_watch(gone, *path) : Condition{};
}

// What is left of `until 2027-03-14` or `14 Mart 2027'den sonra`.
std::string_view without_date_words(std::string_view text) {
  static const util::Pattern lead(
      R"((?i)^(?:(?:expires|valid) )?(?:after|until|till|through|on|by|from)[: ]\s*)");
  static const util::Pattern tail(
      R"((?xi) (?<=\d) (?: (?:'|’)?[dty]?[ae]n?\b )? (?:\ tarihin\w+)? (?:\ (?:sonra\S*|itibaren|kadar|dek))? $)");
  text.remove_prefix(lead.find(text).value_or("").size());
  text.remove_suffix(tail.find(text).value_or("").size());
  return unquoted(text);
}

// Nothing if it leads outside the project.
std::optional<fs::path> file_named(const fs::path& root, const std::string& path) {
  for (const auto& spelling : util::accent_forms(path)) {
    if (util::exists(root / spelling)) return util::target_inside(root / spelling, root);
  }
  return util::target_inside(root / path, root);
}

std::string name_of(const Condition& condition) {
  return condition.symbol.empty() ? condition.subject : condition.subject + "#" + condition.symbol;
}

}  // namespace

Result<Condition> Condition::parse(std::string_view text) {
  if (text.starts_with(store::k_superseded))
    return Condition{superseded, std::string(text.substr(store::k_superseded.size()))};
  if (text.ends_with('.') && !text.ends_with("..")) text.remove_suffix(1);
  const size_t space = std::min(text.find_first_of(" :"), text.size());
  const std::string word = util::ascii_lower(text.substr(0, space));
  const auto rest = util::trim(text.substr(std::min(space + 1, text.size())));
  if (word == "changed" || word == "gone") return parse_watch(word == "gone" ? gone : changed, rest);
  if (const auto date = TRY(parse_date(without_date_words(text)))) return Condition{after, *date};
  return util::find_invalid_utf8(text) == std::string_view::npos ? parse_sentence(text) : Condition{};
}

const Result<std::string>& ConditionChecker::contents(const std::string& path) {
  const auto [found, is_new] = m_contents.try_emplace(path);
  if (!is_new) return found->second;
  const auto file = file_named(m_root, path);
  if (!file) return found->second = fail(Fault::invalid, "{} leads outside the project", path);
  // A checkout on another system may have other line ends.
  return found->second = util::read_file(*file).map(
             [](const std::string& bytes) { return util::replace_all(bytes, "\r\n", "\n"); });
}

std::optional<std::string> ConditionChecker::symbol_hash(const Condition& condition,
                                                         std::string_view source) const {
  const auto definition = m_read_symbol(condition.subject, source, condition.symbol);
  return definition ? std::optional(hash_of(*definition)) : std::nullopt;
}

Result<std::string> ConditionChecker::fingerprint(std::string_view expires_when) {
  const Condition condition = TRY(Condition::parse(expires_when));
  if (const std::string reason = staleness(store::Expiry{std::string(expires_when)}); !reason.empty())
    return fail(Fault::invalid, "it is already true: {}", reason);
  if (condition.type != changed && (condition.type != gone || condition.symbol.empty())) return "";
  const auto& text = contents(condition.subject);
  if (!text && git::is_left_out(m_root / condition.subject))
    return fail(Fault::invalid, "{} is left out of this sparse checkout", condition.subject);
  if (!text) return fail(Fault::invalid, "{} is not a file that can be watched", condition.subject);
  return fingerprint_of(condition, *text);
}

std::string ConditionChecker::fingerprint_of(const Condition& condition, std::string_view source) const {
  // With the file's hash beside the symbol's, an unchanged file need not be parsed.
  return condition.symbol.empty() ? hash_of(source)
                                  : hash_of(source) + "-" + symbol_hash(condition, source).value_or("");
}

std::string ConditionChecker::doubt_about(const store::Expiry& expiry) {
  const Condition condition = Condition::parse(expiry.when).value_or(Condition{superseded});
  if (condition.type == prose) {
    static const util::Pattern file = pattern_of(R"((?<![\w./@:-]) (?!`) FILE)");
    const bool names_file = file.find(util::valid_utf8(expiry.when)).has_value();
    static const util::Pattern year(
        R"((?i)\b(?:after|until|end of|Q[1-4]) (?:19|20)\d\d\W*$|^(?:19|20)\d\d\S* (?:sonra|sonunda|kadar))");
    if (!names_file && !find_date(expiry.when) && !year.find(expiry.when)) return {};
    return fmt::format(
        "this is read as prose, which never comes true by itself; to have it checked, write `{}`",
        names_file ? "changed PATH" : "after YYYY-MM-DD");
  }
  if (condition.type != changed || !expiry.fingerprint.empty() || !staleness(expiry).empty()) return {};
  if (util::is_directory(m_root / condition.subject))
    return condition.subject + " is a folder; name one file to watch";
  return fmt::format(
      "it has no fingerprint, so {} is compared with what it was when this page last changed; `bellek "
      "confirm PAGE` records one",
      condition.subject);
}

std::string ConditionChecker::watched_staleness(const Condition& condition, const store::Expiry& expiry) {
  const auto file = file_named(m_root, condition.subject);
  if (file && git::is_left_out(*file)) return {};
  if (!file || !util::exists(*file)) return condition.subject + " is gone";
  if (condition.type == gone && condition.symbol.empty()) return {};
  const bool was_approved = !expiry.fingerprint.empty();
  const std::string then = was_approved ? expiry.fingerprint : m_read_baseline(expiry);
  const auto& text = contents(condition.subject);
  if (!text || then.starts_with(hash_of(*text))) return {};
  const auto now = condition.symbol.empty() ? hash_of(*text) : symbol_hash(condition, *text);
  if (!now) return name_of(condition) + " is gone";
  if (condition.type != changed || then.empty() || then.ends_with(*now)) return {};
  return fmt::format("{} changed after this was {}", name_of(condition),
                     was_approved ? "approved" : "written");
}

std::string ConditionChecker::staleness(const store::Expiry& expiry) {
  const Condition condition = Condition::parse(expiry.when).value_or(Condition{});
  switch (condition.type) {
    case prose:
      return {};
    case superseded:
      return expiry.when;
    case after:
      return util::today() > condition.subject ? "it was to hold until " + condition.subject : "";
    default:
      return watched_staleness(condition, expiry);
  }
}

std::string ConditionChecker::staleness(const store::Provenance& claim) {
  for (const auto& expiry : store::expiries(claim)) {
    if (std::string reason = staleness(expiry); !reason.empty()) return reason;
  }
  return {};
}

}  // namespace bellek::recall
