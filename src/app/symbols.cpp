#include "app/symbols.hpp"

#include "code/parse.hpp"

namespace bellek::app {
namespace {

std::optional<code::SymbolSource> find(std::string_view path, std::string_view source,
                                       std::string_view symbol) {
  const code::Language* language = code::language_of(path);
  return language == nullptr ? std::nullopt : code::find_symbol(*language, source, symbol);
}

}  // namespace

bool has_symbols(std::string_view path) {
  return code::language_of(path) != nullptr;
}

std::optional<std::string> symbol_tokens(std::string_view path, std::string_view source,
                                         std::string_view symbol) {
  auto found = find(path, source, symbol);
  return found ? std::optional(std::move(found->tokens)) : std::nullopt;
}

}  // namespace bellek::app
