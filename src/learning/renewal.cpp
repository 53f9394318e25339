#include "learning/decisions.hpp"
#include "learning/edits.hpp"
#include "learning/retirement.hpp"
#include "learning/targets.hpp"
#include "recall/conditions.hpp"
#include "recall/staleness.hpp"
#include "store/secrets.hpp"
#include "util/clock.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

constexpr std::int64_t k_half_year = std::int64_t{183} * 24 * 3600;

// The fields that make a stale claim hold again.
Result<std::vector<store::Field>> renewal(const store::Project& project, const store::FrontMatter& old,
                                          std::string_view expires_when) {
  auto conditions = recall::condition_checker(project);
  std::string when =
      expires_when.empty() ? old.text("expires_when") : util::one_line(store::sanitised(expires_when));
  const bool is_date = TRY(recall::Condition::parse(when)).type == recall::Condition::Type::after;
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

bool lacks_fingerprint(const store::Provenance& claim) {
  const auto condition = recall::Condition::parse(claim.fields.text("expires_when"));
  return condition && condition->type == recall::Condition::Type::changed &&
         claim.fields.text("fingerprint").empty();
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
  auto comment = line.substr(line.find(store::k_provenance_start));
  comment = comment.substr(0, comment.find("-->") + 3);
  return std::string(text).replace(static_cast<size_t>(comment.data() - text.data()), comment.size(),
                                   store::provenance_comment(merged));
}

}  // namespace

Result<Changed> confirm(const Workspace& workspace, std::string_view page, std::string_view expires_when) {
  const store::Project& project = workspace.project();
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  const auto file = TRY(find_page(workspace, page, Among::current));
  if (file.path != project.memory_path()) TRY(expired_path(project, file.path));
  const std::string read = TRY(store::read_page(project, file.path, file.kind));
  std::string text = read;
  const auto line = line_in(page);
  auto conditions = recall::condition_checker(project);
  auto claims = store::provenances(text);
  size_t renewed = 0;
  // From the end, since front matter that grows would move the lines below it.
  for (const auto& claim : std::vector(claims.rbegin(), claims.rend())) {
    if (line && (line < claim.first_line || line > claim.last_line)) continue;
    const bool is_whole_page = claim.is_whole_page();
    const bool has_news = (is_whole_page && !expires_when.empty()) || lacks_fingerprint(claim);
    if (conditions.staleness(claim).empty() && !has_news) continue;
    const auto fields = TRY(renewal(project, claim.fields, expires_when));
    text =
        is_whole_page ? TRY(with_fields(file.path, text, fields)) : with_renewed_comment(text, claim, fields);
    ++renewed;
  }
  if (renewed == 0)
    return fail(Fault::invalid, "{}{} is not stale", file.path, line ? fmt::format(":{}", *line) : "");
  StoreChange change;
  TRY(change.write(project, file.path, read, text));
  record_outcome(
      change, project,
      {"confirmed", file.path, fmt::format("Confirmed {}, by {}.", file.path, person_name(project))});
  return commit_and_index(workspace, writer, change, file.path);
}

Result<Changed> rewrite(const Workspace& workspace, const std::string& path, std::string_view before,
                        std::string_view after) {
  const StoreWriter writer = TRY(StoreWriter::open(workspace));

  if (after == before) return fail(Fault::invalid, "nothing was changed");
  StoreChange change;
  TRY(change.write(workspace.project(), path, before,
                   TRY(with_fields(path, with_kept_lines(before, store::sanitised(after)), {}))));
  record_replacement(change, workspace, path, before);
  return commit_and_index(workspace, writer, change, path);
}

}  // namespace bellek::learning
