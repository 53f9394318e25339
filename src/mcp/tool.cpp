#include "mcp/tool.hpp"

#include <algorithm>
#include <array>

namespace bellek::mcp {
namespace {

using enum Parameter::Type;

constexpr std::array k_type_names = {"string", "integer", "boolean", "array"};

std::vector<Parameter> with_folder(std::vector<Parameter> parameters) {
  parameters.push_back({"cwd", string, ""});
  return parameters;
}

bool fits(const Json& value, const Parameter& parameter) {
  switch (parameter.type) {
    case integer:
      return value.is_number_unsigned() && value > 0 && value <= INT32_MAX;
    case boolean:
      return value.is_boolean();
    case array:  // models often give a list of one as a plain string
      return value.is_string() || (value.is_array() && std::ranges::all_of(value, &Json::is_string));
    default:
      return value.is_string() && (parameter.choices.empty() ||
                                   std::ranges::count(parameter.choices, value.get<std::string>()) > 0);
  }
}

std::string expectation(const Parameter& parameter) {
  if (!parameter.choices.empty()) return fmt::format("one of {}", fmt::join(parameter.choices, ", "));
  constexpr std::array words = {"a string", "a positive integer", "true or false", "a list of strings"};
  return words.at(static_cast<size_t>(parameter.type));
}

}  // namespace

fs::path Call::folder() const {
  return has("cwd") ? m_caller.folder / text("cwd") : m_caller.folder;
}

std::string Call::text(const char* name) const {
  return m_arguments.value(name, "");
}

std::vector<std::string> Call::list(const char* name) const {
  if (!has(name)) return {};
  const Json& value = m_arguments.at(name);
  return value.is_string() ? std::vector{value.get<std::string>()} : value.get<std::vector<std::string>>();
}

size_t Call::number(const char* name, size_t otherwise) const {
  return m_arguments.value(name, otherwise);
}

bool Call::flag(const char* name) const {
  return m_arguments.value(name, false);
}

Json Tool::listing() const {
  Json schema{{"type", "object"}};
  for (const auto& parameter : with_folder(parameters)) {
    Json& property = schema["properties"][parameter.name];
    property["type"] = k_type_names.at(static_cast<size_t>(parameter.type));
    if (parameter.type == array) property["items"] = {{"type", "string"}};
    if (!parameter.choices.empty()) property["enum"] = parameter.choices;
    if (*parameter.help != '\0') property["description"] = parameter.help;
    if (parameter.required) schema["required"].push_back(parameter.name);
  }
  // The listing is in every request, so it holds only the hints that clients act on.
  const Json hints =
      read_only ? Json{{"readOnlyHint", true}} : Json{{"destructiveHint", false}, {"openWorldHint", false}};
  return {{"name", name}, {"description", description}, {"inputSchema", schema}, {"annotations", hints}};
}

Result<Call> Tool::check(Json arguments, Caller caller) const {
  if (!arguments.is_object() && !arguments.is_null())
    return fail(Fault::misuse, "the arguments must be an object");
  const auto all = with_folder(parameters);
  Json given = Json::object();
  for (const auto& [key, value] : arguments.items()) {
    const auto parameter = std::ranges::find(all, key, &Parameter::name);
    if (parameter == all.end()) return fail(Fault::misuse, "{} has no argument '{}'", name, key);
    if (value.is_null()) continue;
    if (!fits(value, *parameter)) return fail(Fault::misuse, "{} must be {}", key, expectation(*parameter));
    given[key] = std::move(value);
  }
  for (const auto& parameter : all) {
    if (parameter.required && !given.contains(parameter.name))
      return fail(Fault::misuse, "{} lacks {}", name, parameter.name);
  }
  Call call(std::move(given), std::move(caller));
  if (!util::is_directory(call.folder()))
    return fail(Fault::misuse, "cwd is not a folder: {}", call.folder().string());
  return call;
}

}  // namespace bellek::mcp
