#include "map/secrets.hpp"

#include <algorithm>

#include "code/facts.hpp"
#include "store/secrets.hpp"

namespace bellek::map {
namespace {

constexpr char k_blank = '\x7f';

// `part` is a view into `text`.
void blank_secrets(std::string& text, std::string_view part) {
  for (const auto secret : store::find_secrets(part))
    std::fill_n(text.begin() + (secret.data() - text.data()), secret.size(), k_blank);
}

}  // namespace

std::string with_secrets_blanked(std::string source) {
  blank_secrets(source, source);
  return source;
}

std::string facts_with_secrets_blanked(std::string bytes) {
  const code::Facts facts(bytes);
  const auto blank = [&](code::Text text) {
    // Most have no literal, value or comment, and looking at those too would slow the first map.
    if (facts[text].find_first_of("\"'`=#/") != std::string_view::npos) blank_secrets(bytes, facts[text]);
  };
  for (const code::Definition& definition : facts.definitions) blank(definition.signature);
  for (const code::Import& import : facts.imports) blank(import.module);
  return bytes;
}

std::string as_redacted(std::string_view blanked) {
  std::string text;
  for (size_t at = 0; at < blanked.size(); ++at) {
    if (blanked[at] != k_blank) {
      text += blanked[at];
    } else if (at == 0 || blanked[at - 1] != k_blank) {
      text += store::k_redacted;
    }
  }
  return text;
}

}  // namespace bellek::map
