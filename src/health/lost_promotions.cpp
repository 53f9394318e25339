#include <algorithm>
#include <array>

#include "health/recovery.hpp"
#include "learning/edits.hpp"
#include "learning/targets.hpp"
#include "state/review_log.hpp"
#include "store/provenance.hpp"
#include "util/clock.hpp"
#include "util/diff.hpp"

namespace bellek::health {
namespace {

using learning::Candidate;
using learning::Type;

struct Promotion {
  Candidate candidate;
  std::int64_t at;

  bool adds_an_invariant() const { return candidate.kind == Type::invariant && candidate.replaces.empty(); }
  std::string day() const { return util::local_time(at, "%F"); }
};

class LossFinder {
 public:
  LossFinder(const Workspace& workspace, const std::vector<Promotion>& all)
      : m_project(workspace.project()), m_repository(workspace.repository()), m_all(all) {}

  // Its file is as it was before the approval, and no other worktree or commit has what it wrote.
  bool is_lost(const Promotion& promotion) {
    const Candidate& candidate = promotion.candidate;
    if (candidate.kind == Type::expiry || candidate.kind == Type::decision) return false;
    const auto retired = learning::expired_path(m_project, candidate.path);
    const auto edit = learning::plan_edit(m_project, candidate, {});
    if (!edit || edit->base() != candidate.base) return false;
    if (promotion.adds_an_invariant() && has_all_of_its_day(promotion, edit->before)) return false;
    if (edit->before.empty())
      return retired && !is_elsewhere(*retired, promotion.at, {}) &&
             !is_elsewhere(candidate.path, promotion.at, {});
    const auto marks = marks_of(*edit);
    return !marks.empty() && !is_elsewhere(candidate.path, promotion.at, marks);
  }

 private:
  using Marks = std::vector<std::string>;

  // Without the provenance, which an empty approval leaves incomplete.
  static Marks marks_of(const learning::Edit& edit) {
    const auto body = [](const std::string& text) { return util::without_comments(store::body_of(text)); };
    return util::new_lines(body(edit.before), body(edit.after));
  }

  // A line that was reworded or replaced since is still there to be counted.
  bool has_all_of_its_day(const Promotion& promotion, std::string_view text) const {
    const std::string day = promotion.day();
    const auto written = std::ranges::count_if(m_all, [&](const Promotion& other) {
      return other.adds_an_invariant() && other.candidate.path == promotion.candidate.path &&
             other.day() == day;
    });
    return written <= std::ranges::count(store::provenances(text), day, [](const store::Provenance& claim) {
             return claim.fields.text("approved_on");
           });
  }

  // With no marks, any version of the file will do.
  bool is_elsewhere(const std::string& path, std::int64_t since, const Marks& marks) {
    const auto shows = [&](std::string_view text) {
      return marks.empty() ? !text.empty() : util::contains_any(text, marks);
    };
    if (!m_worktrees) m_worktrees = m_repository.worktrees();
    const fs::path below_top = m_project.root.lexically_relative(m_repository.root());
    const auto is_there = [&](const fs::path& top) {
      return shows(util::read_file(top / below_top / path).value_or(""));
    };
    if (std::ranges::any_of(*m_worktrees, is_there)) return true;
    const auto patches = m_repository.patches(std::array<std::string, 2>{"--all", "-m"},
                                              (m_project.root / path).string(), since - git::k_clock_slack);
    return !patches || shows(*patches);  // outside git, only a person removes a file
  }

  const store::Project& m_project;
  git::Repository m_repository;
  const std::vector<Promotion>& m_all;
  std::optional<std::vector<fs::path>> m_worktrees;
};

}  // namespace

Result<std::vector<Candidate>> lost_promotions(const Workspace& workspace) {
  std::vector<Promotion> promotions;
  for (const auto& record :
       TRY(workspace.read_state<state::ReviewLog>([](auto& log) { return log.candidates("approved"); }))) {
    if (auto candidate = Candidate::parse(record.body))
      promotions.push_back({std::move(*candidate), record.at});
  }
  LossFinder finder(workspace, promotions);
  std::vector<Candidate> lost;
  for (const auto& promotion : promotions) {
    if (finder.is_lost(promotion)) lost.push_back(promotion.candidate);
  }
  return lost;
}

Result<size_t> reopen_lost_promotions(const Workspace& workspace) {
  const auto lost = TRY(lost_promotions(workspace));
  for (const auto& candidate : lost) {
    TRY(workspace.write_state([&](util::Database& database) {
      return state::ReviewLog(database).decide(candidate.id(), state::k_pending, "");
    }));
  }
  return lost.size();
}

}  // namespace bellek::health
