#include <gmock/gmock.h>

#include "recall/conditions.hpp"
#include "support/scratch.hpp"

namespace bellek::recall {
namespace {

using Type = Condition::Type;

void expect_all(std::initializer_list<const char*> texts, Type type, std::string_view subject) {
  for (const char* text : texts) {
    const Condition condition = test::must(Condition::parse(text));
    EXPECT_EQ(condition.type, type) << text;
    EXPECT_EQ(condition.subject, subject) << text;
  }
}

TEST(Conditions, AreReadFromPlainSentences) {
  expect_all({"changed src/a.py.", "when src/a.py changes", "If the file `src/a.py` is modified.",
              "src/a.py has changed", "on changes to src/a.py", "src/a.py değişince",
              "src/a.py dosyası değiştiğinde", "eğer src/a.py degisirse", "when src/a.py#retry changes"},
             Type::changed, "src/a.py");
  expect_all({"when Dockerfile is deleted", "Dockerfile silinince", "once Dockerfile no longer exists"},
             Type::gone, "Dockerfile");
  expect_all({"14 Mart 2020'den sonra", "14.03.2020’den itibaren", "14 Mart 2020 tarihinden sonra",
              "2020-03-14'e kadar", "14 Mart 2020den sonra", "until March 14, 2020", "Expires on 2020-03-14.",
              "after: `2020-03-14`"},
             Type::after, "2020-03-14");
}

TEST(Conditions, ThatNameNoFileStayProse) {
  expect_all({"when the vendor changes", "when stripe.com changes", "when Node.js changes",
              "when v2.0 changes", "when TCP/IP changes", "when src/a.py changes its interface",
              "after the migration", "when a.py or b.py changes"},
             Type::prose, "");
}

}  // namespace
}  // namespace bellek::recall
