#include "health/doctor.hpp"

#include <algorithm>
#include <array>

#include "conversations/activity.hpp"
#include "encoder/install.hpp"
#include "health/checks.hpp"
#include "health/maintenance.hpp"
#include "health/recovery.hpp"
#include "health/setup.hpp"
#include "health/state_repair.hpp"
#include "learning/generated_blocks.hpp"
#include "learning/store_writer.hpp"
#include "store/secrets.hpp"
#include "util/atomic_file.hpp"
#include "util/text.hpp"
#include "workspace/own_operations.hpp"

namespace bellek::health {
namespace {

constexpr std::array k_level_names = {"ok", "note", "problem"};
// `status` keeps to one screen however many pages are at fault.
constexpr std::ptrdiff_t k_status_lines_per_subject = 3;

constexpr size_t k_shown_bytes = 200;

bool is_problem(const Check& check) {
  return check.level == Check::Level::problem;
}

void add_checks(Output& out, const Workspace& workspace, const std::vector<Check>& checks,
                std::ptrdiff_t lines_per_subject) {
  out.data["healthy"] = std::ranges::none_of(checks, is_problem);
  out.data["checks"] = Json::array();
  for (auto check = checks.begin(); check != checks.end(); ++check) {
    const char* level = k_level_names.at(static_cast<size_t>(check->level));
    out.data["checks"].push_back({{"subject", check->subject},
                                  {"level", level},
                                  {"message", check->message},
                                  {"remedy", check->remedy}});
    const auto earlier = std::ranges::count(checks.begin(), check, check->subject, &Check::subject);
    if (earlier == lines_per_subject)
      out.line("{:<8} {:<9} and more; run `bellek doctor`", level, check->subject);
    if (earlier >= lines_per_subject) continue;
    out.line("{:<8} {:<9} {}", level, check->subject, check->message);
    if (!check->remedy.empty()) out.line("{:<18} → {}", "", check->remedy);
  }
  out.data["failures"] = Json::object();
  for (const auto& failure : workspace.failures().read())
    out.data["failures"][std::string(state::name_of(failure.kind))] = failure.count;
}

class Mender {
 public:
  Mender(const Workspace& workspace, const util::Progress& progress, Output& out)
      : m_workspace(workspace), m_progress(progress), m_out(out) {}

  void run() {
    const store::Project& project = m_workspace.project();
    util::remove_abandoned_temporaries(project.root);
    const store::Listing listing = m_workspace.list_pages();
    for (const auto& conflict : conflicts(m_workspace, listing)) {
      if (conflict.joined)
        report(join_additions(m_workspace, conflict),
               conflict.path + " keeps what both branches added; git add it");
    }
    for (const auto& change : learning::review_blocks(project, listing).changes) {
      if (change.contents)
        report(learning::write_block(change), "the list of pages in " + project.display(change.file));
      for (const auto& notice : change.notices) m_out.warn(notice);
    }
    mend_model();
    mend_state();
    for (const auto& file : files_with_repeats(project, listing))
      report(drop_repeats(m_workspace, file), file.path + " has each entry once");
    mend_losses();
    mend_hooks();
    const bool had_failures = !m_workspace.failures().read().empty();
    if (const auto indexed = index_now(m_workspace, false, m_progress); !indexed)
      m_out.add_finding(indexed.error().message);
    if (!had_failures || m_out.has_findings) return;
    m_workspace.failures().clear();
    report(Result<>(), "the count of failures, now 0");
  }

 private:
  template <typename T>
  void report(const Result<T>& result, const std::string& what) {
    if (!result) {
      m_out.add_finding(result.error().message);
      return;
    }
    m_out.line("{:<8} {}", "fixed", what);
    m_out.data["fixed"].push_back(what);
  }

  // A model that was never downloaded stays so: the person may have chosen that.
  void mend_model() {
    const auto& model = m_workspace.model();
    const auto verified = model ? encoder::verify(*model) : Result<>();
    if (!verified && verified.error().fault == Fault::damaged)
      report(encoder::install(*model, m_progress), "the damaged model");
  }

  void mend_state() {
    if (const auto whole = verify_state(m_workspace); !whole && whole.error().fault == Fault::damaged) {
      const auto salvaged = salvage_state(m_workspace);
      report(salvaged, salvaged.value_or(""));
    }
    if (const auto done = learning::complete_interrupted_change(m_workspace);
        !done && done.error().fault == Fault::damaged) {
      const auto kept = learning::set_aside_interrupted_change(m_workspace);
      report(kept,
             "a change that was cut short cannot be read, and is kept as " + kept.value_or("").string());
    }
  }

  void mend_losses() {
    const auto restored = restore_lost_entries(m_workspace);
    if (!restored) m_out.add_finding(restored.error().message);
    for (const auto& [id, file, text] : restored.value_or(std::vector<store::NewEntry>())) {
      report(restored,
             fmt::format("restored a lost entry to {}/{}: {}", m_workspace.project().store_name, file,
                         util::shorten(util::one_line(store::redact(store::words_of(text))), k_shown_bytes)));
    }
    if (const auto reopened = reopen_lost_promotions(m_workspace); reopened != 0)
      report(reopened,
             fmt::format("approved notes that were lost: {} back in `bellek review`", reopened.value_or(0)));
  }

  void mend_hooks() {
    using enum clients::Binding::State;
    const fs::path& root = m_workspace.project().root;
    for (const auto* client : clients::all_clients()) {
      const auto binding = clients::inspect(*client, root, own_operations());
      if (binding.state != partly && binding.state != program_missing) continue;
      const auto scope = util::is_within(binding.file, root) ? clients::Scope::project : clients::Scope::user;
      const auto done = setup_hooks(root, {.clients = {client}, .scope = scope});
      if (done) m_out.append(*done);
    }
  }

  const Workspace& m_workspace;
  const util::Progress& m_progress;
  Output& m_out;
};

}  // namespace

Result<Output> status(const Workspace& workspace) {
  Output out;
  add_checks(out, workspace, run_checks(workspace, Depth::quick), k_status_lines_per_subject);
  // The checks have said why, if the state cannot be read.
  const Output agents = conversations::live_agents(workspace).value_or(Output{.data = Json::array()});
  out.data["agents"] = agents.data;
  if (!agents.text.empty()) out.text += fmt::format("\nAgents\n{}", agents.text);
  return out;
}

Result<Output> doctor(const Workspace& workspace, bool fix, const util::Progress& progress) {
  Output out;
  if (fix) Mender(workspace, progress, out).run();
  const auto checks = run_checks(workspace, Depth::thorough);
  add_checks(out, workspace, checks, PTRDIFF_MAX);
  out.has_findings = out.has_findings || std::ranges::any_of(checks, is_problem);
  return out;
}

}  // namespace bellek::health
