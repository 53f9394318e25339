#include "util/accents.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "util/text.hpp"

namespace bellek::util {
namespace {

std::string normalised(std::string_view text, utf8proc_option_t form) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                 static_cast<utf8proc_ssize_t>(text.size()), &bytes, form);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

}  // namespace

std::string composed(std::string_view text) {
  return normalised(text, UTF8PROC_COMPOSE);
}

std::vector<std::string> accent_forms(std::string_view text) {
  std::vector forms{std::string(text)};
  for (const auto form : {UTF8PROC_COMPOSE, UTF8PROC_DECOMPOSE}) {
    if (std::string other = normalised(text, form); std::ranges::count(forms, other) == 0)
      forms.push_back(std::move(other));
  }
  return forms;
}

std::string folded(std::string_view text) {
  const unsigned flags = UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK;
  // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): the enum is one of flags
  const auto form = static_cast<utf8proc_option_t>(flags);
  return replace_all(normalised(ascii_lower(text), form), "ı", "i");
}

}  // namespace bellek::util
