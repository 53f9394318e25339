#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Whether a value is a secret depends on what it is said to be, on where it stands, and on how it looks. The
// less the first two prove, the more the look must:
//
//                 literal               line           code, prose
//   password      any word or phrase    a rare word    letters with digits or symbols
//   secret        eight or more letters with digits or symbols
//   key           sixteen or more random characters
//
// Apart from its name, a password must look like nothing else, as Poyraz4471! does.
// References, expressions, paths and placeholders are never secrets.
namespace bellek::store {

enum class SecretRole : std::uint8_t {
  password,  // a person may have chosen it
  secret,    // such as a token or an API key
  key,       // may as well be an identifier
  token,     // its own prefix announces it
};

enum class ValuePlace : std::uint8_t {
  literal,  // it cannot be a variable: in quotes, in a URL, in an element
  line,     // bare and last, as in YAML or a note
  code,     // where a variable or another name is likelier
  prose,    // in the middle of a sentence
  apart,    // anywhere in a sentence that speaks of a password
};

bool is_secret(SecretRole role, ValuePlace place, std::string_view value);
// Whether it looks like the output of a password generator, signs and all.
bool is_generated(std::string_view value);
// Whether it may be a ticket, an error code, a month or a product's version: PROJ-1423, HTTP401, Windows2019.
bool is_citation(std::string_view value);

// The words and numbers of a name, in lower case and with Turkish letters in their plain forms.
std::vector<std::string> words_in_name(std::string_view name);

inline bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}
inline bool is_upper(char byte) {
  return byte >= 'A' && byte <= 'Z';
}
inline bool is_lower(char byte) {
  return byte >= 'a' && byte <= 'z';
}
inline bool is_alphanumeric(char byte) {
  return is_digit(byte) || is_upper(byte) || is_lower(byte);
}

}  // namespace bellek::store
