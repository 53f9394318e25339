#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "search/match.hpp"
#include "search/word_lists.hpp"
#include "util/text.hpp"

namespace bellek::search {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for_each_word(text, [&](const Word& word) { words.emplace_back(word.text); });
  return words;
}

// Documents of one chunk each.
class Documents {
 public:
  Documents(std::initializer_list<std::string_view> texts) {
    TextIndexBuilder builder;
    std::uint32_t id = 0;
    for (const auto text : texts) builder.add_chunk(id++, text, guess_language(text));
    builder.write(m_writer);
    util::SectionReader reader(m_writer.bytes());
    m_index = TextIndex(reader);
    m_collection.add(m_index, std::vector<bool>(texts.size(), true));
  }

  // -1 if none matches.
  std::ptrdiff_t best_for(std::string_view query) const {
    const auto scores = match(m_collection, parse_query(query)).documents;
    const auto best = std::ranges::max_element(scores, {}, &Evidence::total);
    return best->total() > 0 ? best - scores.begin() : -1;
  }

 private:
  util::SectionWriter m_writer;
  TextIndex m_index;
  Collection m_collection;
};

TEST(Words, TurkishFoldsHoweverItIsTyped) {
  EXPECT_THAT(words_of("IŞIK ışık isik İşik s\u0327ey deploy'u PR’daki"),
              ElementsAre("isik", "isik", "isik", "isik", "sey", "deploy", "pr"));
}

TEST(Words, IdentifiersAreKeptWholeAndSplit) {
  EXPECT_THAT(words_of("authClient.max_age"),
              ElementsAre("auth", "client", "authclient", "max", "age", "maxage", "authclientmaxage"));
  EXPECT_THAT(words_of("HTTPServer URLs"), ElementsAre("http", "server", "httpserver", "urls"));
}

TEST(Words, IdeogramsComeInPairs) {
  EXPECT_THAT(words_of("数据库 猫"), ElementsAre("数据", "据库", "猫"));
}

TEST(Words, AnyBytesGiveValidWords) {
  std::mt19937 random(3);
  std::string bytes(20000, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  const auto words = parse_query(bytes);
  EXPECT_GT(words.size(), 100U);
  for (const auto& word : words) EXPECT_EQ(util::find_invalid_utf8(word.text), std::string::npos);
}

TEST(Query, AWordDeepInALongPasteIsSeen) {
  std::string log;
  for (int line = 0; line < 20000; ++line) log += fmt::format("10:{} worker ok\n", line);
  EXPECT_THAT(parse_query(log + "QuotaExceeded\n" + log), Contains(Field(&QueryWord::text, "quotaexceeded")));
}

TEST(Glossary, KnowsInflectedForms) {
  for (const auto& [turkish, english] : {std::pair("yedegini", "backup"), std::pair("izni", "permission"),
                                         std::pair("bekliyor", "wait"), std::pair("silebilir", "delete")}) {
    EXPECT_THAT(glossary_translations(turkish), Contains(Field(&Neighbour::word, english))) << turkish;
  }
  EXPECT_THAT(glossary_translations("silent"), testing::IsEmpty());
}

TEST(Lexicon, TranslatesFromSeveralScripts) {
  for (const char* word : {"sertifikalar", "certificado", "сертификат", "证书"}) {
    EXPECT_THAT(english_neighbours(word), Contains(Field(&Neighbour::word, "certificate"))) << word;
  }
}

TEST(Topicality, EverydayWordsCountForLess) {
  EXPECT_LT(topicality("commit"), 0.5F);
  EXPECT_EQ(topicality("quokka"), 1);
}

TEST(Match, CrossesInflectionSpellingAndLanguage) {
  const Documents documents{"Rotating the certificates", "Grafana dashboards",
                            "Faturaların tutarı yanlış çıkıyor", "Inflation"};
  EXPECT_EQ(documents.best_for("rotate"), 0);
  EXPECT_EQ(documents.best_for("sertifikayı"), 0);
  EXPECT_EQ(documents.best_for("grafanadaki"), 1);
  EXPECT_EQ(documents.best_for("faturayi"), 2);
  EXPECT_EQ(documents.best_for("enflasyon"), 3);
  EXPECT_EQ(documents.best_for("the zzyzx"), -1);
}

TEST(Match, WordsInTheQuerysOrderCountForMore) {
  EXPECT_EQ((Documents{"lock file, state bucket", "state lock, file bucket"}.best_for("state lock")), 1);
}

}  // namespace
}  // namespace bellek::search
