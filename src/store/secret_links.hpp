#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace bellek::store {

// What may stand between a credential's name and its value.
struct SecretLink {
  enum class Value : std::uint8_t {
    assigned,  // quoted or bare; the rest of the line shows whether a bare one may be a variable
    literal,   // quoted or bare, and never a variable
    quoted,    // only a quoted one counts
    argument,  // only a quoted one counts, and it may well be another name
    nearby,    // quoted or bare, and it may well be anything else
    said,      // after "is": a word that ends the sentence counts too
    adjacent,  // after blanks alone; the name shows whether a value must follow
    cell,      // the next one in a table's row
    element,   // up to the next tag
  };

  Value value;
  std::string_view firsts;   // the bytes that it may start with, after blanks; empty for any, after a blank
  std::string_view pattern;  // matched after the name's closing quote and any blanks; spaces are ignored
};

// clang-format off
inline constexpr auto k_secret_links = [] {
  using enum SecretLink::Value;
  return std::to_array<SecretLink>({
      // name = value, name: value, **Name (prod):** value
      {assigned, "=:?(\xEF", R"((?: [:?]?=(?![=~>]) | => | (?:\([^()\n]{1,30}\)\*{0,2}\ ?)? (?::(?![:=?+-]|//)|：) (?:\*\*(?=\s))? )
          [\ \t]*+ (?: (?:[(\\]?\r?\n[\ \t]*+|\()(?=[bru]?["']) | \[(?=["']) | !!str\ | &\w++\ (?=\S) )?)"},
      {nearby, "123456789", R"(\d\d?:\ ++)"},
      {nearby, "(;", R"(\([^()\n]{1,30}\)\ ?=\ *+ | (?<=ifre|parola);\ (?=\S{0,40}?\d\d))"},
      // name = Wrapper("value")
      {argument, "=:", R"([=:]\ *+ (?:new\ )? (?i:[\w:.]{0,30}?(?:string(?:::from)?|str|secret(?:::new)?|some|ptr|\bpassword))\(\s*+)"},
      // name: Type = "value", name[] = "value", name string = "value"
      {quoted, ":[", R"((?: \[\w*+\]\ *+ | :\ *+(?:&'static\ |[\w&'\[\]<>?.]|\ ?\|\ ?){1,40}+\ *+ ) =\ *+ (?:\(?\r?\n[\ \t]*+)?)"},
      {quoted, "", R"((?:As\ )?[Ss]tring\ ++=\ *+)"},
      // A YAML block, and a value that has the next line to itself.
      {literal, ":", R"(:\ ++[|>][+-]?\ *+\r?\n[\ \t]++ (?=\S{1,256}+\ *+(?:\r?\n|$)|\S{256}))"},
      {nearby, ":", R"(:\*{0,2}\ *+\r?\n\s{0,40}+ (?:```\w*+\r?\n\s{0,40}+)? (?=[^\s:=]{1,256}+=*+\ *+(?:\r?\n|$)))"},
      // The name is itself a value, and a field beside it holds the secret: Kubernetes, .NET, Terraform, CLIs.
      {assigned, "\r\n,;vV\\", R"([,;]? (?:\s|\\n){0,40}+ \\?["']? (?i:(?:parameter)?value) \\?["']? \ *+[:=]\ *+)"},
      {quoted, "{", R"(\{ [^{}]{0,200}? \bdefault\ *+=\ *+)"},
      {literal, "-", R"((?<=\ ) (?:--type[\ =]\w++\ ++)? (?:--body|-b|--value|--secret-string)[\ =]\ *+)"},
      // <name>value</name>, <entry key="name">value</entry>, <key>name</key><string>value</string>
      {element, ">", R"(> \s{0,40}+ (?:<value>)? (?:<!\[CDATA\[)?)"},
      {element, "", R"((?:[\w:]++="[^"<>\n]{0,160}+"\ ?){1,3} > (?:<!\[CDATA\[)?)"},
      {element, "<", R"(</(?:key|name|param-name)> \s{0,40}+ <(?:string|value|param-value)>)"},
      // define("NAME", "value"), setName("value"), env.NAME || "value", name == "value", ${NAME:-value}
      {argument, ",", R"((?<=[^_]["']) ,\s*+ (?:default\ ?=\ ?)?)"},
      {argument, "(", R"((?<!\ ) \( (?:\r?\n[\ \t]*+)?)"},
      {argument, "|?=!)", R"(\)?\ *+ (?: \|\|=? | \?\?=? | \?: | [=!]==? | or\b | \{ ) \ *+ (?:(?<=\|\||\?\?)\r?\n[\ \t]*+)?)"},
      {argument, "\r\n", R"(\r?\n[\ \t]*+ (?:\|\||\?\?|or\b) \ *+)"},
      {nearby, ":", ":-"},
      // | Name | value |, name -> value
      {cell, "|", R"(\|\ *+(?=[^|\n]{1,200}+\|))"},
      {nearby, "-\xE2", R"((?<=[\ *`]) (?: -{1,2}>? | → | – | — ) \ ++)"},
      // The password for staging is value; we changed the password to value.
      {said, "", R"((?i: (?: (?:for|of|on|to|in|at)\ (?:[^\s:=]{1,40}+\ ){0,3}?(?:'[^'\s]{1,80}+'|[^\s:=]{1,40}+) (?::|\ (?:is|was)\b:?) | (?:is|was)\b:? )
          (?:\ (?:now|still|just|currently|always))? ) \ ++)"},
      {nearby, "", R"((?i: (?:(?:is|was|has\ been)\ )? (?:(?:set|changed|reset|rotated|updated)\ )? (?:to|as) | (?:will|should|must)\ be
          | olarak | ise | de | da | artık | şu:? | şudur:? | şöyle:? | (?:için|değeri|bilgisi):? ) \ ++)"},
      // --name value, ENV NAME value, PASSWORD 'value', #define NAME "value", şifrem value
      {adjacent, "", ""},
  });
}();
// clang-format on

}  // namespace bellek::store
