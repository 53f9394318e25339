// Derives data/everyday-words.tsv: for each stem, how many everyday prompts hold it.
//
//   cmake --build build --target count_everyday_words
//   build/count_everyday_words PROMPTS.json data/chores.txt >data/everyday-words.tsv
//
// PROMPTS.json is a list of strings. The chores are fewer, and count three times each.

#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "search/query.hpp"
#include "search/word_lists.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace bellek {
namespace {

constexpr int k_chore_weight = 3;

class Counts {
 public:
  void add(std::string_view prompt, int weight) {
    std::set<std::string> stems{""};  // the row with no stem counts all prompts
    for (const search::QueryWord& word : search::parse_query(prompt)) {
      if (word.shape != search::Word::Shape::letters) continue;
      stems.insert(word.terms.front());
      if (search::is_english(word.text)) m_english.insert(word.terms.front());
    }
    for (const std::string& stem : stems) m_prompts[stem] += weight;
  }

  // A stem that is seen once and is no English word is a typo, or the name of something in that project.
  void print() const {
    for (const auto& [stem, prompts] : m_prompts) {
      if (prompts > 1 || m_english.contains(stem)) fmt::print("{}\t{}\n", stem, prompts);
    }
  }

 private:
  std::map<std::string, int> m_prompts;
  std::set<std::string> m_english;
};

Result<> run(const fs::path& prompts_file, const fs::path& chores_file) {
  const auto prompts = nlohmann::json::parse(TRY(util::read_text(prompts_file)), nullptr, false);
  if (!prompts.is_array()) return fail(Fault::invalid, "{} is not a JSON list", prompts_file.string());
  Counts counts;
  for (const auto& prompt : prompts) {
    if (const auto* text = prompt.get_ptr<const std::string*>()) counts.add(*text, 1);
  }
  const std::string chores = TRY(util::read_text(chores_file));
  for (const auto line : util::lines(chores)) {
    const std::string both = util::replace_all(line, " ¦ ", "\n");
    for (const auto chore : util::lines(both)) counts.add(chore, k_chore_weight);
  }
  counts.print();
  return {};
}

}  // namespace
}  // namespace bellek

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  const auto done =
      count == 3 ? bellek::run(arguments[1], arguments[2])
                 : bellek::fail(bellek::Fault::misuse, "usage: count_everyday_words PROMPTS.json CHORES.txt");
  if (!done) fmt::print(stderr, "{}\n", done.error().message);
  return done ? 0 : 1;
}
