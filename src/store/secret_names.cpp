#include "store/secret_names.hpp"

#include <algorithm>
#include <span>

#include "store/secret_words.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

using namespace secret_words;
using util::is_listed;
using Words = std::span<const std::string>;

constexpr size_t k_longest_name = 80;

// Latin letters with accents take two bytes, and so do combining accents.
bool is_name_byte(std::string_view text, size_t at) {
  const auto leads_letter = [](char byte) { return util::contains("\xC3\xC4\xC5\xCC", {&byte, 1}); };
  const char byte = text[at];
  if (static_cast<unsigned char>(byte) < 0x80)
    return is_alphanumeric(byte) || byte == '_' || byte == '.' || byte == '-';
  return leads_letter(byte) || (at > 0 && leads_letter(text[at - 1]));
}

bool has_word(Words words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_listed(word, list); });
}

// What comes before `ending` in a word that was written without a break, as in DBPASS.
std::optional<std::string_view> before_ending(std::string_view word, std::string_view ending) {
  if (!word.ends_with(ending)) return std::nullopt;
  return word.substr(0, word.size() - ending.size());
}

// With the endings for "my", "our", "your" and "its", and the accusative: şifrem, parolasını.
bool is_turkish_password(std::string_view word) {
  for (const std::string_view stem : {"sifre", "parola"}) {
    const size_t at = word.find(stem);
    if (at == std::string_view::npos) continue;
    const auto ending = word.substr(at + stem.size());
    return ending.empty() || is_listed(ending, "m mi miz mizi n ni niz nizi si sini yi leri lari");
  }
  return false;
}

bool is_password_word(std::string_view word) {
  return word.ends_with("password") || word.ends_with("passwd") || word.ends_with("passphrase") ||
         is_listed(word, "passcode masterauth psk passwort kennwort contraseña contrasena senha") ||
         is_turkish_password(word);
}

// "pass", "pwd" and "pw" have other meanings too.
std::optional<SecretRole> role_of_short_password(std::string_view word, std::string_view previous) {
  for (const std::string_view ending : {"pass", "pwd", "pw"}) {
    const auto start = before_ending(word, ending);
    if (!start || is_listed(word, k_not_passwords)) continue;
    const auto owner = start->empty() ? previous : *start;
    if (is_listed(owner, k_other_passes)) return std::nullopt;
    const bool is_sure = owner.empty() || ending == "pwd" || is_listed(owner, k_accounts);
    return is_sure ? SecretRole::password : SecretRole::secret;
  }
  return std::nullopt;
}

std::optional<SecretRole> role_of_key(std::string_view owner) {
  if (is_listed(owner, k_secret_keys)) return SecretRole::secret;
  return is_listed(owner, k_identifiers) || owner.ends_with("pub") ? std::nullopt
                                                                   : std::optional(SecretRole::key);
}

// By the last of `words` and the one before it.
std::optional<SecretRole> role_by_ending(Words words) {
  const std::string_view word = words.back();
  const std::string_view previous = words.size() > 1 ? std::string_view(words[words.size() - 2]) : "";
  if (is_password_word(word)) return SecretRole::password;
  if (const auto role = role_of_short_password(word, previous)) return role;
  if (word == "secret" && is_listed(previous, k_named_secrets)) return SecretRole::key;
  if (const auto start = before_ending(word, "secret"))
    return is_listed(start->empty() ? previous : *start, k_chosen_secrets) ? SecretRole::password
                                                                           : SecretRole::secret;
  if (word.ends_with("token") || is_listed(word, "tokeni tokenim tokenimiz")) {
    const bool is_identifier = is_listed(previous, k_identifiers) || previous == "key";
    return is_identifier ? std::nullopt : std::optional(SecretRole::secret);
  }
  if (const auto start = before_ending(word, "key")) return role_of_key(start->empty() ? previous : *start);
  if (word.starts_with("anahtar") || (word == "keys" && is_listed(previous, k_secret_keys)))
    return role_of_key(previous);
  if (is_listed(word, "credential credentials creds auth authorization") && previous != "o")
    return SecretRole::secret;
  if (is_listed(word,
                "passwords secrets tokens salt pepper sessionid jsessionid phpsessid sid jwt pat license "
                "licence login"))
    return SecretRole::key;
  return std::nullopt;
}

// As in PASSWORD_ADMIN and API_KEY_STRIPE. Such a name proves less.
std::optional<SecretRole> role_by_middle(Words words) {
  for (size_t size = words.size() - 1; size > 0 && size + 2 >= words.size(); --size) {
    if (is_listed(words[size], k_attributes)) return std::nullopt;
    const auto role = role_by_ending(words.first(size));
    if (role == SecretRole::password) return SecretRole::secret;
    if (role == SecretRole::secret && !words[size - 1].starts_with("auth")) return SecretRole::key;
  }
  return std::nullopt;
}

}  // namespace

std::string_view name_around(std::string_view text, size_t offset) {
  size_t begin = offset;
  size_t end = offset;
  while (begin > 0 && offset - begin < k_longest_name && is_name_byte(text, begin - 1)) --begin;
  while (end < text.size() && end - offset < k_longest_name && is_name_byte(text, end)) ++end;
  while (end > offset && (text[end - 1] == '.' || text[end - 1] == '-')) --end;
  return text.substr(begin, end - begin);
}

bool speaks_of_password(std::string_view name) {
  const auto words = words_in_name(name);
  if (words.size() != 1) return false;
  const std::string& word = words.front();
  // Şifrelemek is to encrypt, and şifreli is encrypted.
  if (word.starts_with("sifrel")) return word.starts_with("sifreler");
  return word.starts_with("sifre") || word.starts_with("parola") ||
         is_listed(word, "password passwords passphrase passcode pw");
}

std::string previous_word(std::string_view before) {
  if (before.size() < 2 || !before.ends_with(' ')) return {};
  const auto words = words_in_name(name_around(before, before.size() - 2));
  return words.empty() ? std::string() : words.back();
}

std::optional<SecretRole> role_of(std::string_view name, std::string_view before) {
  std::vector<std::string> words = words_in_name(name);
  while (words.size() > 1 && (is_digit(words.back().front()) || is_listed(words.back(), k_qualifiers)))
    words.pop_back();
  if (words.empty()) return std::nullopt;
  if (words.size() == 1 && (words[0] == "key" || words[0].starts_with("anahtar"))) {
    if (auto earlier = previous_word(before); !earlier.empty())
      words.insert(words.begin(), std::move(earlier));
  }
  const auto role = role_by_ending(words);
  if (!role) {
    // After a dot comes a member of the credential, as in password.length.
    const auto member = words_in_name(name.substr(name.rfind('.') + 1));
    return member.size() < 2 || is_listed(words.back(), "key token") ? std::nullopt : role_by_middle(member);
  }
  const bool is_talk = role == SecretRole::password && has_word(words, k_talk_of_passwords);
  return is_talk ? SecretRole::secret : role;
}

}  // namespace bellek::store
