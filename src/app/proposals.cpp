#include "app/proposals.hpp"

#include "app/approval.hpp"
#include "app/audit.hpp"
#include "app/caveats.hpp"
#include "app/journal.hpp"
#include "learning/edits.hpp"
#include "learning/targets.hpp"
#include "state/review_log.hpp"
#include "store/secrets.hpp"
#include "util/atomic_file.hpp"
#include "util/diff.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

using learning::Candidate;
using learning::Type;

constexpr size_t k_shortest_id = 4;

Result<Candidate> store_candidate(const Workspace& workspace, learning::Proposal proposal) {
  Candidate candidate = TRY(prepare_candidate(workspace, workspace.list_pages(), std::move(proposal)));
  TRY(workspace.write_state([&](util::Database& database) {
    return state::ReviewLog(database).add_candidate(candidate.id(), candidate.serialise());
  }));
  return candidate;
}

// The text came through a pipe, and its writer may have no other copy.
Error keeping_text(const Workspace& workspace, Error error, std::string_view text) {
  if (util::trim(text).empty()) return error;
  const std::string draft = store::redact(util::printable(text));
  // Not named like a page, so that no source can take it for one.
  const fs::path file =
      workspace.project().state_dir / "drafts" / (util::hex(util::hash(draft)).substr(0, 10) + ".txt");
  const bool saved =
      store::prepare_state_dir(workspace.project()) && util::write_file(file, draft, {.mode = 0600});
  error.message +=
      saved ? ". Its text is kept in " + workspace.project().display(file) : ". Its text was:\n" + draft;
  return error;
}

bool may_skip_approval(const Workspace& workspace, const Candidate& candidate) {
  const bool is_mild =
      candidate.kind == Type::knowledge || candidate.kind == Type::decision || candidate.kind == Type::agent;
  return workspace.config().auto_approval && is_mild && !candidate.user;
}

std::string action_of(const Candidate& candidate) {
  if (candidate.kind == Type::expiry) return "retires";
  if (!candidate.base.empty()) return "updates";
  return candidate.kind == Type::knowledge || candidate.kind == Type::agent || candidate.kind == Type::prompt
             ? "creates"
             : "adds to";
}

Json add_brief(Output& out, const Candidate& candidate, const std::vector<std::string>& findings) {
  out.line("{}  {}  {} {}", candidate.id(), candidate.type, action_of(candidate), candidate.path);
  for (const auto& finding : findings) out.line("  ! {}", finding);
  return {{"id", candidate.id()},
          {"type", candidate.type},
          {"target", candidate.target},
          {"findings", findings},
          {"path", candidate.path}};
}

Json add_in_full(Output& out, const Workspace& workspace, const Candidate& candidate,
                 const std::vector<std::string>& findings) {
  if (!out.text.empty()) out.line("");
  Json data = add_brief(out, candidate, findings);
  if (findings.empty()) out.line("  The audit found nothing.");
  // A page's diff shows its own fields.
  if (candidate.kind == Type::prompt || candidate.kind == Type::expiry) {
    out.line("  source: {}\n  evidence: {}", candidate.source, fmt::join(candidate.evidence, "; "));
  }
  if (candidate.kind == Type::expiry) out.line("  reason: {}", util::one_line(candidate.claim()));
  const auto edit = learning::plan_edit(workspace.project(), candidate, {});
  const std::string diff = edit ? util::unified_diff(store::redact(edit->before), store::redact(edit->after))
                                : util::unified_diff("", candidate.text);
  out.text += diff;
  data["source"] = candidate.source;
  data["diff"] = diff;
  return data;
}

}  // namespace

Result<Candidate> prepare_candidate(const Workspace& workspace, const store::Listing& listing,
                                    learning::Proposal proposal) {
  Candidate candidate = TRY(learning::complete(std::move(proposal)));
  candidate.learning = TRY(learning_named(workspace, candidate.learning));
  candidate.path = TRY(learning::target_path(workspace.project(), listing, candidate));
  candidate.base = TRY(learning::plan_edit(workspace.project(), candidate, {})).base();
  return candidate;
}

Result<std::vector<Candidate>> pending_candidates(const Workspace& workspace) {
  std::vector<Candidate> candidates;
  for (const auto& record : TRY(workspace.read_state<state::ReviewLog>(
           [](auto& log) { return log.candidates(state::k_pending); }))) {
    candidates.push_back(TRY(Candidate::parse(record.body)));
  }
  return candidates;
}

Result<Candidate> pending_candidate(const Workspace& workspace, std::string_view id) {
  if (id.size() < k_shortest_id)
    return fail(Fault::misuse, "give at least the first {} characters of a candidate's id", k_shortest_id);
  const auto record =
      TRY(workspace.read_state<state::ReviewLog>([&](auto& log) { return log.candidate(id); }));
  if (record.id.empty()) return fail(Fault::missing, "no candidate has the id '{}'", id);
  if (record.status != state::k_pending)
    return fail(Fault::invalid, "candidate {} was already {}", record.id, record.status);
  return Candidate::parse(record.body);
}

Result<Output> propose(const Workspace& workspace, const learning::Proposal& proposal) {
  const Candidate candidate = TRY(store_candidate(workspace, proposal).map_error([&](Error error) {
    return keeping_text(workspace, std::move(error), proposal.text);
  }));
  const auto findings = Auditor(workspace).findings(candidate);
  Output out;
  out.data = add_brief(out, candidate, findings);
  const bool is_automatic = findings.empty() && may_skip_approval(workspace, candidate);
  out.data["status"] = is_automatic ? "approved" : state::k_pending;
  if (is_automatic) {
    out.append(TRY(approve(workspace, candidate.id(), Approver::nobody)));
  } else {
    out.line("It awaits a person, who can type `bellek review`, or `bellek approve {}`.", candidate.id());
  }
  return out;
}

Result<Candidate> revise(const Workspace& workspace, const Candidate& candidate, std::string text) {
  learning::Proposal proposal = static_cast<const learning::Proposal&>(candidate);
  proposal.text = text;
  Candidate revised = TRY(store_candidate(workspace, std::move(proposal)).map_error([&](Error error) {
    return keeping_text(workspace, std::move(error), text);
  }));
  if (revised.id() != candidate.id())
    TRY(workspace.write_state([&](util::Database& database) {
      return state::ReviewLog(database).remove_candidate(candidate.id());
    }));
  return revised;
}

Result<Output> list_candidates(const Workspace& workspace) {
  const Auditor auditor(workspace);
  Output out{.data = Json::array()};
  for (const auto& candidate : TRY(pending_candidates(workspace)))
    out.data.push_back(add_brief(out, candidate, auditor.findings(candidate)));
  if (out.data.empty()) out.line("No candidate is waiting.");
  return out;
}

Result<Output> audit(const Workspace& workspace, std::string_view id) {
  const auto candidates =
      id.empty() ? TRY(pending_candidates(workspace)) : std::vector{TRY(pending_candidate(workspace, id))};
  const Auditor auditor(workspace);
  Output out{.data = Json::array()};
  for (const auto& candidate : candidates) {
    const auto findings = auditor.findings(candidate);
    out.has_findings = out.has_findings || !findings.empty();
    out.data.push_back(add_in_full(out, workspace, candidate, findings));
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
  const auto stale = stale_pages(workspace, recall::Index::open(workspace.corpus()));
  for (const auto& [path, line, reason] : stale) {
    out.data["stale"].push_back({{"path", path}, {"line", line}, {"reason", reason}});
    out.line("{}{}:{} is stale: {}", out.data["stale"].size() == 1 ? "\n" : "", path, line, reason);
  }
  if (!stale.empty())
    out.line(
        "For each, type `bellek confirm PAGE` or `bellek expire PAGE:LINE --reason TEXT`, or ask for an "
        "update.");
  return out;
}

}  // namespace bellek::app
