#include "code/modules/json.hpp"

#include <rapidjson/reader.h>

#include <algorithm>
#include <utility>

namespace bellek::code {
namespace {

constexpr size_t k_depth_limit = 32;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON chooses these names.
struct Builder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    key.assign(text, size);
    return true;
  }
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    open.back().children.push_back({Json::Type::text, std::exchange(key, {}), {text, size}});
    return true;
  }
  bool StartObject() { return start(Json::Type::object); }
  bool StartArray() { return start(Json::Type::array); }
  bool EndObject(rapidjson::SizeType /*count*/) { return end(); }
  bool EndArray(rapidjson::SizeType /*count*/) { return end(); }
  // NOLINTEND(readability-identifier-naming)

  bool start(Json::Type type) {
    open.push_back({type, std::exchange(key, {})});
    return open.size() < k_depth_limit;
  }
  bool end() {
    open[open.size() - 2].children.push_back(std::move(open.back()));
    open.pop_back();
    return true;
  }

  std::vector<Json> open{1};  // the first holds the document
  std::string key;
};

}  // namespace

Json Json::load(const SourceTree& tree, std::string_view path) {
  const std::string source = tree.read(path).value_or("");
  rapidjson::StringStream stream(source.c_str());
  Builder builder;
  constexpr unsigned flags = rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;
  if (rapidjson::Reader().Parse<flags>(stream, builder).IsError()) return {};
  auto& documents = builder.open.front().children;
  return documents.empty() ? Json() : std::move(documents.front());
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
