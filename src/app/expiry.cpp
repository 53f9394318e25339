#include "app/expiry.hpp"

#include "app/caveats.hpp"
#include "app/decisions.hpp"
#include "app/kindred.hpp"
#include "app/page_names.hpp"
#include "learning/edits.hpp"
#include "learning/targets.hpp"
#include "store/secrets.hpp"
#include "util/byte_order_mark.hpp"
#include "util/clock.hpp"
#include "util/text.hpp"

namespace bellek::app {
namespace {

using learning::field;

constexpr std::int64_t k_half_year = std::int64_t{183} * 24 * 3600;

// Moves a page, with its own line ends and byte order mark.
void add_move(StoreChange& change, const store::Project& project, const std::string& from,
              const std::string& to, std::string_view text) {
  const std::string before = util::read_file(project.root / from).value_or("");
  change.write(project, to,
               std::string(util::byte_order_mark_of(before)) + util::with_line_ends_of(before, text));
  change.remove(project, from);
}

// An earlier page of the same name may lie there already.
std::string free_path(const store::Project& project, const std::string& path) {
  std::string chosen = path;
  for (int number = 2; util::exists(project.root / chosen); ++number) {
    chosen = fmt::format("{}-{}{}", fs::path(path).replace_extension().string(), number,
                         fs::path(path).extension().string());
  }
  return chosen;
}

std::string memory_path(const store::Project& project) {
  return project.store_name + "/memory.md";
}

std::string retired_invariants(const store::Project& project) {
  return project.store_name + "/expired/invariants/";
}

// An invariant shares its file, so it is named by its line, and retires to a page of its own.
Result<std::string> add_invariant_expiry(StoreChange& change, const Workspace& workspace,
                                         std::string_view name, const std::string& reason,
                                         const std::vector<store::Field>& fields) {
  const store::Project& project = workspace.project();
  std::string memory = TRY(store::read_page(project, memory_path(project), store::Kind::memory));
  const std::string line(name.substr(name.rfind(':') + 1));
  const auto blocks = store::parse_blocks(memory);
  const auto block =
      std::ranges::find(blocks, line, [](const store::Block& one) { return std::to_string(one.line); });
  if (block == blocks.end())
    return fail(Fault::invalid, "name the invariant by the line where it starts: memory.md:LINE");
  const std::string invariant = memory.substr(block->begin, block->end - block->begin) + '\n';
  std::string target = free_path(project, retired_invariants(project) + util::today() + ".md");
  change.write(project, target, TRY(learning::with_fields(target, invariant, fields)));
  change.write(project, memory_path(project), memory.erase(block->begin, invariant.size()));
  record_outcome(
      change, {"expired", target, fmt::format("Expired an invariant: {}. Its text is in {}.", reason, target),
               entries_claiming(workspace, store::without_comments(invariant))});
  return target;
}

// Returns the path that it goes back to.
Result<std::string> add_return(StoreChange& change, const store::Project& project, const std::string& from,
                               const std::string& text) {
  if (from.starts_with(retired_invariants(project))) {
    const std::string memory = util::exists(project.root / memory_path(project))
                                   ? TRY(store::read_page(project, memory_path(project), store::Kind::memory))
                                   : "";
    change.write(project, memory_path(project),
                 memory + (memory.empty() || memory.ends_with('\n') ? "" : "\n") +
                     store::FrontMatterEditor().absorb(text));
    change.remove(project, from);
    return memory_path(project);
  }
  fs::path target = TRY(learning::restored_path(project, from));
  if (const fs::path name = store::parse_front_matter(text).text("expired_from");
      store::is_markdown(name.string()))
    target.replace_filename(name.filename());
  if (util::exists(project.root / target))
    return fail(Fault::invalid, "{} exists again; expire or rename that page first", target.string());
  const std::vector fields{field("expired_on", ""), field("expired_by", ""), field("expired_reason", ""),
                           field("expired_from", ""), field("superseded_by", "")};
  add_move(change, project, from, target.string(), TRY(learning::with_fields(from, text, fields)));
  return target.string();
}

// The fields that make a stale claim hold again.
Result<std::vector<store::Field>> renewal(const store::Project& project, const store::FrontMatter& old,
                                          std::string_view expires_when) {
  auto conditions = condition_checker(project);
  std::string when = expires_when.empty() ? old.text("expires_when")
                                          : util::one_line(store::redact(util::printable(expires_when)));
  const bool is_date = TRY(learning::Condition::parse(when)).type == learning::Condition::Type::after;
  if (expires_when.empty() && is_date && !conditions.staleness(store::Expiry{when}).empty())
    when = "after " + util::local_time(util::now() + k_half_year, "%F");
  const auto fingerprint = conditions.fingerprint(when);
  if (!fingerprint)
    return fail(Fault::invalid, "{}; give another condition with --expires-when",
                fingerprint.error().message);
  return std::vector{field("expires_when", when), field("fingerprint", *fingerprint),
                     field("superseded_by", ""), field("confirmed_by", person_name(project)),
                     field("confirmed_on", util::today())};
}

// An invariant's or a rule's provenance is a comment on its last line.
std::string with_renewed_comment(const std::string& text, const store::Provenance& claim,
                                 const std::vector<store::Field>& renewed) {
  auto fields = claim.fields.fields;
  for (const auto& one : renewed) fields[one.key] = one.values;
  std::vector<store::Field> merged;
  merged.reserve(fields.size());
  for (const auto& [key, values] : fields)
    merged.push_back({key, values, key == "tags" || values.size() > 1});
  const auto line = util::lines(text).at(claim.last_line - 1);
  const auto comment = line.substr(line.find(store::k_provenance_start));
  return std::string(text).replace(static_cast<size_t>(comment.data() - text.data()), comment.size(),
                                   store::provenance_comment(merged));
}

}  // namespace

Result<std::string> add_expiry(StoreChange& change, const Workspace& workspace,
                               const ExpireRequest& request) {
  const store::Project& project = workspace.project();
  const std::string reason = TRY(checked_reason(request.reason));
  const auto page = TRY(find_page(workspace, request.page, Among::current));
  std::vector fields{field("expired_on", util::today()), field("expired_by", person_name(project)),
                     field("expired_reason", reason)};
  if (page.path == memory_path(project))
    return add_invariant_expiry(change, workspace, request.page, reason, fields);
  const std::string usual = TRY(learning::expired_path(project, page.path));
  std::string target = free_path(project, usual);
  const std::string text = TRY(store::read_page(project, page.path, page.kind));
  if (target != usual) fields.push_back(field("expired_from", fs::path(page.path).filename().string()));
  if (!request.superseded_by.empty())
    fields.push_back(
        field("superseded_by", TRY(find_page(workspace, request.superseded_by, Among::current)).path));
  add_move(change, project, page.path, target, TRY(learning::with_fields(page.path, text, fields)));
  record_outcome(change, {"expired", page.path,
                          fmt::format("Expired {}: {}. Its text is in {}.", page.path, reason, target),
                          entries_claiming(workspace, text)});
  return target;
}

Result<Output> expire(const Workspace& workspace, const ExpireRequest& request) {
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  StoreChange change;
  const std::string path = TRY(add_expiry(change, workspace, request));
  return commit_and_report(
      workspace, writer, change,
      fmt::format("Retired to {}. To undo: bellek restore {}", path, util::shell_quote(path)),
      {{"path", path}});
}

Result<Output> restore(const Workspace& workspace, std::string_view page) {
  const store::Project& project = workspace.project();
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  const auto file = TRY(find_page(workspace, page, Among::expired));
  StoreChange change;
  const std::string path =
      TRY(add_return(change, project, file.path, TRY(store::read_page(project, file.path, file.kind))));
  record_outcome(change, {"restored", path, fmt::format("Restored {}, by {}.", path, person_name(project))});
  return commit_and_report(workspace, writer, change, fmt::format("Restored {}.", path), {{"path", path}});
}

Result<Output> confirm(const Workspace& workspace, std::string_view page, std::string_view expires_when) {
  const store::Project& project = workspace.project();
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  const auto file = TRY(find_page(workspace, page, Among::current));
  if (file.path != memory_path(project)) TRY(learning::expired_path(project, file.path));
  std::string text = TRY(store::read_page(project, file.path, file.kind));
  auto conditions = condition_checker(project);
  auto claims = store::provenances(text);
  size_t renewed = 0;
  // From the end, since front matter that grows would move the lines below it.
  for (const auto& claim : std::vector(claims.rbegin(), claims.rend())) {
    const bool is_whole_page = claim.last_line == UINT32_MAX;
    if (conditions.staleness(claim).empty() && (!is_whole_page || expires_when.empty())) continue;
    const auto fields = TRY(renewal(project, claim.fields, expires_when));
    text = is_whole_page ? TRY(learning::with_fields(file.path, text, fields))
                         : with_renewed_comment(text, claim, fields);
    ++renewed;
  }
  if (renewed == 0) return fail(Fault::invalid, "{} is not stale", file.path);
  StoreChange change;
  change.write(project, file.path, text);
  record_outcome(
      change, {"confirmed", file.path, fmt::format("Confirmed {}, by {}.", file.path, person_name(project))});
  return commit_and_report(workspace, writer, change, fmt::format("Confirmed {}.", file.path),
                           {{"path", file.path}});
}

Result<Output> rewrite(const Workspace& workspace, const std::string& path, std::string_view before,
                       std::string_view after) {
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  if (TRY(util::read_text(workspace.project().root / path)) != before)
    return fail(Fault::invalid, "{} changed while you were editing it", path);
  if (after == before) return fail(Fault::invalid, "nothing was changed");
  StoreChange change;
  change.write(workspace.project(), path, TRY(learning::with_fields(path, store::redact(after), {})));
  record_replacement(change, workspace, path, before);
  return commit_and_report(workspace, writer, change, fmt::format("Updated {}.", path), {{"path", path}});
}

}  // namespace bellek::app
