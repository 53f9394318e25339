#include "app/health/indexing.hpp"

#include <numeric>

#include "app/conversation/rules.hpp"
#include "app/retrieval/searcher.hpp"
#include "app/retrieval/staleness.hpp"
#include "app/review/open_workspace.hpp"
#include "encoder/install.hpp"
#include "recall/indexer.hpp"
#include "recall/upkeep.hpp"
#include "util/environment.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

// A model in a folder is converted on first use; one on the hub is downloaded only when asked for.
// Either is checked in full, since a damaged one would fill the shared store with wrong vectors.
Result<encoder::Encoder> verified_encoder(const Workspace& workspace, const util::Progress& progress) {
  const auto& model = workspace.corpus().model;
  if (!model) return fail(Fault::missing, "no model is configured");
  if (!model->needs_download)
    return encoder::install(*model, progress).and_then([&] { return open_encoder(*model); });
  auto encoder = TRY(open_encoder(*model));
  TRY(encoder::verify(*model));
  return encoder;
}

Result<> prove(const encoder::Encoder& encoder) {
  const auto question =
      encoder.embed_query("Veritabanı yedeği nasıl geri yüklenir?", recall::k_query_tokens, 1);
  const auto cosine = [&](std::string_view passage) {
    const auto vector = encoder.embed_passage(passage).vector;
    return std::inner_product(vector.begin(), vector.end(), question.begin(), 0.0F);
  };
  if (cosine("Restore the database from a backup.") > cosine("The cat sleeps in the garden.")) return {};
  return fail(
      Fault::invalid,
      "the model loads, but cannot tell a Turkish question's English answer from an unrelated sentence");
}

}  // namespace

Result<Output> index_now(const Workspace& workspace, bool words_only, const util::Progress& progress) {
  Output out;
  for (const auto& problem : workspace.config().problems) out.warn(problem);
  std::optional<encoder::Encoder> encoder;
  if (!words_only && workspace.corpus().model) {
    if (auto opened = verified_encoder(workspace, progress)) {
      encoder = std::move(*opened);
    } else {
      out.warn(opened.error().message + ", so recall goes by words alone; run `bellek retrieve warm`");
    }
  }
  const auto report =
      TRY(recall::update_index(workspace.corpus(), {encoder ? &*encoder : nullptr, false, progress}));
  std::ignore = recall::prune_outdated_vectors(workspace.corpus());
  refresh_pages_with_paths(workspace);
  record_baselines(workspace, recall::Index::open(workspace.corpus()));
  workspace.failures().reserve();
  for (const auto kind : {state::FailureKind::index, state::FailureKind::indexer})
    workspace.failures().clear(kind);

  const auto& health = report.health;
  out.data = {{"pages", health.pages},
              {"chunks", health.chunks},
              {"chunks_without_vectors", health.chunks_without_vectors},
              {"embedded_chunks", report.embedded_chunks},
              {"embedded_tokens", report.embedded_tokens},
              {"embedding_seconds", report.embedding_seconds},
              {"skipped", health.skipped}};
  out.line("Indexed {} in {}; {} embedded.", util::counted(health.pages, "page"),
           util::counted(health.chunks, "passage"),
           report.embedded_chunks == 0 ? "none newly" : std::to_string(report.embedded_chunks));
  for (const auto& skipped : health.skipped) out.warn("skipped: " + skipped);
  return out;
}

void index_in_background(const Workspace& workspace) {
  util::lower_priority();
  refresh_pages_with_paths(workspace);
  record_baselines(workspace, recall::Index::open(workspace.corpus()));
  const auto encoder = verified_encoder(workspace, util::no_progress);
  if (!encoder && encoder.error().fault != Fault::missing)
    workspace.count_failure(state::FailureKind::model, encoder.error());
  const auto report = recall::update_index(workspace.corpus(), {encoder ? &*encoder : nullptr, true});
  if (report) std::ignore = recall::prune_outdated_vectors(workspace.corpus());
  if (!report && report.error().fault != Fault::busy && util::exists(workspace.project().state_dir)) {
    workspace.count_failure(state::FailureKind::indexer, report.error());
  }
}

Result<Output> warm_model(const fs::path& folder, const util::Progress& progress) {
  const auto workspace = open_workspace(folder);
  store::Config config = workspace ? store::load_config(workspace->project()) : store::load_user_config();
  const size_t earlier_problems = config.problems.size();
  const auto model = configured_model(config);
  if (config.problems.size() > earlier_problems) return fail(Fault::invalid, "{}", config.problems.back());
  Output out{.data = {{"model", nullptr}}};
  for (const auto& problem : config.problems) out.warn(problem);
  if (!model) {
    out.line("The model is \"none\", so recall goes by words alone.");
    return out;
  }
  TRY(encoder::install(*model, progress));
  const auto encoder = TRY(open_encoder(*model));
  TRY(prove(encoder));
  if (workspace) workspace->failures().clear(state::FailureKind::model);
  out.data = {{"model", model->name},
              {"path", encoder::converted_path(*model).string()},
              {"instruction_set", encoder::instruction_set()}};
  out.line("The model {} is ready: {}, on {}.", model->name,
           util::abbreviate_home(encoder::converted_path(*model)), encoder::instruction_set());
  return out;
}

}  // namespace bellek::app
