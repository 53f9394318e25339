#include "app/searcher.hpp"

#include <unistd.h>

#include "recall/indexer.hpp"
#include "util/environment.hpp"
#include "util/parallel.hpp"

namespace bellek::app {
namespace {

// More threads than this spend longer meeting than working on a prompt's few tokens.
constexpr unsigned k_query_threads = 4;

}  // namespace

bool background_is_allowed() {
  return !util::environment_flag("BELLEK_NO_INDEX");
}

Result<encoder::Encoder> open_encoder(const encoder::Model& model) {
  auto encoder = encoder::Encoder::open(model);
  if (encoder) return encoder;
  if (encoder.error().fault == Fault::missing)
    return fail(Fault::missing, "the model {} is not installed", model.name);
  return encoder;
}

Searcher::Searcher(const Workspace& workspace, size_t byte_limit)
    : m_workspace(workspace), m_index(recall::Index::open(workspace.corpus(), byte_limit)) {
  if (!workspace.corpus().model) return;
  if (auto encoder = open_encoder(*workspace.corpus().model)) {
    m_encoder = std::move(*encoder);
  } else {
    m_model_fault = encoder.error();
  }
}

recall::Ranking Searcher::rank(std::string_view query, const recall::RankOptions& options,
                               size_t tokens) const {
  const auto embed = [&](std::string_view text) -> std::optional<recall::Meaning> {
    if (!m_encoder || tokens == 0 || health().chunks_without_vectors == health().chunks) return std::nullopt;
    return recall::Meaning{
        m_encoder->embed_query(text, tokens, std::min(util::core_count(), k_query_threads)),
        m_encoder->family()};
  };
  // A claim that is compared with the notes counts as a whole.
  return options.one_per_page ? recall::rank_prompt(m_index, query, embed, options)
                              : recall::rank(m_index, query, embed(query), options);
}

Result<> Searcher::catch_up_in_background() const {
  const recall::Corpus& corpus = m_workspace.corpus();
  // The indexer converts a model from a folder, but downloads nothing unasked.
  const bool can_embed = m_encoder || (corpus.model && !corpus.model->needs_download);
  const bool has_work = health().snapshot_is_behind() || (can_embed && health().chunks_without_vectors > 0);
  if (!has_work || !background_is_allowed()) return {};
  TRY(store::prepare_state_dir(corpus.project));
  if (access(corpus.project.cache_dir().c_str(), W_OK) != 0)
    return util::fail_with_errno("write", corpus.project.cache_dir());
  if (recall::indexer_is_running(corpus)) return {};
  return m_workspace.start_job({"index"});
}

std::string Searcher::model_change_notice() const {
  if (!health().model_changed) return {};
  const encoder::Model& model = *m_workspace.corpus().model;
  std::string next = "its vectors are being rebuilt in the background";
  if (!background_is_allowed()) next = "run `bellek retrieve index` to rebuild its vectors";
  if (!m_encoder && model.needs_download) next = "run `bellek retrieve warm` to download it";
  return fmt::format("the model is now {}; {}. Until then recall goes by words alone.", model.name, next);
}

std::string explain_verdict(const recall::Verdict& verdict) {
  return fmt::format("gate {}: meaning {:.2f} + words {:.2f} + subject {:.2f} = {:.2f}, {} the {:.2f} needed",
                     verdict.is_open() ? "open" : "shut", verdict.meaning, verdict.words, verdict.subject,
                     verdict.margin() + verdict.needed, verdict.is_open() ? "above" : "not above",
                     verdict.needed);
}

}  // namespace bellek::app
