#include "clients/shared/json_text.hpp"

#include "machine.hpp"

namespace bellek::clients {
namespace {

using test::must;

std::string appended(const std::string& text) {
  JsonText settings = must(JsonText::parse(text));
  must(settings.append({"a"}, JsonValue::object({{"k", 1}})));
  return settings.text();
}

std::string erased(const std::string& text, const JsonPath& path) {
  JsonText settings = must(JsonText::parse(text));
  must(settings.erase(path));
  return settings.text();
}

TEST(JsonText, NewTextFollowsTheLayout) {
  EXPECT_EQ(appended(""), "{\n  \"a\": [\n    {\n      \"k\": 1\n    }\n  ]\n}\n");
  EXPECT_EQ(appended(R"({"a": [0]})"), R"({"a": [0, {"k":1}]})");
  EXPECT_EQ(appended("{\r\n\t\"a\": [\r\n\t\t0, // zero\r\n\t]\r\n}"),
            "{\r\n\t\"a\": [\r\n\t\t0, // zero\r\n\t\t{\r\n\t\t\t\"k\": 1\r\n\t\t},\r\n\t]\r\n}");
  EXPECT_EQ(appended("{\n \"b\": 1.50 // bee\n}"),
            "{\n \"b\": 1.50, // bee\n \"a\": [\n  {\n   \"k\": 1\n  }\n ]\n}");
}

TEST(JsonText, TheLastOfTwoEqualKeysCounts) {
  EXPECT_EQ(appended(R"({"a": [0], "a": [1]})"), R"({"a": [0], "a": [1, {"k":1}]})");
}

TEST(JsonText, ErasingNeverPullsTextIntoAComment) {
  EXPECT_EQ(erased("{\"a\": [ // c\n 0, 1,\n 2]}", {"a", "0"}), "{\"a\": [ // c\n  1,\n 2]}");
  EXPECT_EQ(erased("{\"a\": [0, // c\n 1]}", {"a", "1"}), "{\"a\": [0 // c\n ]}");
}

TEST(JsonText, AFailureNamesTheLine) {
  for (const std::string& text : {std::string("{\n\"a\" 1}"), std::string("\n[]"), std::string("{\n/* open"),
                                  std::string("{\n<<<<<<< HEAD\n}"), std::string("{}\n\0", 4),
                                  "{\"a\":\n" + std::string(100'000, '[')}) {
    const auto parsed = JsonText::parse(text);
    ASSERT_FALSE(parsed) << text;
    EXPECT_THAT(parsed.error().message, testing::StartsWith("line 2: "));
  }
}

}  // namespace
}  // namespace bellek::clients
