#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "code/source_tree.hpp"

namespace bellek::code {

// A JSON manifest, read leniently: whatever is absent or of another type is empty. Of the plain values
// only strings are kept.
struct Json {
  enum class Type : std::uint8_t { none, text, array, object };

  // With the comments and trailing commas that tsconfig.json allows. Empty if it is broken.
  static Json load(const SourceTree& tree, std::string_view path);

  const Json& operator[](std::string_view name) const;
  // The items of an array; a string or an object is a list of itself.
  std::span<const Json> items() const;
  std::span<const Json> members() const {
    return type == Type::object ? std::span(children) : std::span<const Json>();
  }

  Type type = Type::none;
  std::string key;  // in the object that holds it
  std::string text;
  std::vector<Json> children;
};

}  // namespace bellek::code
