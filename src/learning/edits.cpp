#include "learning/edits.hpp"

#include <algorithm>

#include "store/provenance.hpp"
#include "store/rules.hpp"
#include "store/wiki_index.hpp"
#include "util/accents.hpp"
#include "util/hash.hpp"
#include "util/pattern.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

std::vector<store::Field> provenance_of(const Candidate& candidate, const Approval& approval) {
  return {field("type", candidate.type),
          {"tags", candidate.tags, true},
          field("source", candidate.source),
          {"evidence", candidate.evidence, candidate.evidence.size() > 1},
          field("approved_by", approval.by),
          field("approved_on", approval.on),
          field("expires_when", candidate.expires_when),
          field("fingerprint", approval.fingerprint)};
}

Result<> check_front_matter(std::string_view path, std::string_view page) {
  const auto matter = store::parse_front_matter(page);
  if (matter.problem.empty()) return {};
  return fail(Fault::invalid, "{}:{}: {}; the file was left as it is", path, matter.problem_line,
              matter.problem);
}

// Fields of the old page that the candidate does not give are kept.
Result<Edit> edit_page(const std::string& before, const Candidate& candidate, const Approval& approval) {
  TRY(check_front_matter(candidate.path, before));
  store::FrontMatterEditor editor;
  const std::string old_body = editor.absorb(before);
  const std::string body = editor.absorb(candidate.text);
  std::string summary =
      candidate.summary.empty() ? store::parse_front_matter(before).text("summary") : candidate.summary;
  // One that was only the page's opening words would go on saying what the old text did.
  if (summary.empty() || summary == store::summary_line(candidate.path, old_body))
    summary = store::summary_line(candidate.path, body);
  std::vector fields{field("summary", summary), field("superseded_by", ""), field("confirmed_by", ""),
                     field("confirmed_on", "")};
  if (candidate.kind == Type::agent) fields.push_back(field("knowledge-base-summary", summary));
  if (!candidate.asks.empty()) fields.push_back({"asks", candidate.asks, true});
  std::ranges::move(provenance_of(candidate, approval), std::back_inserter(fields));
  std::string after = TRY(with_fields(candidate.path, editor.above(body), fields));
  return Edit{before, std::move(after), before};
}

std::string appended(const std::string& before, std::string_view gap, std::string_view addition) {
  if (util::trim(before).empty()) return std::string(addition);
  return fmt::format("{}{}{}{}", before, before.ends_with('\n') ? "" : "\n", gap, addition);
}

Edit replacing(std::string before, size_t begin, size_t end, std::string_view text) {
  Edit edit{.replaced = before.substr(begin, end - begin)};
  edit.after = std::string(before).replace(begin, end - begin, util::trim(text));
  edit.before = std::move(before);
  return edit;
}

Result<Edit> edit_invariants(std::string before, const Candidate& candidate, const Approval& approval) {
  const std::string claim = candidate.claim();
  std::string lines;
  for (const auto& block : store::parse_blocks(claim)) {
    const std::string words = util::one_line(block.in(claim));
    const size_t bullet =
        block.type == store::Block::Type::item || words.starts_with('#') ? words.find(' ') + 1 : 0;
    lines += fmt::format("- {} {}\n", words.substr(bullet),
                         store::provenance_comment(provenance_of(candidate, approval)));
  }
  if (candidate.replaces.empty()) return Edit{before, appended(before, "", lines)};
  auto matches = store::parse_blocks(before);
  std::erase_if(matches, [&](const store::Block& block) {
    return !util::contains(util::composed(util::one_line(store::without_comments(block.in(before)))),
                           util::composed(candidate.replaces));
  });
  if (matches.size() != 1)
    return fail(Fault::invalid, "{} of {} hold '{}'; one must", util::counted(matches.size(), "line"),
                candidate.path, candidate.replaces);
  return replacing(std::move(before), matches.front().begin, matches.front().end, lines);
}

Edit edit_rules(std::string before, const Candidate& candidate, const Approval& approval) {
  const std::string claim = candidate.claim();
  const store::Rule rule = store::parse_rules(claim).at(0);
  const std::string text = fmt::format("{}\n\n{}\n", claim.substr(rule.begin),
                                       store::provenance_comment(provenance_of(candidate, approval)));
  const auto rules = store::parse_rules(before);
  const auto old = std::ranges::find(rules, rule.key, &store::Rule::key);
  if (old == rules.end()) return {before, appended(before, "\n", text)};
  return replacing(std::move(before), old->begin, old->end, text);
}

// The title is the text's own first heading, or else the summary or the target.
Edit edit_decisions(const Candidate& candidate, const Approval& approval) {
  static const util::Pattern heading(R"(^#{1,3} ++(?:\[[^\]\n]*\] *+)?\K[^\n]*)");
  const std::string claim = candidate.claim();
  const auto own = heading.find(claim);
  std::string title(own.value_or(candidate.summary));
  if (title.empty())
    title = store::is_markdown(candidate.target) || candidate.target == "decisions" ? "" : candidate.target;
  if (title.empty()) title = store::summary_line("decision", claim);
  const auto body = std::string_view(claim).substr(own ? std::min(claim.find('\n'), claim.size()) : 0);
  auto entry = store::decision_entry(
      title,
      fmt::format("{}\n{}", util::trim(body), store::provenance_comment(provenance_of(candidate, approval))));
  return {.after = entry.text, .entry = entry};
}

}  // namespace

store::Field field(std::string key, std::string value) {
  if (value.empty()) return {std::move(key)};
  return {std::move(key), {std::move(value)}};
}

std::string Edit::base() const {
  return replaced.empty() ? "" : util::hex(util::hash(replaced));
}

Result<std::string> with_fields(std::string_view path, std::string_view page,
                                const std::vector<store::Field>& fields) {
  TRY(check_front_matter(path, page));
  store::FrontMatterEditor editor;
  const std::string body = editor.absorb(page);
  for (const auto& one : fields) editor.set(one);
  std::string result = editor.above(body);
  TRY(check_front_matter(path, result));
  // YAML has other ways to write a key, and a value written so would stand beside the new one.
  const auto matter = store::parse_front_matter(result);
  for (const auto& [key, values, is_list] : fields) {
    if (matter.list(key).size() > values.size())
      return fail(Fault::invalid, "{}: write the front matter's key as a plain `{}:`, or leave it out", path,
                  key);
  }
  return result;
}

Result<Edit> plan_edit(const store::Project& project, const Candidate& candidate, const Approval& approval) {
  if (candidate.kind == Type::decision) return edit_decisions(candidate, approval);
  auto text = store::read_page(project, candidate.path, store::Kind::wiki);
  if (!text && text.error().fault != Fault::missing) return tl::unexpected(text.error());
  std::string before = std::move(text).value_or("");
  switch (candidate.kind) {
    case Type::invariant:
      return edit_invariants(std::move(before), candidate, approval);
    case Type::rule:
      return edit_rules(std::move(before), candidate, approval);
    case Type::prompt:
      return Edit{before, candidate.text, before};
    case Type::expiry:
      return Edit{before, "", before};
    default:
      return edit_page(before, candidate, approval);
  }
}

}  // namespace bellek::learning
