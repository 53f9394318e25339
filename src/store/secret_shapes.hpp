#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace bellek::store {

// What a secret looks like: one of some literals, and then a pattern.
struct SecretShape {
  enum class Kind : std::uint8_t {
    token,       // announces itself; it starts a word, and its case matters
    password,    // its place says what it is, whatever it looks like
    assignment,  // its place only suggests it, so it must also look like a credential
  };

  Kind kind;
  std::string_view starts;  // separated by |
  std::string_view rest;    // spaces are ignored, and \K marks where the secret begins
};

// clang-format off
inline constexpr auto k_secret_shapes = [] {
  using enum SecretShape::Kind;
  return std::to_array<SecretShape>({
      // A key that was cut off counts as far as it goes.
      {token, "-----BEGIN", R"([A-Z0-9\ ]*PRIVATE\ KEY[A-Z\ ]*-----
          (?: (?:[\s>]|\\[nr])*+ (?:[A-Za-z0-9+/=]{16,}+ | (?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]*+
                                    | [A-Za-z0-9+/=]++(?=(?:[\s>]|\\[nr])*+(?:=|-----END))) )++
          (?: (?:[\s>]|\\[nr])*+ -----END[A-Z0-9\ ]*----- )?)"},
      {token, "ghp_|gho_|ghu_|ghs_|ghr_|sk-", "[A-Za-z0-9]{20,}"},
      {token, "github_pat_", R"(\w{20,})"},
      {token, "glpat-|glrt-|gldt-|glptt-|ya29.|GOCSPX-|dckr_pat_", R"([\w-]{20,})"},
      {token, "sk-ant-|sk-proj-|sk-svcacct-|sk-admin-|sk-or-", R"([\w-]{16,})"},
      {token, "sk_live_|sk_test_|rk_live_|rk_test_", "[A-Za-z0-9]{16,}"},
      {token, "whsec_", "[A-Za-z0-9+/=]{24,}"},
      {token, "xox", R"([abeoprs]-[\w-]{10,})"},
      {token, "xapp-", R"(\d-[\w-]{10,})"},
      {token, "AKIA|ASIA", "[A-Z0-9]{16}(?![A-Za-z0-9])"},
      {token, "AIza|pypi-AgE", R"([\w-]{30,})"},
      {token, "hf_|npm_|gsk_|r8_", "[A-Za-z0-9]{30,}"},
      {token, "xai-", "[A-Za-z0-9]{40,}"},
      {token, "doo_v1_|dop_v1_|dor_v1_", "[a-f0-9]{64}"},
      {token, "shpat_|shpca_|shppa_|shpss_", "[a-fA-F0-9]{32}"},
      {token, "hvs.|hvb.", R"([\w-]{24,})"},
      {token, "SG.", R"([\w-]{16,}\.[\w-]{16,})"},
      {token, "AGE-SECRET-KEY-1", "[A-Z0-9]{50,}"},
      {token, "eyJ", R"((?<!-eyJ) [\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)"},
      {token, "hooks.slack.com/services/", R"(\K[A-Z0-9]+/[A-Z0-9]+/[A-Za-z0-9]{16,})"},
      {token, "discord", R"((?:app)?\.com/api/webhooks/\d+/\K[\w-]{30,})"},

      {password, "://", R"([^\s/:@"'`]{0,200}+:(?!\d++[/?\#])\K[^\s"'`]{1,200}(?=@[\w\[$<{]))"},
      {password, " -u | --user ", R"(\ *+["']?(?!\d+:|\$)[^\s:"']++:\K[^\s"'`]{3,}+)"},
      {password, "mysql", R"((?<!\wmysql) \w*+\ [^\n]{0,120}?(?<=\ )(?-i:-p)["']?\K[^\s"'`]{3,}+)"},
      {password, "sshpass", R"((?<!\wsshpass) \ ++-p\ *+["']?\K[^\s"'`]{3,}+)"},
      {password, "_password:|_passwd:|password:",
       R"((?<=_password:|_passwd:|(?<![^\n\ ])(?-i:password):) \ ++\K[^\s"'`]{6,}+(?=\ *+(?:\n|$)))"},
      {password, "password|passwd|passphrase|_pass|_pwd|parola|şifre|Şifre|sifre|s\u0327ifre", R"re(["']?
          (?: [\ \t]*+(?::=|=>|[:=])[\ \t]*+ (?: "\K[^"\n]{3,200}+(?=") | '\K[^'\n]{3,200}+(?=') )
            | =\K[^\s"'`&;,=]{3,}+ ))re"},

      {assignment, "password|passwd|passphrase|pwd|_pass|parola|şifre|Şifre|sifre|s\u0327ifre|secret|token|credential"
                   "|api|access|private|account|auth|signing|encryption|license|master",
       R"((?: (?<=word|wd|phrase|_pass|secret|token) | (?<=parola|ifre)(?:sı|si)? | (?<=credential)s?
            | [_\ -]?key(?:_base)? )
          (?: (?: \[\w*+\]\ *+ | (?::\ *+|\ ++)[&\w][\w&'\[\]<>?.|\ ]{0,30}+ ) =\ *+ [brL]?["'`]  # with a type
            | ["'`*]{0,2} [\ \t]*+ (?::=|=>|[:=]|(?<=password\ )is\ ) \*{0,2} [\ \t]*+ ["'`]?
            | [\ \t]++ L?" )  # as after #define
          \K [^\s"'`&;,]{6,}+)"},
      {assignment, "bearer|authorization:",
       R"((?: (?<=\bbearer) | (?<=\bauthorization:)\ *(?:basic|token) ) \ ++ \K [\w.~+/=-]{12,}+)"},
      {assignment, "parola|şifre|Şifre|sifre|s\u0327ifre", R"((?:m|mız|miz|sı|si)\ ++ ["'`]? \K [^\s"'`&;,]{6,}+)"},
      {assignment, " --password | --token | --api-key ", R"(\ *+ ["']? \K [^\s"'`]{6,}+)"},
  });
}();
// clang-format on

}  // namespace bellek::store
