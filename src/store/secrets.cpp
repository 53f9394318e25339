#include "store/secrets.hpp"

#include <algorithm>
#include <array>

#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

// Credentials that announce themselves. A key that was cut off counts as far as it goes.
constexpr std::string_view k_tokens = R"((?x)
    -----BEGIN[A-Z0-9\ ]*PRIVATE\ KEY[A-Z\ ]*-----
      (?: (?:[\s>]|\\[nr])*+ (?:[A-Za-z0-9+/=]{16,}+ | (?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*+
                                | [A-Za-z0-9+/=]++(?=(?:[\s>]|\\[nr])*+(?:=|-----END))) )++
      (?: (?:[\s>]|\\[nr])*+ -----END[A-Z0-9\ ]*----- )?
  | (?<![A-Za-z0-9])
    (?: gh[pousr]_[A-Za-z0-9]{20,} | github_pat_\w{20,} | gl(?:pat|rt|dt|ptt)-[\w-]{20,}
      | sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,} | sk-[A-Za-z0-9]{20,} | [sr]k_(?:live|test)_[A-Za-z0-9]{16,}
      | whsec_[A-Za-z0-9+/=]{24,} | xox[abeoprs]-[\w-]{10,} | xapp-\d-[\w-]{10,}
      | (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9]) | AIza[\w-]{30,} | ya29\.[\w-]{20,} | GOCSPX-[\w-]{20,}
      | (?:hf|npm|gsk|r8)_[A-Za-z0-9]{30,} | xai-[A-Za-z0-9]{40,} | pypi-AgE[\w-]{30,} | do[opr]_v1_[a-f0-9]{64}
      | dckr_pat_[\w-]{20,} | shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32} | hv[sb]\.[\w-]{24,} | SG\.[\w-]{16,}\.[\w-]{16,}
      | AGE-SECRET-KEY-1[A-Z0-9]{50,} | (?<!-)eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+
      | hooks\.slack\.com/services/\K[A-Z0-9]+/[A-Z0-9]+/[A-Za-z0-9]{16,}
      | discord(?:app)?\.com/api/webhooks/\d+/\K[\w-]{30,} ))";

// Values whose place says that they are a password, whatever they look like.
constexpr std::string_view k_passwords = R"((?xi)
    ://[^\s/:@"'`]{0,200}+:(?!\d++[/?\#])\K[^\s"'`]{1,200}(?=@[\w\[$<{])
  | \ (?:-u|--user)\ ++["']?(?!\d+:|\$)[^\s:"']++:\K[^\s"'`]{3,}+ | \bmysql\w*+\ [^\n]{0,120}?(?<=\ )(?-i:-p)["']?\K[^\s"'`]{3,}+
  | \bsshpass\ ++-p\ *+["']?\K[^\s"'`]{3,}+
  | (?:_password|_passwd|(?<![^\n\ ])(?-i:password)):\ ++\K[^\s"'`]{6,}+(?=\ *+(?:\n|$))
  | (?:password|passwd|passphrase|_pass|_pwd|parola|(?:ş|Ş|s|s\xCC\xA7)ifre)["']?
    (?: [\ \t]*+(?::=|=>|[:=])[\ \t]*+ (?: "\K[^"\n]{3,200}+(?=") | '\K[^'\n]{3,200}+(?=') )
      | =\K[^\s"'`&;,=]{3,}+ ))";

// Values whose place only suggests it, so that they must also look like a credential.
constexpr std::string_view k_assignments = R"((?xi)
    (?: password|passwd|passphrase|pwd|_pass|parola(?:sı|si)?|(?:ş|Ş|s|s\xCC\xA7)ifre(?:si)?
      | secret|token|credentials?
      | (?:api|access|secret|private|account|auth|signing|encryption|license|master)[_\ -]?key(?:_base)? )
    (?: (?: \[\w*+\]\ *+ | (?::\ *+|\ ++)[&\w][\w&'\[\]<>?.|\ ]{0,30}+ ) =\ *+ [brL]?["'`]  # with a type
      | ["'`*]{0,2} [\ \t]*+ (?::=|=>|[:=]|(?<=password\ )is\ ) \*{0,2} [\ \t]*+ ["'`]?
      | [\ \t]++ L?" )  # as after #define
    \K [^\s"'`&;,]{6,}+
  | \b(?:bearer|authorization:\ *(?:basic|token))\ ++ \K [\w.~+/=-]{12,}+
  | (?:parola(?:m|mız|miz|sı|si)|(?:ş|Ş|s|s\xCC\xA7)ifre(?:m|miz|si))\ ++ ["'`]? \K [^\s"'`&;,]{6,}+
  | \ --(?:password|token|api-key)\ ++ ["']? \K [^\s"'`]{6,}+ )";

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

}  // namespace

std::vector<std::string_view> find_secrets(std::string_view text) {
  static const util::Pattern tokens(k_tokens, util::Pattern::Engine::native);
  static const util::Pattern passwords(k_passwords, util::Pattern::Engine::native);
  static const util::Pattern assignments(k_assignments, util::Pattern::Engine::native);
  std::vector<std::string_view> found;
  for (const auto token : tokens.find_all(text)) {
    if (token.starts_with('-') || !util::contains(util::ascii_lower(token), "xxxxxxxx"))
      found.push_back(token);
  }
  std::ranges::remove_copy_if(passwords.find_all(text), std::back_inserter(found), is_placeholder);
  const auto is_secret = [&](std::string_view value) {
    // A UUID is a secret under a name such as api_key, but a `request_token` is only an id.
    static const util::Pattern uuid(R"(^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\W?$)");
    const auto before = util::tail(text.substr(0, static_cast<size_t>(value.data() - text.data())), 10);
    return looks_like_credential(value) &&
           !(uuid.find(value) && util::contains(util::ascii_lower(before), "token"));
  };
  std::ranges::copy_if(assignments.find_all(text), std::back_inserter(found), is_secret);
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
