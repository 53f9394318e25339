#include "code/language.hpp"

#include <unordered_map>

#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::code {

namespace {

struct Registry {
  Registry() {
#define EACH(name) describe_##name(languages);
    BELLEK_LANGUAGES
#undef EACH
    for (const Language& language : languages) {
      for (const auto extension : util::split(language.extensions, ' ')) by_extension[extension] = &language;
    }
  }

  Languages languages;
  std::unordered_map<std::string_view, const Language*> by_extension;
};

}  // namespace

const Language* language_of(std::string_view path) {
  static const Registry registry;
  const auto found = registry.by_extension.find(util::extension_of(path));
  return found == registry.by_extension.end() ? nullptr : found->second;
}

}  // namespace bellek::code
