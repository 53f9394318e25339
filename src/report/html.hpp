#pragma once

#include <type_traits>

#include "commands/output.hpp"

namespace bellek::report {

using commands::Json;

// Markup. Text becomes part of it only through html(), which escapes it.
struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

// Safe between tags and in a quoted attribute, in HTML and SVG.
std::string escape(std::string_view text);

template <typename Value>
auto as_markup(const Value& value) {
  if constexpr (std::is_same_v<Value, Html>) {
    return std::string_view(value.markup);
  } else if constexpr (std::is_same_v<Value, Json>) {
    return escape(value.is_string() ? value.template get<std::string>() : value.dump());
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else {
    return escape(value);
  }
}

// Formats markup, escaping every value that is not Html.
template <typename... Values>
Html html(fmt::format_string<decltype(as_markup(std::declval<Values>()))...> format,
          const Values&... values) {
  return {fmt::format(format, as_markup(values)...)};
}

// 950, 1.2k, 48k, 1.3M.
std::string rounded(size_t number);

// The sum of one key over a list of objects.
size_t total(const Json& list, const char* key);

// A table of one row for each item, or `if_none`. A long one is folded, and a very long one cut.
Html table(const Json& items, const Html& head, Html (*row)(const Json&), std::string_view if_none);

// The parts of the page, each from its part of report::report_data.

Html summary_tiles(const Json& data);
Html fault_list(const Json& faults);

Html module_picture(const Json& modules);
// The style that shows all of a module's imports while it is pointed at.
std::string module_style(const Json& modules);
Html module_table(const Json& modules);
std::string module_name(const Json& module);

Html candidate_list(const Json& candidates);
Html stale_table(const Json& pages);
Html expired_table(const Json& pages);
Html unopened_table(const Json& pages);
Html recall_chart(const Json& days);
Html agent_table(const Json& agents);

}  // namespace bellek::report
