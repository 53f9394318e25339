#include "report/html.hpp"

namespace bellek::report {
namespace {

constexpr size_t k_open_rows = 8;
constexpr size_t k_most_rows = 1000;

}  // namespace

std::string escape(std::string_view text) {
  constexpr std::string_view special = "&<>\"'";
  constexpr std::array entities = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
  std::string escaped;
  escaped.reserve(text.size());
  for (const char c : text) {
    if (const size_t at = special.find(c); at != std::string_view::npos) {
      escaped += entities.at(at);
    } else {
      escaped += c;
    }
  }
  return escaped;
}

std::string rounded(size_t number) {
  const auto value = static_cast<double>(number);
  if (number < 1000) return std::to_string(number);
  if (number < 999'500) return fmt::format("{:.{}f}k", value / 1e3, number < 9950 ? 1 : 0);
  return fmt::format("{:.1f}M", value / 1e6);
}

size_t total(const Json& list, const char* key) {
  size_t sum = 0;
  for (const Json& item : list) sum += item[key].get<size_t>();
  return sum;
}

Html table(const Json& items, const Html& head, Html (*row)(const Json&), std::string_view if_none) {
  if (items.empty()) return html("<p class='none'>{}</p>", if_none);
  const size_t shown = std::min(items.size(), k_most_rows);
  const auto part = [&](size_t begin, size_t end) {
    Html rows;
    for (size_t at = begin; at < end; ++at) rows += html("<tr>{}</tr>\n", row(items[at]));
    return html("<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>", head, rows);
  };
  Html all = part(0, std::min(shown, k_open_rows));
  if (shown > k_open_rows) {
    all += html("<details class='more'><summary>{} more</summary>{}</details>", shown - k_open_rows,
                part(k_open_rows, shown));
  }
  if (items.size() > shown)
    all += html("<p class='none'><code>bellek report --json</code> lists all {}.</p>", items.size());
  return all;
}

}  // namespace bellek::report
