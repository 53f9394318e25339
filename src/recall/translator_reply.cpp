#include "recall/translator_reply.hpp"

#include "search/query.hpp"
#include "search/terms.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::recall {
namespace {

constexpr size_t k_query_bytes = 400;
constexpr size_t k_restored_names = 8;

}  // namespace

std::optional<std::string> query_in(std::string_view reply, std::string_view prompt) {
  static const util::Pattern no_query(
      R"((?i)^(?:[<{\[#]|i(?:['’]m| am) (?:sorry|unable|not able|afraid)|i (?:can(?:no|['’])t|won['’]t|apologi[sz]e|)"
      R"(don['’]t (?:have|understand))|i can.{1,3}t (?:help|assist|translate)|sorry\b|)"
      R"(what would you like|(?:please|could you) (?:provide|clarify)|)"
      R"(as an ai\b|sure\b|certainly\b|)"
      R"(here(?: is|.{1,3}s)\b|(?:api )?error:|invalid api key|not logged in|credit balance|you.{1,3}ve hit your)|/login\b)");
  static const util::Pattern name(
      R"([A-Za-z_][\w./:-]*(?:_\w|[a-z][A-Z]|[./][A-Za-z])[\w./:-]*\w|\b[A-Z]{2,}\w*)");
  std::string_view text = util::trim(reply);
  if (text.size() > 2 && util::contains("\"`", text.substr(0, 1)) && text.back() == text.front())
    text = text.substr(1, text.size() - 2);
  if (text.size() > k_query_bytes || util::contains(text, "\n") || text != util::printable(text) ||
      search::parse_query(text).empty() || no_query.find(text) ||
      util::one_line(text) == util::one_line(prompt) ||
      search::guess_language(text) != search::Language::english) {
    return std::nullopt;
  }
  std::string query(text);
  size_t restored = 0;
  for (const auto found : name.find_all(prompt)) {
    if (!util::contains(query, found) && restored++ < k_restored_names) query.append(" ").append(found);
  }
  return query;
}

}  // namespace bellek::recall
