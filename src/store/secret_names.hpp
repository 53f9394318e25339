#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "store/secret_values.hpp"

namespace bellek::store {

// Every name of a credential holds one of these, in either ASCII case. They are separated by |.
inline constexpr std::string_view k_name_stems =
    "pass|pwd|_pw|.pw|-pw|pw=|pw:|pw |psk|secret|token|key|cred|auth|salt|pepper"
    "|sessid|sessionid|.sid|jwt|_pat|sonar.login|licen|parola|ifre|İfre|ıfre|anahtar|kennwort|contrase|senha";

// A variable, a setting, a flag or a word of a sentence that names a credential.
struct SecretName {
  std::string_view text;
  SecretRole role;
};

// The whole name that the byte at `offset` is part of, as a view into `text`. A very long one is cut.
std::string_view name_around(std::string_view text, size_t offset);

// Whether it is the plain word for a password, in any of its forms: passwords, şifreyi, parolasıyla.
bool speaks_of_password(std::string_view name);

// The last word of `before` in lower case, if that text ends in one blank. Otherwise it is empty.
std::string previous_word(std::string_view before);

// What a value of this name would be. The last words decide: db_password is a password, and password_file is
// nothing. `before` is the text that leads up to the name, for those of two words such as "API key".
std::optional<SecretRole> role_of(std::string_view name, std::string_view before);

// The secrets that a name labels: the value after it, or the column under it in a Markdown table. `name` and
// the results are views into `text`. It reads a bounded part of the text, unless that holds secrets.
std::vector<std::string_view> secrets_labelled(std::string_view text, const SecretName& name);

// The unmistakable passwords in the sentence around `word`, before it or after it. It reads a bounded part of
// the text.
std::vector<std::string_view> passwords_in_sentence(std::string_view text, std::string_view word);

}  // namespace bellek::store
