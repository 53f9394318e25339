#include "learning/conditions.hpp"

#include <algorithm>

#include "learning/dates.hpp"
#include "util/accents.hpp"
#include "util/clock.hpp"
#include "util/confinement.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::learning {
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
  const size_t space = std::min(text.find_first_of(" :"), text.size());
  const std::string word = util::ascii_lower(text.substr(0, space));
  const auto rest = util::trim(text.substr(std::min(space + 1, text.size())));
  if (word == "changed" || word == "gone") return parse_watch(word == "gone" ? gone : changed, rest);
  const auto date = TRY(parse_date(unquoted(word == "after" ? rest : text)));
  return date ? Condition{after, *date} : Condition{};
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

std::optional<std::string> ConditionChecker::symbol_hash(const Condition& condition) {
  const auto definition = m_read_symbol(condition.subject, *contents(condition.subject), condition.symbol);
  return definition ? std::optional(hash_of(*definition)) : std::nullopt;
}

Result<std::string> ConditionChecker::fingerprint(std::string_view expires_when) {
  const Condition condition = TRY(Condition::parse(expires_when));
  if (const std::string reason = staleness(store::Expiry{std::string(expires_when)}); !reason.empty())
    return fail(Fault::invalid, "it is already true: {}", reason);
  if (condition.type != changed && (condition.type != gone || condition.symbol.empty())) return "";
  const auto& text = contents(condition.subject);
  if (!text) return fail(Fault::invalid, "{} is not a file that can be watched", condition.subject);
  // With the file's hash beside the symbol's, an unchanged file need not be parsed.
  return condition.symbol.empty() ? hash_of(*text)
                                  : hash_of(*text) + "-" + symbol_hash(condition).value_or("");
}

std::string ConditionChecker::watched_staleness(const Condition& condition, std::string_view fingerprint) {
  const auto file = file_named(m_root, condition.subject);
  if (!file || !util::exists(*file)) return condition.subject + " is gone";
  if (condition.type == gone && condition.symbol.empty()) return {};
  const auto& text = contents(condition.subject);
  if (!text || fingerprint.starts_with(hash_of(*text))) return {};
  const auto now = condition.symbol.empty() ? hash_of(*text) : symbol_hash(condition);
  if (!now) return name_of(condition) + " is gone";
  const bool differs = condition.type == changed && !fingerprint.empty() && !fingerprint.ends_with(*now);
  return differs ? name_of(condition) + " changed after this was approved" : "";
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
      return watched_staleness(condition, expiry.fingerprint);
  }
}

std::string ConditionChecker::staleness(const store::Provenance& claim) {
  for (const auto& expiry : store::expiries(claim)) {
    if (std::string reason = staleness(expiry); !reason.empty()) return reason;
  }
  return {};
}

}  // namespace bellek::learning
