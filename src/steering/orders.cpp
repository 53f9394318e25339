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
// Words of one letter, such as "I", are dropped.
constexpr std::string_view k_fillers =
    "please pls ok okay yes yeah yep sure right alright fine good great thanks now just and so actually let "
    "thank cool perfect lutfen tamam evet peki olur hadi haydi simdi artik ve tesekkurler sagol guzel harika";

// Verbs that ask for work on the project. Those that ask for work on the message, such as "translate" and
// "explain", are left out on purpose.
constexpr std::string_view k_work_verbs =
    "add apply build change check clean commit create debug delete deploy do finish fix focus follow get go "
    "ignore implement install investigate keep leave look make merge migrate modify move pick push put "
    "rebase "
    "refactor release remove rename replace revert run send set ship skip start switch take test touch try "
    "update upgrade use work worry write";
constexpr std::string_view k_turkish_work_verbs =
    "ac atla bak basla bitir calistir coz degistir dene dokun duzelt ekle gec gonder guncelle incele kaldir "
    "kullan kur odaklan sec sil tamamla tasi uygula yap yaz yukle";

struct Sentence {
  std::vector<std::string> clauses;  // each as its folded words, with spaces between them
  bool is_plain = true;              // no question, heading, quotation, code or item of a list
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
  static const util::Pattern odd_mark(
      R"(\?|:(?!\S)|^(?:continue|resume);$|[=>{}~]|→|\b(?:m[iu]|m[iu]s[iu]n|m[iu]y[iu][mz])$)");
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
    | eger|sayet|ise|yoksa|varsa|aksi|sonra|kadar|bekle\w*|yarin|henuz|ardindan
    | aksam|sabah|haftaya|pazartesi|sali|carsamba|persembe|cuma|cumartesi|pazar
    | (?:mon|tues|wednes|thurs|fri|satur|sun)day|noon|soon|pending|outstanding|approval|sign\ off|onayla
    | belki|veya|ya\ da|zaman|durum\w*|halinde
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

std::string_view last_word(std::string_view words) {
  return words.substr(words.rfind(' ') + 1);
}

bool is_filler(std::string_view words) {
  return without_leading(words, k_fillers).empty() || words == "thank you";
}

// Turkish puts the verb last: "testleri düzelt", "baştan başlayalım", "testlere dokunma".
bool is_turkish_instruction(std::string_view words) {
  static const util::Pattern verb(R"(^\w+?(?=(?:y?[ae]l[iu]m|y?[iu]n|m[ae])?$))");
  const auto last = last_word(words);
  // Without an object, "yapma" takes the order back.
  return last != words && !util::is_listed(first_word(words), "bunu onu oyle hicbir bir sakin") &&
         (util::is_listed(last, k_turkish_work_verbs) ||
          util::is_listed(verb.find(last).value_or(last), k_turkish_work_verbs));
}

// Whether the words ask for some work, now: "fix CI", "we'll do something else", "do not touch the tests".
bool is_instruction(std::string_view words) {
  static const util::Pattern opening(
      R"(^(?:we |you |us |instead |then )?(?:will |can |should |need to |want (?:you )?to )?)");
  // What is forbidden must be something other than the order itself.
  static const util::Pattern prohibition(
      R"(^(?:do not|don|dont|never) (?=\w+ (?!(?:it|that|this|so|any\w*|on|ahead)\b)\w))");
  // These ask for no work, or for work on the message.
  static const util::Pattern idle(
      R"((?x) \b(?:ignore|skip|leave|take)\ (?:it|that|this|me|what|my)\b | \bback$ | ^\w+\ this\b
    | \b(?: nothing|break|above|sentence|grammar|spelling|wording|message|wrong|mistake|accident|paused
          | english|turkish|ingilizce\w*|turkce\w*|yukari\w*|cumle\w*|mesaj\w*|yanlis\w* )\b)");
  words = without_leading(without_leading(words, "but ama"), k_fillers);
  if (is_conditional(words) || idle.find(words)) return false;
  words.remove_prefix(opening.find(words).value_or("").size());
  words.remove_prefix(prohibition.find(words).value_or("").size());
  return (util::is_listed(first_word(words), k_work_verbs) && !is_denial(words)) ||
         is_turkish_instruction(words);
}

// "If it fails, ask me." is about what comes after the order, and so sets no condition on it.
bool is_contingency(std::string_view words) {
  static const util::Pattern request(R"((?x)
      ^(?:if|when)\ .+\ (?:(?:ask|tell|ping)\ me|let\ me\ know|stop|revert(?:\ it)?|roll\ back|fix\ (?:it|them))$
    | ^(?:(?:ask|tell|ping)\ me|me\ know)\ (?:if|when)\b
    | (?:s[ae]n?|[iu]nc[ae])\ (?:bana\ )?(?:sor|soyle|haber\ ver)$ )");
  return request.find(without_leading(words, k_fillers)).has_value();
}

// Whether the words can only confirm an order. The ways to take one back are endless, so it is the ways to
// confirm it that are listed.
using Confirms = bool (*)(std::string_view words);

bool confirms(const Sentence& sentence, Confirms test) {
  return sentence.is_plain &&
         (is_contingency(sentence.words()) || std::ranges::all_of(sentence.clauses, test));
}

// The next sentence must confirm the order. Later ones may give details, but a short one may be a retraction.
bool leaves_standing(std::span<const Sentence> after, Confirms test) {
  constexpr std::ptrdiff_t longest_retraction = 6;
  static const util::Pattern announcement(
      R"(^(?:here(?: is)? (?:what (?:we )?(?:want|need)|the new)|new plan|do this instead|yeni plan)\b)");
  bool is_confirmed = false;
  for (const Sentence& sentence : after) {
    const std::string words = sentence.words();
    if (announcement.find(words)) return true;
    const bool is_detail = is_confirmed && std::ranges::count(words, ' ') >= longest_retraction &&
                           !is_conditional(words) && !is_report(words) && !is_denial(words);
    if (!is_detail && !confirms(sentence, test)) return false;
    is_confirmed = is_confirmed || !is_filler(words);
  }
  return true;
}

// Where an order stands in a message.
struct Place {
  std::span<const Sentence> before;
  std::span<const std::string> lead;  // the clauses of its own sentence that come before it
  std::span<const std::string> rest;
  std::span<const Sentence> after;
};

// Whether some clause passes `is_order`, and no sentence up to its own is a condition, a report or not plain.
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

// A reason to give the plan up, or the work that takes its place.
bool confirms_cancellation(std::string_view words) {
  static const util::Pattern reason(R"((?x)
      ^(?:it|this|the\ plan|(?:the|this|that)\ approach) (?:\ is|\ was)? \ (?: wrong|obsolete|outdated|too\ \w+
        | no\ longer\ \w+ | (?:not|isn|doesn|does\ not|won|will\ not)\ (?:work\w*|needed) )$
    | ^we\ (?:don|do\ not|no\ longer)\ need\ it\b | \b(?:requirements|priorities)\ (?:have\ )?changed$
    | ^we\ (?:are\ )?(?:going\ with|switching\ to)\ \w+$
    | \b(?:ise\ yaram(?:iyor|adi)|gerek\ kalmadi|yaklasim\ yanlis)$ )");
  // "Keep it" and "follow the plan" bring the plan back.
  static const util::Pattern same_plan(
      R"(\b(?:it|that|this|going|on|ahead)$|(?<!new |yeni |yeni bir )\bplan)");
  return is_filler(words) || reason.find(without_leading(words, k_fillers)) ||
         (is_instruction(words) && !same_plan.find(words));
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
  const auto opens_with_verdict = [](const Sentence& sentence) { return is_verdict(sentence.words()); };
  return std::ranges::all_of(place.before, opens_with_verdict) &&
         std::ranges::all_of(place.lead, is_verdict) &&
         confirms_cancellation(util::trim(clause.substr(found->size()))) &&
         std::ranges::all_of(place.rest, confirms_cancellation) &&
         leaves_standing(place.after, confirms_cancellation);
}

bool is_approval(std::string_view words) {
  static const util::Pattern approval(
      R"((?x) ^(?: (?:(?:that|this|it|all)\ )? (?:(?:looks|sounds|is)\ )? (?:good|fine|right|great)
      (?:\ to\ me)? | lgtm | approved | agreed | no\ problem
    | (?:good|nice)\ (?:job|work) | sorun\ (?:yok|degil) | uygun )$)");
  return is_filler(words) || approval.find(words) || approval.find(without_leading(words, k_fillers));
}

bool confirms_resumption(std::string_view words) {
  // "Run the backup first" is a condition too.
  return is_approval(words) || (is_instruction(words) && last_word(words) != "first");
}

// Whether the words answer what the agent stopped for: with a name, a choice, a fact or a thing that is done.
// "Pending review" and "testler geçsin" are none of these, for they tell what has yet to happen.
bool is_answer(std::string_view words) {
  static const util::Pattern answer(R"((?x)
      ^(?!(?:cancel|back|pause|retry|skip|next|start|break|iptal|geri)$|\w+(?:s[iu]n|ing|ly)$) \w+$
    | ^sorry\ (?:about|for)\b | ^(?:option|secenek)\ \w+$ | ^the\ \w+\ (?:one|option)$
    | ^(?:use|pick|choose|go\ with|keep|skip|ignore|leave|(?:don|do\ not)\ worry)\b
    | ^(?:(?:the|my|our|your)\ (?:\w+\ )?)? \w+\ (?:is|are|should\ be)\ (?!not|required|needed|still)
    | ^(?:it|that)\ (?:done|fixed|ready|in|up)\b | ^(?:(?:the\ )?tests|ci)\ (?:pass|passed|passes)$
    | ^(?:we\ |have\ |just\ )* (?!need)(?:\w+ed|set|put|did|made|ran|sent)\ (?:the|it|them|that|this|your|my)\b
    | ^\w+\ olsun$ | \b(?:kullan|sec|atla|hazir|tamam|(?!\w+m[ae]d[iu])\w{2,}[dt][iu][mk]?)$ )");
  if (is_approval(words)) return true;
  words = without_leading(words, k_fillers);
  return answer.find(words) && last_word(words) != "first" &&
         (!is_denial(words) || util::contains(words, " worry"));
}

bool is_resumption(std::string_view clause, const Place& place) {
  static const util::Pattern order(R"((?x) ^(?:
      (?:you\ (?:can|may)\ (?:now\ )?)? (?:continue|resume|proceed|go\ on|go\ ahead|carry\ on|keep\ going)
      (?:\ (?:the|your|goal|work|working|now|then|please))* (?:\ with\ .+)?
    | (?:(?:hedefe|hedefi|ise|kaldigin|yerden)\ )* (?:devam(?:\ et|\ edin|\ edelim|\ edebilirsin)?|surdur)
      (?:\ lutfen|\ hadi)? )$)");
  clause = without_leading(clause, k_fillers);
  if (!order.find(clause) || util::contains(clause, " nothing")) return false;
  // After a name and a comma, a bare `continue` is as often the keyword.
  if (clause == "continue" && !std::ranges::all_of(place.lead, is_approval) &&
      !util::contains(place.lead.back(), " "))
    return false;
  const auto answers = [](const Sentence& sentence) {
    return std::ranges::all_of(sentence.clauses, is_answer);
  };
  // Several names in a row are a list, of which the order is one more item.
  return std::ranges::count_if(place.lead, std::not_fn(is_approval)) <= 1 &&
         std::ranges::all_of(place.before, answers) && std::ranges::all_of(place.lead, is_answer) &&
         std::ranges::all_of(place.rest, confirms_resumption) &&
         leaves_standing(place.after, confirms_resumption);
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
