#include "code/modules/json.hpp"

#include <algorithm>
#include <utility>

#include "util/json_tree.hpp"

namespace bellek::code {
namespace {

using Kind = util::JsonNode::Kind;

Json without_literals(util::JsonNode& node) {
  if (node.kind == Kind::literal) return {};
  const Json::Type container = node.kind == Kind::object ? Json::Type::object : Json::Type::array;
  Json value{node.kind == Kind::string ? Json::Type::text : container, std::move(node.key),
             std::move(node.text)};
  for (util::JsonNode& item : node.items) {
    if (item.kind != Kind::literal) value.children.push_back(without_literals(item));
  }
  return value;
}

}  // namespace

Json Json::load(const SourceTree& tree, std::string_view path) {
  auto parsed = util::parse_json_tree(tree.read(path).value_or(""));
  return parsed && parsed->root ? without_literals(*parsed->root) : Json();
}

const Json& Json::operator[](std::string_view name) const {
  static const Json none;
  const auto all = members();
  const auto found = std::ranges::find(all, name, &Json::key);
  return found == all.end() ? none : *found;
}

std::span<const Json> Json::items() const {
  return type == Type::array ? std::span(children) : std::span(this, type == Type::none ? 0 : 1);
}

}  // namespace bellek::code
