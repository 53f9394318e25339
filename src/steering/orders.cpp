#include "steering/orders.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "search/words.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::steering {
namespace {

// An order opens a message or closes a short one, so no more of a message is read.
constexpr size_t k_read_bytes = 2000;
// Past this, what comes before a closing order is a story or a log, and not an answer.
constexpr size_t k_answer_bytes = 300;

// All word lists and patterns here are folded as search folds words: "önce" is "once", and "don't" is "don".
constexpr std::string_view k_fillers =
    "please pls ok okay yes yeah yep sure right alright fine good great thanks now just and so actually let "
    "lutfen tamam evet peki olur hadi haydi simdi artik ve";

struct Sentence {
  std::vector<std::string> clauses;  // each as its folded words, with spaces between them
  bool is_plain = true;              // no question, heading, quotation or item of a list
  size_t start = 0;

  std::string words() const { return fmt::to_string(fmt::join(clauses, " ")); }
};

// Quoted words are only mentioned, so one word that is no order stands in for them.
std::string without_quotations(std::string_view text) {
  static const util::Pattern quotation(
      R"((?s)```.*?(?:```|$)|`[^`]*`|"[^"]*(?:"|$)|“.*?(?:”|$)|‘.*?’|«.*?»|(?<![\w\x80-\xff])'[^']*'(?!\w))");
  std::string kept;
  for (auto found = quotation.find(text); found; found = quotation.find(text)) {
    kept.append(text.begin(), found->begin()).append(" quoted ");
    text = {found->end(), text.end()};
  }
  return kept.append(text);
}

std::string folded(std::string_view text) {
  std::string words;
  search::for_each_word(
      text, [&](const search::Word& word) { words.append(words.empty() ? "" : " ").append(word.text); });
  return words;
}

std::vector<std::string> clauses_of(std::string_view sentence) {
  std::string text(sentence);
  for (const char* dash : {" - ", " -- ", "—", "–"}) text = util::replace_all(text, dash, ",");
  std::vector<std::string> clauses;
  for (const auto clause : util::split(text, ',')) {
    if (std::string words = folded(clause); !words.empty()) clauses.push_back(std::move(words));
  }
  return clauses;
}

std::vector<Sentence> sentences_of(std::string_view message) {
  static const util::Pattern sentence(R"((?:[^.!?;\n]|\.(?=\w))+[.!?;]*)");
  static const util::Pattern marked_line(R"(^(?:\t|\ {2}|\ ?(?:[-*+>#|/$\[(]|•|\d+[.)]\s|[a-zA-Z][.)]\s)))");
  static const util::Pattern odd_mark(R"(\?|:(?!\S)|[=>{}~]|→|\b(?:m[iu]|m[iu]s[iu]n|m[iu]y[iu][mz])$)");
  const std::string text = without_quotations(util::head(util::trim(message), k_read_bytes));
  std::vector<Sentence> sentences;
  for (const auto line : util::lines(text)) {
    const bool is_marked = marked_line.find(line).has_value();
    for (const auto found : sentence.find_all(line)) {
      Sentence read{clauses_of(found), true, static_cast<size_t>(found.data() - text.data())};
      read.is_plain = !is_marked && !odd_mark.find(found) && !odd_mark.find(read.words());
      if (!read.clauses.empty()) sentences.push_back(std::move(read));
    }
  }
  return sentences;
}

std::string_view first_word(std::string_view words) {
  return words.substr(0, words.find(' '));
}

std::string_view without_leading(std::string_view words, std::string_view list) {
  while (!words.empty() && util::is_listed(first_word(words), list))
    words.remove_prefix(std::min(words.size(), first_word(words).size() + 1));
  return words;
}

// Whether the words make something depend on a condition or wait for a time. Turkish does that with
// suffixes, which a few English words end in too.
bool is_conditional(std::string_view words) {
  static const util::Pattern cue(R"((?x) \b(?:
      if|unless|when|whenever|once|until|till|after|afterwards|before|otherwise|or|suppose|assuming
    | ^else|should\ (?:i|we|you|it|the|they|this|that|anything)
    | provided|providing|in\ (?:that\ |which\ |this\ )?case|as\ (?:soon|long)\ as|on\ (?:failure|success|error|my)
    | upon|wait|hold|later|tomorrow|tonight|yet|maybe|perhaps|might|whether|failing|in\ \w+\ (?:minutes?|hours?)
    | eger|sayet|ise|yoksa|varsa|aksi|sonra|kadar|bekle\w*|yarin|henuz|belki|veya|ya\ da|zaman|durum\w*|halinde
    | takdirde|sartiyla|(?!else|course|parse|reverse|false|sparse|since)
      (?: \w+(?:[rzl]|[dt][iu]y|m[iu]s|[ae]c[ae]k)s[ae](?:[mnk]|n[iu]z|l[ae]r)? | \w{2,}[iu]nc[ae]
        | \w+[dt][iu]g[iu]\w*d[ae] | \w+[ry]ken | \w+m[ae]d[ae]n | \w+[dt][iu]kc[ae] ) )\b)");
  return cue.find(words).has_value();
}

// Whether the words report what somebody says or how to make something happen.
bool is_report(std::string_view words) {
  static const util::Pattern cue(R"((?x) \b(?:
      say|says|said|saying|tell|tells|told|type|typed|types|wrote|writes|reads|prints|printed|shows|asks|asked
    | click\w*|press\w*|tap|button|labels?|keywords?|words?|phrase|steps|reproduce|repro|example|options|log\ in
    | diyor|dedi\w*|yaziyor|yazdi\w*|tikla\w*|buton\w*|dugme\w*|adimlar\w*|ornek|ornegin|kelime\w* )\b)");
  return cue.find(words).has_value();
}

// Whether the words deny, or take back, what they stand beside.
bool is_denial(std::string_view words) {
  static const util::Pattern cue(
      R"(\b(?:not|don|dont|never|nope|stop|kidding|nevermind|sakin|asla|dur|degil|saka|\w*etme(?:yin)?)\b)");
  return cue.find(words).has_value();
}

// Whether a clause beside an order denies it or sets a time for it: "but not now", "on Monday".
bool is_reservation(std::string_view clause) {
  clause = without_leading(clause, "but ama");
  return is_denial(first_word(clause)) || clause.ends_with(" degil") ||
         util::is_listed(first_word(clause), "only on at in by from next given sadece yalnizca");
}

bool is_filler(std::string_view words) {
  return without_leading(words, k_fillers).empty();
}

// "But only if it fails." and "Not yet." belong to the sentence before them. "If it fails, ask me." and
// "Do not touch the tests." stand by themselves.
bool qualifies_previous(const Sentence& sentence) {
  constexpr size_t longest_retraction = 24;
  const std::string all = sentence.words();
  const std::string_view words = without_leading(all, k_fillers);
  if (util::is_listed(first_word(words),
                      "no not or unless only wait hayir yok yoksa veya sadece yalnizca bekle"))
    return true;
  const bool objects = util::is_listed(first_word(words), "but ama ancak fakat");
  if (objects && is_reservation(words)) return true;
  const bool is_fragment = objects || sentence.clauses.size() == 1 || sentence.clauses.back() == "that is" ||
                           sentence.clauses.back() == "i mean";
  static const util::Pattern bare_denial(
      R"(^(?:(?:do not|don|dont)(?: do (?:it|that))?|never ?mind|kidding|scratch that|stop|dur|saka\w*|etme)$)");
  return (is_fragment && is_conditional(words)) ||
         (words.size() <= longest_retraction && bare_denial.find(words));
}

// Where an order stands in a message.
struct Place {
  std::span<const Sentence> before;
  std::span<const std::string> lead;  // the clauses of its own sentence that come before it
  std::span<const std::string> rest;
  std::span<const Sentence> after;
};

// Whether some clause passes `is_order`, in a sentence that is plain and that nothing qualifies.
template <typename IsOrder>
bool gives_order(std::string_view message, IsOrder is_order) {
  const std::vector<Sentence> read = sentences_of(message);
  const std::span sentences(read);
  for (size_t at = 0; at < sentences.size(); ++at) {
    const Sentence& sentence = sentences[at];
    const std::string words = sentence.words();
    if (!sentence.is_plain || sentence.start > k_answer_bytes || is_conditional(words) || is_report(words))
      return false;
    const auto after = sentences.subspan(at + 1);
    if (!after.empty() && qualifies_previous(after.front())) continue;
    const std::span clauses(sentence.clauses);
    for (size_t clause = 0; clause < clauses.size(); ++clause) {
      if (is_order(clauses[clause],
                   Place{sentences.first(at), clauses.first(clause), clauses.subspan(clause + 1), after}))
        return true;
    }
  }
  return false;
}

// Whether the words may lead up to giving up a plan: a filler or a verdict, and not a step to take first.
bool is_verdict(std::string_view words) {
  words = without_leading(words, k_fillers);
  // In "We do not, ever, drop the plan" the denial reaches past the comma.
  if (words.ends_with(" not") || words.ends_with("never") || words.ends_with(" don")) return false;
  return words.empty() || words.starts_with("the plan ") || words.starts_with("the approach ") ||
         util::is_listed(
             first_word(words),
             "no nope nah hmm sorry stop enough wrong this that it i we things requirements change "
             "changed never scratch hayir yok dur yeter bu boyle olmadi olmuyor yanlis vazgectim "
             "fikrimi bosver neyse");
}

// Whether the words tell what follows from a step, as a bug report does: "and the page crashes".
bool is_outcome(std::string_view words) {
  static const util::Pattern cue(
      R"(^(?:(?:and|then) )*(?:see|observe|notice|watch|expect\w*|nothing|the|an?|your?)\b|^and it\b|\b(?:hata\w*|gor)\b)");
  return cue.find(words).has_value();
}

bool is_cancellation(std::string_view clause, const Place& place) {
  static const util::Pattern order(R"((?x) ^(?:no\ )? (?:
      (?:cancel|drop|abandon|scrap|discard|ditch|forget(?:\ about)?) \ (?:the|that|this|your|our)
      (?:\ whole|\ entire|\ current)? \ plan (?:\ (?:entirely|completely|altogether|for\ now|now|please))*
    | (?:(?:bu|su|o|tum|butun|mevcut)\ )? (?: plani?\ (?:tamamen\ )?iptal(?:\ et|\ edin|\ edelim)?
                                            | plandan\ vazgec(?:tim|in|elim)? ) (?:\ lutfen)? )
    (?=$|\ (?:and|ve)\ ))");
  clause = without_leading(clause, k_fillers);
  const auto found = order.find(clause);
  if (!found || place.rest.size() > 1) return false;
  if (!place.after.empty() && is_outcome(place.after.front().words()) &&
      !is_verdict(place.after.front().words()))
    return false;
  const auto opens_with_verdict = [](const Sentence& sentence) { return is_verdict(sentence.words()); };
  const bool has_outcome = is_outcome(util::trim(clause.substr(found->size()))) ||
                           std::ranges::any_of(place.rest, [](const std::string& words) {
                             return is_outcome(words) || is_reservation(words);
                           });
  return !has_outcome && std::ranges::all_of(place.lead, is_verdict) &&
         std::ranges::all_of(place.before, opens_with_verdict);
}

bool is_resumption(std::string_view clause, const Place& place) {
  static const util::Pattern order(R"((?x) ^(?:
      (?:you\ (?:can|may)\ (?:now\ )?)? (?:continue|resume|proceed|go\ on|go\ ahead|carry\ on|keep\ going)
      (?:\ (?:the|your|goal|work|working|now|then|please))* (?:\ with\ .+)?
    | (?:(?:hedefe|hedefi|ise|kaldigin|yerden)\ )* (?:devam(?:\ et|\ edin|\ edelim|\ edebilirsin)?|surdur)
      (?:\ lutfen|\ hadi)? )$)");
  clause = without_leading(clause, k_fillers);
  if (!order.find(clause) || util::contains(clause, " nothing")) return false;
  if (std::ranges::any_of(place.rest, is_reservation) || std::ranges::any_of(place.lead, is_reservation))
    return false;
  // "Back it up first" is a condition too.
  const auto comes_first = [](const std::string& words) {
    return first_word(words) == "first" || words.ends_with(" first");
  };
  if (std::ranges::any_of(place.lead, comes_first) ||
      std::ranges::any_of(place.before, comes_first, &Sentence::words))
    return false;
  const auto is_all_filler = [](const Sentence& sentence) { return is_filler(sentence.words()); };
  const bool is_first_clause = std::ranges::all_of(place.lead, is_filler);
  const bool is_last_clause = std::ranges::all_of(place.rest, is_filler);
  // "continue, break and return" is a list of keywords.
  if (is_first_clause && std::ranges::all_of(place.before, is_all_filler))
    return is_last_clause || (place.rest.size() == 1 && util::contains(place.rest.front(), " ") &&
                              !util::is_listed(first_word(place.rest.front()), "break pause retry skip"));
  // Otherwise it closes an answer. After a comma, a bare `continue` is as often the keyword.
  if (!is_last_clause || !std::ranges::all_of(place.after, is_all_filler)) return false;
  return is_first_clause ||
         (clause != "continue" && place.lead.size() <= 2 && std::ranges::none_of(place.lead, is_denial) &&
          std::ranges::count_if(place.lead, std::not_fn(is_filler)) == 1);
}

}  // namespace

bool cancels_plan(std::string_view message) {
  // The cap asks this of every message, and few name a plan.
  return util::contains(util::ascii_lower(util::head(message, 2 * k_answer_bytes)), "plan") &&
         gives_order(message, is_cancellation);
}

bool asks_to_resume(std::string_view message) {
  return gives_order(message, is_resumption);
}

}  // namespace bellek::steering
