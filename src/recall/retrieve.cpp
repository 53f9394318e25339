#include "recall/retrieve.hpp"

#include <algorithm>
#include <cmath>

#include "recall/caveats.hpp"
#include "recall/foreign.hpp"
#include "recall/passages.hpp"
#include "recall/searcher.hpp"
#include "recall/staleness.hpp"
#include "recall/translation.hpp"
#include "state/recall_log.hpp"
#include "store/secrets.hpp"
#include "util/text.hpp"

namespace bellek::recall {
namespace {

constexpr size_t k_excerpt_bytes = 500;
constexpr size_t k_explained_words = 40;
constexpr size_t k_explained_stand_ins = 3;

double rounded(float value) {
  return std::round(static_cast<double>(value) * 1000) / 1000;
}

void add_hit(Output& out, const Hit& hit, const Passage& passage, Caveats& caveats) {
  const auto kind = store::name_of(passage.kind);
  const std::string outcome = caveats.outcome(hit);
  const std::string stale = hit.page().expired ? "" : caveats.staleness(passage);
  const bool unreviewed = caveats.is_unreviewed(passage);
  Json data{{"path", passage.path}, {"line", passage.line},        {"heading", passage.heading},
            {"kind", kind},         {"score", rounded(hit.score)}, {"excerpt", passage.text}};
  std::vector<std::string> notes{std::string(kind)};
  const auto note = [&](bool applies, const char* key, const Json& value, const std::string& words) {
    if (!applies) return;
    data[key] = value;
    notes.push_back(words);
  };
  note(hit.page().expired, "expired", true, "expired");
  note(!outcome.empty(), "outcome", outcome, outcome);
  note(!stale.empty(), "stale", stale, "stale: " + stale);
  note(unreviewed, "unreviewed", true, "unreviewed");
  out.data["hits"].push_back(std::move(data));
  if (!out.text.empty()) out.line("");
  out.line("{}:{}  {}{}({})", passage.path, passage.line, passage.heading,
           passage.heading.empty() ? "" : "  ", fmt::join(notes, ", "));
  out.line("  {}", util::shorten(util::one_line(passage.text), k_excerpt_bytes));
}

void explain_hit(Output& out, const Hit& hit) {
  const auto& [direct, expanded] = hit.evidence;
  out.data["hits"].back()["explain"] = {
      {"meaning", rounded(hit.from_meaning)},
      {"words", rounded(hit.from_words)},
      {"stand_ins", rounded(hit.from_stand_ins)},
      {"kind", rounded(hit.from_kind)},
      {"cosine", hit.nearness ? Json(rounded(hit.nearness->cosine)) : Json()},
      {"baseline", hit.nearness ? Json(rounded(hit.nearness->baseline)) : Json()},
      {"bm25", rounded(direct.all)},
      {"bm25_expanded", rounded(expanded.all)}};
  out.line("  score {:.2f} = meaning {:.2f} ({}) + words {:.2f} (BM25 {:.1f}, expanded {:.1f}) + kind {:.2f}",
           hit.score, hit.from_meaning,
           hit.nearness ? fmt::format("cosine {:.3f}", hit.nearness->cosine) : "no vector", hit.from_words,
           direct.all, expanded.all, hit.from_kind);
}

std::string describe_words(const search::QueryFacts& query) {
  std::vector<std::string> words;
  for (const auto& [text, known, stand_ins] :
       std::span(query.words).first(std::min(query.words.size(), k_explained_words))) {
    const auto best = std::span(stand_ins).first(std::min(stand_ins.size(), k_explained_stand_ins));
    words.push_back(
        known ? text
              : fmt::format("{} ({}{})", text, best.empty() ? "unknown" : "as ", fmt::join(best, "/")));
  }
  return fmt::to_string(fmt::join(words, ", "));
}

// What the gate is fitted on.
Json gate_data(const Ranking& ranking) {
  const auto [nearness, words, topicality, unknown_name, store_size, brevity] =
      gate_inputs(ranking, ranking.hits.front());
  return {{"margin", judge(ranking, ranking.hits.front()).margin()},
          {"inputs",
           {{"nearness", nearness},
            {"words", words},
            {"topicality", topicality},
            {"unknown_name", unknown_name},
            {"store_size", store_size},
            {"brevity", brevity}}}};
}

void explain_query(Output& out, const Ranking& ranking) {
  const bool open = !worth_offering(ranking).empty();
  const std::string why =
      ranking.hits.empty() ? "gate shut: no note matches" : explain(judge(ranking, ranking.hits.front()));
  const char* arms = ranking.family ? "words and meaning" : "words only";
  out.data["explain"] = {
      {"arms", arms}, {"words", describe_words(ranking.query)}, {"gate", {{"open", open}, {"reason", why}}}};
  if (!ranking.hits.empty()) out.data["explain"]["gate"].update(gate_data(ranking));
  out.line("\nsearched {} by {}: {}", util::counted(ranking.notes, "note"), arms,
           describe_words(ranking.query));
  out.line("{}; a prompt would get {}", why, open ? "the best of these" : "nothing");
}

// It cannot be counted under a client's sandbox, which is no reason to fail.
void count_consult(util::Database& database) {
  std::ignore = database.transaction(Sync::no, [&] { return state::RecallLog(database).count("consults"); });
  if (state::needs_tidying(database)) std::ignore = state::tidy(database);
}

void add_warnings(Output& out, const Workspace& workspace, const Searcher& searcher) {
  for (const auto& problem : workspace.config().problems) out.warn(problem);
  if (const std::string notice = searcher.model_change_notice(); !notice.empty()) {
    out.warn(notice);
  } else if (const auto fault = searcher.model_fault()) {
    out.warn(fault->message + ", so this went by words alone; run `bellek retrieve warm`");
  }
  if (const size_t skipped = searcher.health().skipped.size(); skipped > 0) {
    out.warn(util::counted(skipped, "page") + " could not be searched; run `bellek doctor`");
  }
}

// Empty if it was not translated, and `out` then says why.
std::string in_english(const Workspace& workspace, std::string_view query, Output& out) {
  const auto english = translate(workspace, query);
  if (!english) out.warn("the query was not translated: " + english.error().message);
  if (english && english->empty())
    out.warn("the translator's reply was not one line of English, and was dropped");
  return english.value_or("");
}

}  // namespace

Result<Output> retrieve(const Workspace& workspace, const RetrieveRequest& request) {
  const Searcher searcher(workspace);
  const auto admits = [&](const Hit& hit) {
    return request.kinds.empty() || std::ranges::count(request.kinds, hit.page().kind) > 0;
  };
  // An explanation repeats the query's words.
  const std::string query = request.explain ? store::redact(request.query) : request.query;
  const auto rank = [&](std::string_view words) {
    return searcher.rank(words, {request.limit, request.with_expired, admits},
                         request.words_only ? 0 : k_query_tokens);
  };
  Output out{.data = {{"hits", Json::array()}}};
  auto ranking = rank(query);
  if (workspace.config().translation && needs_translation(query, ranking)) {
    const std::string english = in_english(workspace, query, out);
    if (auto again = english.empty() ? Ranking() : rank(english); !again.hits.empty()) {
      ranking = std::move(again);
      out.data["translated"] = english;
      out.warn("searched as: " + english);
    }
  }

  auto database = workspace.open_state(state::Caller::hook);
  record_baselines(workspace, searcher.index());
  Caveats caveats(workspace, searcher.index(), database ? &*database : nullptr);
  for (const auto& hit : ranking.hits) {
    const auto passage = read_passage(workspace.project(), hit);
    if (!passage) continue;
    add_hit(out, hit, *passage, caveats);
    if (request.explain) explain_hit(out, hit);
  }
  if (out.text.empty()) out.line("No note matches.");
  if (request.explain) explain_query(out, ranking);
  add_warnings(out, workspace, searcher);
  if (database) count_consult(*database);
  std::ignore = searcher.catch_up_in_background();
  return out;
}

Result<std::vector<store::Kind>> kinds_named(std::string_view name) {
  const std::string wanted = util::ascii_lower(name);
  std::vector<store::Kind> kinds;
  for (size_t number = 0; number < store::k_kind_names.size(); ++number) {
    const auto kind = static_cast<store::Kind>(number);
    const std::string own(store::name_of(kind));
    if (wanted == own || wanted == own + "s" || (wanted == "history" && store::is_history(kind)) ||
        (wanted == "truth" && store::is_truth(kind))) {
      kinds.push_back(kind);
    }
  }
  if (kinds.empty())
    return fail(Fault::misuse, "'{}' is not a kind; use truth, history, {}", name,
                fmt::join(store::k_kind_names, ", "));
  return kinds;
}

}  // namespace bellek::recall
