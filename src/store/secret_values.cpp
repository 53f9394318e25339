#include "store/secret_values.hpp"

#include <algorithm>
#include <array>

#include "store/secret_pattern.hpp"
#include "store/secret_words.hpp"
#include "util/text.hpp"

namespace bellek::store {
namespace {

using namespace secret_words;
using util::is_listed;
using Pattern = SecretPattern;
using WordList = std::vector<std::string>;

constexpr size_t k_shortest_password = 4;
constexpr size_t k_shortest_bare_password = 6;
constexpr size_t k_shortest_secret = 8;
constexpr size_t k_shortest_noise = 12;
constexpr size_t k_shortest_key = 16;

bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

bool has_any(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != std::string_view::npos;
}

std::string with_plain_letters(std::string_view text) {
  constexpr std::u32string_view turkish = U"çğıöşüÇĞİÖŞÜ";
  constexpr std::string_view plain = "cgiosuCGIOSU";
  std::string result;
  while (!text.empty()) {
    const auto [letter, size] = util::decode(text);
    if (const size_t at = turkish.find(letter); at != std::u32string_view::npos) {
      result += plain[at];
    } else if (letter < 0x300 || letter > 0x36F) {  // those are combining accents
      result += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return result;
}

// A word starts at a number's edge, and at the capitals of fooBar and HTTPServer.
bool starts_word(std::string_view text, size_t at) {
  if (is_digit(text[at]) != is_digit(text[at - 1])) return true;
  return is_upper(text[at]) && (!is_upper(text[at - 1]) || (at + 1 < text.size() && is_lower(text[at + 1])));
}

bool has_word(const WordList& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_listed(word, list); });
}

bool is_number(std::string_view word) {
  return std::ranges::all_of(word, is_digit);
}

bool is_pronounceable(std::string_view word) {
  size_t consonants = 0;
  size_t vowels = 0;
  for (const char letter : word) {
    consonants = util::contains("aeiouy", {&letter, 1}) ? 0 : consonants + 1;
    if (consonants == 5) return false;
    vowels += consonants == 0 ? 1 : 0;
  }
  return word.size() >= 4 && vowels * 6 >= word.size();
}

size_t bytes_in_words(const WordList& words) {
  size_t count = 0;
  for (const auto& word : words)
    count += is_pronounceable(word) || is_listed(word, "get set key api id") ? word.size() : 0;
  return count;
}

// Cases and digits alternate far more often than in a name.
bool is_scrambled(std::string_view value, const WordList& words) {
  const auto scraps = static_cast<size_t>(std::ranges::count_if(words, [](const std::string& word) {
    return word.size() <= 2 && !is_listed(word, "id db my is to of in on by as at no js ui io");
  }));
  const auto separators = static_cast<size_t>(
      std::ranges::count_if(value, [](char byte) { return has_any({&byte, 1}, "_-./: "); }));
  return scraps >= 3 + 2 * separators && scraps * 7 >= value.size() &&
         bytes_in_words(words) * 3 < value.size() * 2;
}

// Long, in the alphabet of some encoding, and mostly not made of words.
bool is_random(std::string_view value, const WordList& words) {
  static const Pattern hexadecimal(R"(^(?:0x)?(?=.*?\d)(?=.*?[a-fA-F])[0-9a-fA-F-]{16,}+$)");
  static const Pattern encoded(R"(^(?=.*?[A-Za-z\d+%]{10})(?!/[a-z]++/)[\w+/.~%:|-]++=*+$)");
  static const Pattern one_case(R"(^(?=(?:\D*+\d++){2})(?:[a-z\d]{20,}+|[A-Z\d]{20,}+)=*+$)");
  if (value.size() < k_shortest_key || !encoded.find(value))
    return value.size() >= k_shortest_key && hexadecimal.find(value);
  if (hexadecimal.find(value) || one_case.find(value) || is_scrambled(value, words)) return true;
  return bytes_in_words(words) * 2 < value.size() && words.size() * 6 > value.size() &&
         std::ranges::count_if(words, is_number) + std::ranges::count_if(value, is_upper) > 2;
}

// What a generator makes from every printable character. Any mark of a template or of code may turn up in it
// by chance.
bool is_noise(std::string_view value, const WordList& words) {
  static const Pattern noise(
      R"((?x) ^ (?!.*(?:\[\^?\w-\w|\\[dswux]|\(\?[:=!]|\[redacted\]|["'`]) | \$[{(] | \{\{ | [a-z_]\w*+[.(\[].*[)\]][,;]?$ )
      (?: (?=(?:.*?\d){2}) (?=(?:.*?[!@\#$%^&*]){3}) [\ -~]{40,}+
        | (?=(?:.*?[A-Z]){2}) (?=(?:.*?[a-z]){2}) (?=.*?[!@\#%^&*~]) (?=(?:.*?\W){2}) [!-~]{12,}+ ) $)");
  return value.size() >= k_shortest_noise && bytes_in_words(words) * 5 < value.size() * 2 &&
         words.size() * 4 > value.size() && noise.find(value);
}

// Something that is filled in later, or that was left out.
bool is_template(std::string_view value) {
  static const Pattern marks(
      R"((?x) \$\{[\w!\#\ ] | \$\([\w\ ] .* (?:\)|$) | \{\{ | [\#%]\{\w | \{[\w.\[\]()'"!:]*\} | <%
      | ^\{.*\}$ | ^<[^<>]*>$ | <[a-zA-Z][a-zA-Z_\ -]*> | ^<[a-zA-Z_-]+$ | ^\[[^\[\]]*\]$ | ^\([a-zA-Z\ ]*\)$ | ^<<
      | %\(\w+\) | %\.\*s | ^%(?![A-Z]?[a-z]++\d\d)\w+%$ | ^%[\w.]+\( | (?:^|[^A-Za-z0-9])%[-.\d*]*[sdvq](?![A-Za-z0-9]) | ^@[\w.]+@$ | ^__\w+__$
      | ^\$\d$ | \\\(\w+\) | \[redacted\] | \.\.\. | … | \*\*\* | •• | (?i:x{5}) )");
  static const Pattern variable(R"((?x) ^\\?\$ (?: env: )? (?: [A-Z_][A-Z_\d]* | [A-Za-z_]+\d? )
      (?: $ | -> | :: | [.\[(/:$\\] ) | ^[A-Za-z_.-]*[_:/-]\$[A-Za-z_]+$ )");
  return marks.find(value) || variable.find(value);
}

// A path, an address, a quantity, a version or a pattern.
bool is_other_data(std::string_view value, bool random) {
  static const Pattern other(
      R"((?x) ^[a-z][a-z\d+.-]*:// | ^(?:arn|urn|vault|env|file|classpath|ref|secretsmanager|ssm): | ^ENC[(\[]
      | ^[A-Za-z]:\\ | ^[~.]{1,2}/ | ^[\w./\\-]+\.(?:pem|key|crt|p12|pfx|jks|txt|json|ya?ml|toml|env|conf|md|html|php|py|[jt]sx?|go|rs|gpg|pub)$
      | ^[\w.+-]+@[a-z\d.-]+\.(?:com|org|net|io|dev|local|test|tr)$ | ^0x[0-9a-fA-F]{1,8}[uUlL]*$ | ^0x[0-9a-fA-F]{40}$
      | ^[v^~<>=-]*\d+[.:,_/-][\d.:,_/TZ+x*-]*$ | ^-\d+$ | ^v\d+\.\d+\.\d | ^-?\d+\.\d+e[+-]?\d+$ | ^\d[\d.]*(?:ms|[smhdkLf%]|px|r?em|[kKMG]i?B?|min|days?|(?:gün|kez|saat|hane)[a-zü]*|-?bits?|-[a-z]+)$
      | ^\^.*[+*\])]\$$ | \\[dswSW][+*{] | \[\^?\w-\w | \(\?[:=!i] | \.[*+](?:\\?\)|$) | ^(?:\\x[0-9a-fA-F]{2}|\\[0nrt])+$ )");
  static const Pattern path(R"(^[\w.@-]*(?:/[\w.@*-]+){2,}/?$|^/[\w.-]+/?$)");
  static const Pattern version(
      R"((?x) ^(?:workspace:|npm:(?:\S+@)?)? (?: (?:[\^~]|[<>=~]=)\d++\.\d++\.[\dx] | [v=]?\d++\.\d++\.\d++(?:[-+]\w[\w.+-]*+)?$
      | v?\d++(?:\.\d++){1,3}[-.]?(?i:alpha|beta|rc|dev|pre|post|snapshot|release|final|[abm](?=\d))[\d.-]*+$ ))");
  return other.find(value) || version.find(value) || (!random && path.find(value));
}

// What a program computes, or the stretch between two strings that was taken for one.
bool is_expression(std::string_view value) {
  static const Pattern between_strings(R"(^[+.,].*[+.,]$|^[),;\]}>].*[,(:=\[+]$|^\\[nrt]|^O\(.*\)$)");
  static const Pattern call(
      R"((?x) ^[&*!@(\[]*+ [A-Za-z_][\w$]*+ (?: (?:[?!]?\.|->|::|\\) [A-Za-z_$][\w$]*+ )*+ (?:[!?]|::|\?\.)?
      (?: [(\[<{] (?: [\w$&*.,:=@>'"\[\]()<?!/+-]*[)\]>,'"(\[] | [A-Za-z_$&*.:{\[-]* ) [;!?]? $ | \(\) | [(\[]\\?["'] ))");
  return between_strings.find(value) || call.find(value);
}

// Outside a literal, the punctuation of code and of Markdown is taken for just that.
bool is_syntax(std::string_view value, ValuePlace place) {
  static const Pattern operand(
      R"((?x) ^ (?: [\\&*!@:(\[{]++ | \.\.?) [A-Za-z_][A-Za-z_.:>-]*+\d? [)\]}]* $ | ^--?[A-Za-z]
      | ^[&*]*+\[[\w;]*\][\w.]*+ (?:$|[({]) | ^[A-Za-z_]\w*+ (?: (?:[?!]\.|->|::) [A-Za-z_]\w*+ [.\w]*+ )++ [!?]? $
      | ^[a-z_][A-Za-z_.]*+ (?: [!?*] | \+\+ | [+*|?=]{1,2}[A-Za-z_.]++ ) $ | ^[A-Z]++(?:_[A-Z]*+\d*+)++$
      | ^[A-Za-z_.]{3,}+[(\[] | ^[a-z_]\w*+\.[\w.]++[(\[] | \]\( | ^\( (?:\[|.*\)$) | => | \*\*$ | ^![01]\W | ^[A-Za-z_.\#]++=$ | \w\?\.\w )");
  static const Pattern punctuation(
      R"([()\[\]{}<>,;|\\]|=[^=]|&&|^[a-z_$]\w*+(?:[?!]?\.[A-Za-z_$]\w*+)++$|^[\w.]++/[\d./]++$)");
  static const Pattern strong(R"(^(?=.*?[A-Z])(?=.*?[a-z])(?=.*?\d).*?[!@#$%^&*])");
  if (place == ValuePlace::literal) return false;
  const bool allows_punctuation =
      place == ValuePlace::line || (place == ValuePlace::prose && strong.find(value));
  return operand.find(value) || (!allows_punctuation && punctuation.find(value));
}

bool names_a_credential(const WordList& words) {
  static const auto stems = util::split(k_credential_stems, ' ');
  const auto has_stem = [](const std::string& word) {
    return std::ranges::any_of(stems, [&](std::string_view stem) { return util::contains(word, stem); });
  };
  return has_word(words, k_credential_words) || std::ranges::any_of(words, has_stem) ||
         (words.size() == 1 && words.front().ends_with("pass"));
}

// Without the names of algorithms and encodings, whose digits say nothing.
std::string without_technical_terms(std::string_view value) {
  static const Pattern term(R"((?x) (?: (?<![A-Za-z0-9]) | (?<=[a-z])(?=[A-Z]) )
      (?i: argon2(?:id|i|d)? | pbkdf2 | sha-?(?:1|224|256|384|512) | md5 | base(?:32|58|64) | b64 | oauth[12] | x509 | pkcs\d\d?
         | (?:ed|x|curve)25519 | [ehpr]s(?:256|384|512) | aes-?(?:128|256) | rsa-?\d{4} | utf-?(?:8|16|32) | u?int(?:8|16|32|64)
         | [ui](?:8|16|32|64) | v\d | s3 | ec2 | k8s | i18n | 2fa | auth0 | 1password | latin1 | win32 | socks5 | ipv[46] )
      (?![a-z0-9]) )");
  std::string rest(value);
  for (auto found = term.find(value); found;) {
    const auto at = static_cast<size_t>(found->data() - value.data());
    rest.replace(at, found->size(), found->size(), '_');
    found = term.find(value, at + found->size());
  }
  return rest;
}

// Whether digits or symbols make it more than a name. One digit after a word only numbers a variable.
bool is_mixed(std::string_view value, const WordList& words) {
  static const Pattern numbered_name(
      R"(^[a-z_]+\d?(?:[A-Z_.-][A-Za-z_.-]*+\d?)++$|^[A-Z]+\d?(?:[_-]++[A-Z]*+\d?)++$|^[a-zA-Z]{1,3}\d$)");
  static const Pattern symbol(R"(.[!@#$%^&*+=~?].|^[A-Z].*[!@#$%^&*+]$)");
  static const Pattern rules(R"(^[a-z_]+(?:[|:,][a-z_]+\d?|:\d+)++$)");
  const std::string rest = without_technical_terms(value);
  if (is_scrambled(rest, words_in_name(rest))) return true;
  if (numbered_name.find(rest) || rules.find(rest)) return false;
  if (words.size() == 2 && is_lower(value.front()) && words[1].size() == 1 &&
      (is_listed(words[0], k_ordinary) || names_a_credential(words)))
    return false;
  if (words.size() == 1 && is_listed(words[0], k_ordinary)) return false;
  if (std::ranges::any_of(rest, is_digit)) return true;
  return symbol.find(rest) && (std::ranges::any_of(rest, is_upper) || !names_a_credential(words));
}

// Such as your-api-key-123. A stand-in counts only as a whole word of a name: Exchange2027! has none.
bool is_stand_in(std::string_view value, const WordList& words) {
  static const Pattern name(R"(^[A-Za-z\d]++(?:[_. -]++[A-Za-z\d]++)++$|^[A-Za-z]++$)");
  static const Pattern chosen(R"(^(?=.*?[A-Z][a-z]).*\d)");
  return has_word(words, k_stand_ins) && name.find(value) && !chosen.find(value);
}

// Participles, adverbs and Turkish verbs are what a sentence says about a password.
bool is_inflected(const std::string& word) {
  static const Pattern ending(
      R"((?x) (?: ed | ing | ly | [ai]ble | [ts]ion | ment | less | ive | ous | ful | ity | [ae]nt | ical
      | (?:[lnmrz]d|[sk]t|[ae]d)[iu][mkr]? | yor(?:um|uz)? | [ae]c[ae]k | m[iu]s | m[ae]li | m[ae][kz] | [iu]l[iu]r | n[iu]r | s[iu][nz] | (?:ada|ede|nd[ae]|tt[ae])n? | l[ae]ri ) $)");
  return ending.find(word).has_value();
}

bool is_phrase_password(std::string_view value, const WordList& words) {
  static const Pattern phrase(
      R"(^[a-z]++(?: [a-z]++){1,23}$|^(?=.*[\d])[A-Za-z\d][\w!@#$%&*-]*+(?: [\w!@#$%&*-]++){1,5}$)");
  const auto is_common = [](const std::string& word) {
    return word != "correct" && is_listed(word, k_ordinary);
  };
  return phrase.find(value) && !names_a_credential(words) && !has_word(words, k_stand_ins) &&
         std::ranges::none_of(words, is_common);
}

// A password of words alone, which only its place can tell from a name.
bool is_plain_password(std::string_view value, const WordList& words, ValuePlace place) {
  static const Pattern in_literal(R"(^(?![A-Z\d]+(?:_[A-Z\d]+)+$)[A-Za-z][\w!-]*+$)");
  static const Pattern in_line(R"(^[A-Za-z][a-z]++(?:[_-][a-z]++\d?)*+$|^(?:[A-Z][a-z]{2,}+){3,}+$)");
  const auto is_ordinary = [](const std::string& word) {
    return is_number(word) || is_listed(word, k_ordinary);
  };
  if (names_a_credential(words) || std::ranges::all_of(words, is_ordinary)) return false;
  const std::string plain = without_technical_terms(with_plain_letters(value));
  if (place == ValuePlace::literal) return in_literal.find(plain).has_value();
  return place == ValuePlace::line && value.size() >= k_shortest_bare_password && in_line.find(plain) &&
         ((words.size() > 2 && util::contains(value, "-")) ||
          (!has_word(words, k_ordinary) && !is_inflected(words.back())));
}

bool is_password(std::string_view value, const WordList& words, ValuePlace place) {
  if (is_number(value))
    return place == ValuePlace::literal ||
           (place == ValuePlace::line && value.size() >= k_shortest_bare_password);
  if (util::contains(value, " ")) return place <= ValuePlace::line && is_phrase_password(value, words);
  if (!is_mixed(value, words)) return is_plain_password(value, words, place);
  return place == ValuePlace::literal || value.size() >= k_shortest_bare_password;
}

// Tokens and keys have names too, such as access-token-123 and db-creds-2024.
bool is_issued_secret(std::string_view value, const WordList& words, ValuePlace place) {
  static const Pattern resource(
      R"(^[a-z]++\d{0,2}(?:[_.:/-]++(?:[a-z]++\d{0,2}|\d++))++$|^[A-Z][a-z]++[_-]\d$|\.(?:com|net|org)$)");
  static const Pattern identifier(R"(^[A-Za-z_.]++\d{1,2}[A-Za-z_.]*+$|[A-Za-z]Key$)");
  return value.size() >= k_shortest_secret && !util::contains(value, " ") && !is_number(value) &&
         is_mixed(value, words) && (place == ValuePlace::literal || std::ranges::any_of(value, is_digit)) &&
         !resource.find(value) &&
         (place == ValuePlace::literal || !identifier.find(value) || !names_a_credential(words));
}

// Brackets that belong to no call and no template: around a word's number, or strewn among scraps.
bool has_idle_brackets(std::string_view value, const WordList& words) {
  static const Pattern numbered(R"(^[A-Z][a-z\x80-\xff]{2,}+[(\[{<]\d{2,}+[)\]}>][A-Za-z!@#*]{0,8}+$)");
  static const Pattern strewn(
      R"((?x) ^(?!.*(?:[$%\#]\{|\{\{|[,:\\"']) | \{.*\}$) (?=.*?[A-Z]) (?=.*?[a-z]) (?=.*?[{<(\[]) (?=(?:.*?(?:[A-Za-z]\d|\d[A-Za-z])){2}) [!-~]{10,}+$)");
  if (!has_any(value, "([{<")) return false;
  return numbered.find(value) ? !is_listed(words.front(), k_ordinary) && !names_a_credential(words)
                              : bytes_in_words(words) == 0 && strewn.find(value);
}

// Letters and digits with a symbol that no name holds, or a capitalised word with a long number.
bool is_unmistakable(std::string_view value) {
  static const Pattern look(
      R"((?x) ^(?=[\w!@\#$%^&*+?.-]{8,64}+$) (?!.*@[\w-]++\.\w|.*[a-z]@v?\d\d?$|[$@\#%&*-]|.*\#L?\d++$)
      (?: (?=.*?[A-Za-z]{2}) (?=.*?[!@\#$%^&*]) (?: (?=.*?[A-Z])(?=.*?[a-z])(?=.*?\d) | (?=.*?[a-z]{3}[!@\#$%&*]?\d\d) )
        | [A-Z][a-z]{2,}+(?:[._]?[A-Z][a-z]++)?[._]?\d{3,}+[a-z]{0,3}+$ ))");
  // A class's method, a page's anchor, and an algorithm or a type with its size.
  static const Pattern reference(R"((?x) ^(?:[A-Z][a-z]++){2,}+\#[a-z] | \.(?:html?|md|php)[\#?]
      | ^[A-Za-z]++(?:128|160|192|224|255|256|384|448|512|1024|1305|2048|4096)$ )");
  const std::string plain = without_technical_terms(with_plain_letters(value));
  return look.find(plain) && !reference.find(value) &&
         !is_citation(value.substr(0, value.find_last_not_of('!') + 1));
}

// Turkish joins an ending to a name or a number with an apostrophe. "In X" tells where or when, and not what.
bool is_inflected_data(std::string_view value) {
  static const Pattern locative(R"((?:'|’)[dt][ae](?:ki|dir|ydi)?$)");
  static const Pattern stem(R"(^.+(?=(?:'|’)[a-z\x80-\xff]{1,8}$))");
  const auto bare = has_any(value, "'\xE2") ? stem.find(value) : std::nullopt;
  return bare && (locative.find(value) || is_other_data(*bare, false) || is_citation(*bare));
}

bool is_token(std::string_view value) {
  static const Pattern left_out(
      R"((?x) (?i:x{8}) | EXAMPLE | ^[A-Za-z\d]+(?:[_.-]+(?:[a-z]+|[A-Z]+|\d{1,3}|api\d\d)){2,}$ )");
  return value.starts_with('-') || !left_out.find(value);
}

// Scripts without spaces make a whole sentence look like one word.
bool is_foreign_text(std::string_view value) {
  const std::string plain = with_plain_letters(value);
  return static_cast<size_t>(std::ranges::count_if(plain, is_ascii)) + 4 < plain.size();
}

}  // namespace

std::vector<std::string> words_in_name(std::string_view name) {
  const std::string text = std::ranges::all_of(name, is_ascii) ? std::string(name) : with_plain_letters(name);
  const auto is_in_word = [](char byte) { return is_alphanumeric(byte) || !is_ascii(byte); };
  WordList words;
  words.reserve(4);
  for (size_t at = 0; at < text.size(); ++at) {
    if (!is_in_word(text[at])) continue;
    if (at == 0 || !is_in_word(text[at - 1]) || starts_word(text, at)) words.emplace_back();
    words.back() += is_upper(text[at]) ? static_cast<char>(text[at] - 'A' + 'a') : text[at];
  }
  return words;
}

bool is_generated(std::string_view value) {
  return value.size() >= k_shortest_noise && is_noise(value, words_in_name(value));
}

bool is_citation(std::string_view value) {
  static const Pattern code(R"(^[A-Z]{1,10}+[-_]?\d{1,6}+(?:-\d++)?$)");
  const WordList words = words_in_name(value);
  if (words.size() < 2 || !is_number(words.back())) return false;
  return code.find(value) || (is_listed(words.front(), k_numbered_things) && is_alphanumeric(value.back()));
}

bool is_secret(SecretRole role, ValuePlace place, std::string_view value) {
  static constexpr std::array shortest = {k_shortest_password, k_shortest_secret, k_shortest_key, size_t{0}};
  if (value.size() < shortest.at(static_cast<size_t>(role))) return false;
  if (role == SecretRole::token) return is_token(value);
  const WordList words = words_in_name(value);
  if (words.empty() || has_any(value, "\n\t") || is_foreign_text(value)) return false;
  if (place == ValuePlace::literal && is_noise(value, words)) return true;
  if (place == ValuePlace::literal && role == SecretRole::password && has_idle_brackets(value, words))
    return true;
  if (place == ValuePlace::apart)
    return is_unmistakable(value) && !is_template(value) && !is_other_data(value, false);
  if (place != ValuePlace::literal && is_inflected_data(value)) return false;
  const bool random = is_random(value, words);
  const bool fits = random || (role == SecretRole::password && is_password(value, words, place)) ||
                    (role == SecretRole::secret && is_issued_secret(value, words, place));
  return fits && !is_template(value) && !is_other_data(value, random) && !is_expression(value) &&
         (random ? is_token(value) : !is_syntax(value, place) && !is_stand_in(value, words));
}

}  // namespace bellek::store
