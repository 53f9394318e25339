#include "learning/retirement.hpp"

#include "learning/decisions.hpp"
#include "learning/edits.hpp"
#include "learning/similar_notes.hpp"
#include "learning/targets.hpp"
#include "store/page.hpp"
#include "store/rules.hpp"
#include "store/sources.hpp"
#include "util/clock.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

// Moves a page, with its own line ends and byte order mark.
Result<> add_move(StoreChange& change, const store::Project& project, const std::string& from,
                  std::string_view read, const std::string& to, const std::vector<store::Field>& fields) {
  const std::string bytes = TRY(util::read_file(project.root / from));
  const std::string text = TRY(with_fields(from, read, fields));
  TRY(change.write(project, to, "",
                   std::string(util::byte_order_mark_of(bytes)) + util::with_line_ends_of(bytes, text)));
  return change.remove(project, from, read);
}

// `path`, or another name if an earlier page lies there. The text of a private page must stay out of git, so
// it may get a name that the store's .gitignore covers.
Result<std::string> free_path(const store::Project& project, const std::string& path,
                              const std::string& from) {
  const bool was_ignored = store::is_ignored(project, from);
  const bool is_local = store::is_named_local(from) || (was_ignored && !store::is_ignored(project, path));
  const std::string stem = util::replace_all(fs::path(path).stem().string(), ".local", "");
  const std::string ending = is_local ? ".local.md" : fs::path(path).extension().string();
  std::string chosen = is_local ? (fs::path(path).parent_path() / (stem + ending)).string() : path;
  for (int number = 2; util::exists(project.root / chosen); ++number)
    chosen = fs::path(path).parent_path() / fmt::format("{}-{}{}", stem, number, ending);
  if (was_ignored && !store::is_ignored(project, chosen))
    return fail(Fault::invalid, "git ignores {}, but would take in its text as {}; ignore that too", from,
                chosen);
  return chosen;
}

std::string retired_invariants(const store::Project& project) {
  return project.store_name + "/expired/invariants/";
}

// An invariant or a rule, which shares its file and so is named by a line.
struct Part {
  const char* title;
  std::uint32_t begin;
  std::uint32_t end;
  std::string expired_path;
};

Result<Part> invariant_at(const store::Project& project, std::string_view memory,
                          std::optional<std::uint32_t> line) {
  auto invariants = store::parse_invariants(memory);
  std::ranges::reverse(invariants);  // an item comes before the one that introduces it
  for (const auto& [begin, end, first_line, last_line] : invariants) {
    if (line >= first_line && line <= last_line)
      return Part{"an invariant", begin, end, retired_invariants(project) + util::today() + ".md"};
  }
  return fail(Fault::invalid, "name the invariant by its line: memory.md:LINE");
}

// Nothing if the whole file is meant.
Result<std::optional<Part>> part_named(const store::Project& project, const store::PageFile& page,
                                       std::string_view text, std::optional<std::uint32_t> line) {
  if (page.path == project.memory_path()) return TRY(invariant_at(project, text, line));
  const auto rules = page.kind == store::Kind::rule ? store::parse_rules(text) : std::vector<store::Rule>();
  const auto rule = std::ranges::find_if(rules, [&](const store::Rule& one) {
    return line >= one.line && line <= util::line_number(text, one.end);
  });
  if (rules.size() < 2 || rule == rules.end()) return std::nullopt;
  const fs::path whole = TRY(expired_path(project, page.path));
  return Part{"a rule", rule->begin, rule->end,
              fmt::format("{}/{}-{}.md", whole.parent_path().string(), whole.stem().string(), util::today())};
}

// It retires to a page of its own. A rule takes along its file's front matter, whose `paths` may be its own.
Result<std::string> add_part_expiry(StoreChange& change, const Workspace& workspace,
                                    const store::PageFile& page, const std::string& text, const Part& part,
                                    const std::string& reason, const std::vector<store::Field>& fields) {
  const store::Project& project = workspace.project();
  const std::string words = text.substr(part.begin, part.end - part.begin) + '\n';
  store::FrontMatterEditor matter;
  if (page.kind == store::Kind::rule) matter.absorb(text);
  std::string target = TRY(free_path(project, part.expired_path, page.path));
  TRY(change.write(project, target, "", TRY(with_fields(target, matter.above(words), fields))));
  TRY(change.write(project, page.path, text, std::string(text).erase(part.begin, words.size())));
  record_outcome(
      change, project,
      {"expired", target, fmt::format("Expired {}: {}. Its text is in {}.", part.title, reason, target),
       entries_claiming(workspace, util::without_comments(words))});
  return target;
}

// Returns the path that it goes back to.
Result<std::string> add_return(StoreChange& change, const store::Project& project, const std::string& from,
                               const std::string& text) {
  if (from.starts_with(retired_invariants(project))) {
    const std::string memory =
        util::exists(project.root / project.memory_path())
            ? TRY(store::read_page(project, project.memory_path(), store::Kind::memory))
            : "";
    TRY(change.write(project, project.memory_path(), memory,
                     memory + (memory.empty() || memory.ends_with('\n') ? "" : "\n") + store::body_of(text)));
    TRY(change.remove(project, from, text));
    return project.memory_path();
  }
  fs::path target = TRY(restored_path(project, from));
  if (const fs::path name = store::parse_front_matter(text).text("expired_from");
      store::is_markdown(name.string()))
    target.replace_filename(name.filename());
  if (util::exists(project.root / target))
    return fail(Fault::invalid, "{} exists again; expire or rename that page first", target.string());
  const std::vector fields{field("expired_on", ""), field("expired_by", ""), field("expired_reason", ""),
                           field("expired_from", ""), field("superseded_by", "")};
  TRY(add_move(change, project, from, text, target.string(), fields));
  return target.string();
}

}  // namespace

Result<std::string> add_expiry(StoreChange& change, const Workspace& workspace,
                               const ExpireRequest& request) {
  const store::Project& project = workspace.project();
  const std::string reason = TRY(checked_reason(request.reason));
  const auto page = TRY(find_page(workspace, request.page, Among::current));
  std::vector fields{field("expired_on", util::today()), field("expired_by", person_name(project)),
                     field("expired_reason", reason)};
  if (!request.superseded_by.empty())
    fields.push_back(
        field("superseded_by", TRY(find_page(workspace, request.superseded_by, Among::current)).path));
  const std::string text = TRY(store::read_page(project, page.path, page.kind));
  if (const auto part = TRY(part_named(project, page, text, line_in(request.page))))
    return add_part_expiry(change, workspace, page, text, *part, reason, fields);
  const std::string usual = TRY(expired_path(project, page.path));
  std::string target = TRY(free_path(project, usual, page.path));
  if (target != usual) fields.push_back(field("expired_from", fs::path(page.path).filename().string()));
  TRY(add_move(change, project, page.path, text, target, fields));
  record_outcome(
      change, project,
      {"expired", page.path, fmt::format("Expired {}: {}. Its text is in {}.", page.path, reason, target),
       entries_claiming(workspace, text)});
  return target;
}

Result<Changed> expire(const Workspace& workspace, const ExpireRequest& request) {
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  StoreChange change;
  const std::string path = TRY(add_expiry(change, workspace, request));
  return commit_and_index(workspace, writer, change, path);
}

Result<Changed> restore(const Workspace& workspace, std::string_view page) {
  const store::Project& project = workspace.project();
  const StoreWriter writer = TRY(StoreWriter::open(workspace));
  const auto file = TRY(find_page(workspace, page, Among::expired));
  StoreChange change;
  const std::string path =
      TRY(add_return(change, project, file.path, TRY(store::read_page(project, file.path, file.kind))));
  record_outcome(change, project,
                 {"restored", path, fmt::format("Restored {}, by {}.", path, person_name(project))});
  return commit_and_index(workspace, writer, change, path);
}

}  // namespace bellek::learning
