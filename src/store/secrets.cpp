#include "store/secrets.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include <fmt/format.h>

#include "store/secret_shapes.hpp"
#include "util/literals.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

constexpr std::array k_placeholder_words = {"example", "your",        "xxx",    "***",   "...",
                                            "…",       "redacted",    "change", "dummy", "todo",
                                            "here",    "placeholder", "replace"};
constexpr std::array k_placeholder_values = {
    "password", "pass", "passwd", "pwd",  "secret", "optional", "hashed",   "argon2id", "bcrypt",
    "token",    "none", "null",   "true", "false",  "string",   "required", "parola"};

bool is_placeholder(std::string_view value) {
  static const util::Pattern reference(
      R"((?x) ^(?: [<{\[(] | %[s(\w]\w*[%)]?s?$ | \$[{(] | \$[A-Za-z_]+\d?$ | \$[A-Z_\d]+$
      | [A-Z]+(?:_[A-Z]+)+$ | [A-Za-z_][\w.]*[(\[] | (?:process|os|env|var|self|this|config|settings|secrets|local|data)\. ))");
  const std::string lower = util::ascii_lower(value);
  // In a long random value a short word turns up by chance.
  const auto says = [&](std::string_view word) {
    return (word.size() > 4 || value.size() < 32) && util::contains(lower, word);
  };
  return std::ranges::any_of(k_placeholder_words, says) || util::contains(lower, "xxxxx") ||
         std::ranges::count(k_placeholder_values, lower) > 0 || reference.find(value);
}

bool looks_like_credential(std::string_view value) {
  static const util::Pattern harmless(
      R"((?x) ^(?: [~.]{0,2}/[\w./-]*$ | \w+:// | arn: | [\d.:-]+[a-z]{0,3}\W?$ ))");
  static const util::Pattern mixed(R"((?x) ^(?=.*?[A-Za-z]) (?: .*?\d | .*?[!@\#$%^+].
      | (?:[a-z]{0,3}+[A-Z]++){5} ))");
  static const util::Pattern technical_name(
      R"((?xi) ^(?: argon2|[bs]crypt|pbkdf2|sha-?\d|base64|oauth2|x509|ed25519|[ehr]s\d{3}|[a-z_-]+[_-]v\d ) [a-z\d_-]{0,8} \W?$ )");
  return !technical_name.find(value) && mixed.find(value) && !harmless.find(value) && !is_placeholder(value);
}

std::vector<std::string_view> merge_overlaps(std::vector<std::string_view> parts) {
  std::ranges::sort(parts, {}, [](std::string_view part) { return part.data(); });
  std::vector<std::string_view> merged;
  for (const auto part : parts) {
    if (merged.empty() || part.begin() >= merged.back().end()) {
      merged.push_back(part);
    } else if (part.end() > merged.back().end()) {
      merged.back() = {merged.back().begin(), part.end()};
    }
  }
  return merged;
}

using Kind = SecretShape::Kind;

// Finds where a shape may start, and tries it there. Most texts need no pattern, so each is compiled when it
// first is.
class ShapeFinder {
 public:
  ShapeFinder() : m_starts(list_starts()) {}

  template <typename Visit>
  void for_each_match(std::string_view text, Visit visit) {
    std::array<size_t, k_secret_shapes.size()> ends{};  // of each shape's last match
    for (const auto [offset, literal] : m_starts.find_all(text)) {
      const size_t shape = m_shape_of_start[literal];
      const auto match = offset < ends.at(shape) ? std::nullopt : pattern_of(shape).find(text, offset);
      if (!match) continue;
      ends.at(shape) = static_cast<size_t>(match->end() - text.begin());
      visit(k_secret_shapes.at(shape).kind, *match);
    }
  }

 private:
  std::vector<std::string_view> list_starts() {
    std::vector<std::string_view> starts;
    for (size_t shape = 0; shape < k_secret_shapes.size(); ++shape) {
      std::ranges::copy(util::split(k_secret_shapes.at(shape).starts, '|'), std::back_inserter(starts));
      m_shape_of_start.resize(starts.size(), shape);
    }
    return starts;
  }

  const util::Pattern& pattern_of(size_t shape) {
    std::call_once(m_compiled.at(shape), [&] {
      const auto& [kind, starts, rest] = k_secret_shapes.at(shape);
      const bool starts_word = kind == Kind::token && !starts.starts_with('-');
      m_patterns.at(shape).emplace(fmt::format(R"((?x{})\G{}(?:\Q{}\E){})", kind == Kind::token ? "" : "i",
                                               starts_word ? "(?<![A-Za-z0-9])" : "",
                                               util::replace_all(starts, "|", R"(\E|\Q)"), rest),
                                   util::Pattern::Engine::native);
    });
    return *m_patterns.at(shape);
  }

  std::vector<size_t> m_shape_of_start;
  util::Literals m_starts;
  std::array<std::once_flag, k_secret_shapes.size()> m_compiled;
  std::array<std::optional<util::Pattern>, k_secret_shapes.size()> m_patterns;
};

// `before` is the text that leads up to the value.
bool is_secret(Kind kind, std::string_view value, std::string_view before) {
  if (kind == Kind::token)
    return value.starts_with('-') || !util::contains(util::ascii_lower(value), "xxxxxxxx");
  if (kind == Kind::password) return !is_placeholder(value);
  // A UUID is a secret under a name such as api_key, but a `request_token` is only an id.
  static const util::Pattern uuid(R"(^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\W?$)");
  return looks_like_credential(value) &&
         !(uuid.find(value) && util::contains(util::ascii_lower(util::tail(before, 10)), "token"));
}

}  // namespace

std::vector<std::string_view> find_secrets(std::string_view text) {
  static ShapeFinder finder;
  std::vector<std::string_view> found;
  finder.for_each_match(text, [&](Kind kind, std::string_view value) {
    if (is_secret(kind, value, {text.begin(), value.begin()})) found.push_back(value);
  });
  return merge_overlaps(std::move(found));
}

std::string redact(std::string_view text) {
  std::string result;
  const auto* done = text.begin();
  for (const auto secret : find_secrets(text)) {
    result.append(done, secret.begin()).append(k_redacted);
    result.append(static_cast<size_t>(std::ranges::count(secret, '\n')), '\n');
    done = secret.end();
  }
  result.append(done, text.end());
  if (util::is_printable(result)) return result;
  // A colour code in the middle of a token hides it only until the text is shown.
  const std::string shown = util::printable(result);
  return find_secrets(shown).empty() ? result : redact(shown);
}

std::string sanitised(std::string_view text) {
  return redact(util::printable(text));
}

}  // namespace bellek::store
