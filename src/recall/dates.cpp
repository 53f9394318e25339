#include "recall/dates.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <vector>

#include "search/words.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::recall {
namespace {

constexpr std::array<std::string_view, 24> k_months = {
    "january",   "february", "march",    "april",    "may",   "june",  "july",  "august",
    "september", "october",  "november", "december", "ocak",  "subat", "mart",  "nisan",
    "mayis",     "haziran",  "temmuz",   "agustos",  "eylul", "ekim",  "kasim", "aralik"};

// 0 if the word is no month, in full or cut short.
int month_named(std::string_view word) {
  int month = 0;
  search::for_each_word(word, [&](const search::Word& folded) {
    const auto* found = std::ranges::find_if(
        k_months, [&](auto name) { return folded.text.size() >= 3 && name.starts_with(folded.text); });
    if (found != k_months.end()) month = static_cast<int>(found - k_months.begin()) % 12 + 1;
  });
  return month;
}

struct Parts {
  std::vector<int> numbers;
  int month = 0;
  bool has_other_words = false;
};

Parts parts_of(std::string_view text) {
  static const util::Pattern token(R"(\d++(?:st|nd|rd|th)?|[^\d\s.,/-]++)");
  Parts parts;
  for (const auto word : token.find_all(text)) {
    if (std::isdigit(static_cast<unsigned char>(word.front())) != 0) {
      parts.numbers.push_back(util::leading_number<int>(word).value_or(0));
    } else {
      parts.has_other_words = parts.has_other_words || parts.month != 0 || month_named(word) == 0;
      parts.month = month_named(word);
    }
  }
  return parts;
}

}  // namespace

Result<std::optional<std::string>> parse_date(std::string_view text) {
  static const util::Pattern time_of_day(R"([T ]\d\d:\d\d\S*$)");
  if (const auto time = time_of_day.find(text)) text.remove_suffix(time->size());
  static const util::Pattern compact(R"(^(?:19|20)\d{6}$)");
  if (compact.find(text))
    return parse_date(fmt::format("{}-{}-{}", text.substr(0, 4), text.substr(4, 2), text.substr(6)));
  static const util::Pattern short_year(R"(^[0-3]?\d(?:[./-][0-3]?\d[./-]| \D{3,9} )\d\d$)");
  if (short_year.find(text))
    return fail(Fault::invalid, "'{}' reads as a date without its century; write it as YYYY-MM-DD", text);
  auto [numbers, month, has_other_words] = parts_of(text);
  if (!has_other_words && numbers.size() == (month == 0 ? 2 : 1) && std::ranges::max(numbers) >= 1000) {
    return fail(Fault::invalid, "the date '{}' lacks its day; write it as YYYY-MM-DD", text);
  }
  if (has_other_words || numbers.size() != (month == 0 ? 3 : 2) ||
      std::max(numbers.front(), numbers.back()) < 1000)
    return std::nullopt;
  const bool year_first = numbers.front() >= 1000;
  if (!year_first) std::ranges::reverse(numbers);
  int day = numbers.back();
  if (month == 0) {
    month = numbers[1];
    // With dots the day comes first everywhere; with slashes or dashes it depends on the country.
    if (!year_first && !util::contains(text, ".") && month != day && std::max(month, day) <= 12) {
      return fail(Fault::invalid, "the date '{}' could be either of two days; write it as YYYY-MM-DD", text);
    }
    if (!year_first && month > 12) std::swap(month, day);
  }
  const auto date = std::chrono::year(numbers.front()) / month / day;
  if (!date.ok() || month > 12 || day > 31 || numbers.front() > 9999)
    return fail(Fault::invalid, "there is no such day as '{}'", text);
  return fmt::format("{}-{:02}-{:02}", numbers.front(), month, day);
}

std::optional<std::string> find_date(std::string_view line) {
  static const util::Pattern date(R"((?x) (?<!\d) (?: \d{4}[-./]\d\d?[-./]\d\d? | \d\d?[-./]\d\d?[-./]\d{4}
      | \d\d?(?:st|nd|rd|th)?\ [^\s\d]{3,9}\ \d{4} | [A-Za-z]{3,9}\.?\ \d\d?(?:st|nd|rd|th)?,?\ \d{4} ) (?!\d))");
  for (const auto found : date.find_all(line)) {
    if (auto day = parse_date(found).value_or(std::nullopt)) return day;
  }
  return std::nullopt;
}

}  // namespace bellek::recall
