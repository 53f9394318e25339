#include "learning/review.hpp"

#include "learning/approval.hpp"
#include "learning/auditor.hpp"
#include "learning/edits.hpp"
#include "learning/proposals.hpp"
#include "recall/staleness.hpp"
#include "store/secrets.hpp"
#include "util/diff.hpp"
#include "util/parallel.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

std::string action_of(const Candidate& candidate) {
  if (candidate.kind == Type::expiry) return "retires";
  if (!candidate.base.empty()) return "updates";
  return candidate.kind == Type::knowledge || candidate.kind == Type::agent || candidate.kind == Type::prompt
             ? "creates"
             : "adds to";
}

Json add_in_full(Output& out, const Workspace& workspace, const Candidate& candidate,
                 const std::vector<std::string>& findings) {
  if (!out.text.empty()) out.line("");
  Json data = add_brief(out, candidate, findings);
  if (findings.empty()) out.line("  The audit found nothing.");
  // A page's diff shows its own fields.
  if (candidate.kind == Type::prompt || candidate.kind == Type::expiry) {
    out.line("  source: {}\n  evidence: {}", store::redact(candidate.source),
             store::redact(fmt::to_string(fmt::join(candidate.evidence, "; "))));
  }
  if (candidate.kind == Type::expiry)
    out.line("  reason: {}", util::one_line(store::redact(candidate.claim())));
  const auto edit = plan_edit(workspace.project(), candidate, approval_of(workspace.project(), candidate));
  const std::string diff = edit ? util::unified_diff(edit->before, edit->after, store::redact)
                                : util::unified_diff("", candidate.text, store::redact);
  out.text += diff;
  data["source"] = store::redact(candidate.source);
  data["diff"] = diff;
  return data;
}

std::vector<std::vector<std::string>> findings_of(const Workspace& workspace,
                                                  const std::vector<Candidate>& candidates) {
  std::vector<std::vector<std::string>> findings(candidates.size());
  if (candidates.empty()) return findings;
  const Auditor auditor(workspace);
  util::parallel_for(candidates.size(), util::core_count(),
                     [&](size_t at) { findings[at] = auditor.findings(candidates[at]); });
  return findings;
}

}  // namespace

Json add_brief(Output& out, const Candidate& candidate, const std::vector<std::string>& findings) {
  out.line("{}  {}  {} {}", candidate.id(), candidate.type, action_of(candidate), candidate.path);
  for (const auto& finding : findings) out.line("  ! {}", finding);
  return {{"id", candidate.id()},
          {"type", candidate.type},
          {"target", candidate.target},
          {"findings", findings},
          {"path", candidate.path}};
}

Result<Output> list_candidates(const Workspace& workspace) {
  const auto candidates = TRY(pending_candidates(workspace));
  const auto findings = findings_of(workspace, candidates);
  Output out{.data = Json::array()};
  for (size_t at = 0; at < candidates.size(); ++at)
    out.data.push_back(add_brief(out, candidates[at], findings[at]));
  if (out.data.empty()) out.line("No candidate is waiting.");
  return out;
}

Result<Output> audit(const Workspace& workspace, std::string_view id) {
  const auto candidates =
      id.empty() ? TRY(pending_candidates(workspace)) : std::vector{TRY(pending_candidate(workspace, id))};
  const auto findings = findings_of(workspace, candidates);
  Output out{.data = Json::array()};
  for (size_t at = 0; at < candidates.size(); ++at) {
    out.has_findings = out.has_findings || !findings[at].empty();
    out.data.push_back(add_in_full(out, workspace, candidates[at], findings[at]));
  }
  if (candidates.empty()) out.line("No candidate is waiting.");
  return out;
}

Result<Output> review_list(const Workspace& workspace) {
  const Output audited = TRY(audit(workspace, ""));
  Output out{audited.text, {{"candidates", audited.data}, {"stale", Json::array()}}};
  if (!audited.data.empty())
    out.line(
        "\nTo decide, type `bellek approve ID` or `bellek reject ID --reason "
        "one-off|covered|speculative|TEXT`.");
  const auto stale = recall::stale_pages(workspace);
  for (const auto& [path, line, reason] : stale) {
    out.data["stale"].push_back({{"path", path}, {"line", line}, {"reason", reason}});
    out.line("{}{}:{} is stale: {}", out.data["stale"].size() == 1 ? "\n" : "", path, line, reason);
  }
  if (!stale.empty())
    out.line(
        "For each, type `bellek confirm PAGE:LINE` or `bellek expire PAGE:LINE --reason TEXT`, or ask for an "
        "update.");
  return out;
}

}  // namespace bellek::learning
