#include "commands/shared_output.hpp"
#include "git/checkout.hpp"
#include "learning/queue.hpp"
#include "recall/staleness.hpp"
#include "report/report.hpp"
#include "state/recall_log.hpp"
#include "steering/rulebook.hpp"
#include "store/front_matter.hpp"
#include "store/secrets.hpp"
#include "util/atomic_file.hpp"
#include "util/clock.hpp"
#include "util/environment.hpp"
#include "util/files.hpp"
#include "util/text.hpp"
#include "workspace/places.hpp"

namespace bellek::report {
namespace {

constexpr std::int64_t k_day = std::int64_t{24} * 3600;
constexpr size_t k_fewest_days = 30;
constexpr std::int64_t k_most_days = 90;

// The page may be passed around, so it does not name the home folder either.
void clean(Json& value, const std::string& home) {
  if (value.is_string()) {
    const std::string text = store::sanitised(value.get_ref<const std::string&>());
    value = home.size() > 1 ? util::replace_all(text, home, "~/") : text;
  } else if (value.is_structured()) {
    for (Json& item : value) clean(item, home);
  }
}

// Memory and rules arrive whole, so nobody needs to open them.
bool is_openable(const store::PageFile& page) {
  return !page.expired && store::is_truth(page.kind) && page.kind != store::Kind::memory &&
         page.kind != store::Kind::rule;
}

Json stale_data(const Workspace& workspace) {
  Json pages = Json::array();
  for (const auto& [path, line, reason] : recall::stale_pages(workspace))
    pages.push_back({{"path", path}, {"line", line}, {"reason", reason}});
  return pages;
}

Json expired_data(const store::Project& project, const store::Listing& listing) {
  Json pages = Json::array();
  for (const auto& page : listing.pages) {
    if (!page.expired) continue;
    const auto matter =
        store::parse_front_matter(store::read_page(project, page.path, page.kind).value_or(""));
    pages.push_back(
        {{"path", page.path}, {"on", matter.text("expired_on")}, {"reason", matter.text("expired_reason")}});
  }
  return pages;
}

// Those offered most come first: they cost the most for nothing.
Result<Json> unopened_data(const Workspace& workspace, const store::Listing& listing) {
  std::set<std::string> unoffered;
  for (const auto& page : listing.pages) {
    if (is_openable(page)) unoffered.insert(page.path);
  }
  Json pages = Json::array();
  for (const auto& [path, offered, opened, whole] :
       TRY(workspace.read_state<state::RecallLog>([](auto& log) { return log.page_usage(); }))) {
    if (unoffered.erase(path) > 0 && opened + whole == 0)
      pages.push_back({{"path", path}, {"offered", offered}});
  }
  for (const auto& path : unoffered) pages.push_back({{"path", path}, {"offered", 0}});
  return pages;
}

// Every day up to today, from the first that has a count.
Result<Json> days_data(const Workspace& workspace) {
  auto counts = TRY(workspace.read_state<state::RecallDays>([](auto& days) { return days.all(); }));
  const std::string first = counts.empty() ? util::today() : counts.begin()->first;
  // Stepping from noon, a change of the clocks neither skips a date nor repeats one.
  const std::int64_t noon = util::now() + (12 - std::stoll(util::local_time(util::now(), "%H"))) * 3600;
  Json days = Json::array();
  for (std::int64_t back = 0; back < k_most_days; ++back) {
    const std::string day = util::local_time(noon - back * k_day, "%F");
    if (day < first && days.size() >= k_fewest_days) break;
    const auto [prompts, recalled, opened] = counts[day];
    days.insert(days.begin(),
                Json{{"day", day}, {"prompts", prompts}, {"recalled", recalled}, {"opened", opened}});
  }
  return days;
}

// A clone chooses its own links, and could aim report.html at any file of the user's.
Result<> check_target(const store::Project& project, const fs::path& file) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(file, ignored);
  if (fs::is_symlink(status) ||
      (util::is_within(file, project.root) && !util::target_inside(file, project.root)))
    return fail(Fault::invalid, "{} leads through a link; give --output another path", file.string());
  if (fs::exists(status) && !fs::is_regular_file(status))
    return fail(Fault::invalid, "{} is not a plain file; give --output another path", file.string());
  return {};
}

}  // namespace

Json report_data(const Workspace& workspace) {
  const store::Project& project = workspace.project();
  const store::Listing listing = workspace.list_pages();
  const steering::Rulebook rules(project);
  Json data{{"project", project.root.filename().string()},
            {"made", util::local_time(util::now(), "%F %H:%M")},
            {"pages", std::ranges::count_if(listing.pages, is_openable)},
            {"rules", rules.all().size()},
            {"stale", stale_data(workspace)},
            {"expired", expired_data(project, listing)}};
  std::set<std::string> faults(listing.skipped.begin(), listing.skipped.end());
  const auto or_empty = [&](Result<Json> part, Json empty = Json::array()) {
    if (!part) faults.insert(part.error().message);
    return std::move(part).value_or(std::move(empty));
  };
  const auto as_data = [](const auto& result) { return commands::render(result).data; };
  data["queued"] = or_empty(learning::count_queued(workspace), 0);
  data["candidates"] = or_empty(learning::audit(workspace, "").map(as_data));
  data["unopened"] = or_empty(unopened_data(workspace, listing));
  data["days"] = or_empty(days_data(workspace));
  data["agents"] = as_data(learning::list_agents(workspace));
  data["modules"] = or_empty(module_data(project, rules));
  data["faults"] = faults;
  clean(data, (util::home_directory() / "").string());
  return data;
}

Result<fs::path> save_report(const Workspace& workspace, const std::optional<fs::path>& file,
                             std::string_view page) {
  const store::Project& project = workspace.project();
  TRY(file ? check_target(project, file->lexically_normal())
           : store::prepare_state_dir(project).map_error(with_sandbox_hint));
  fs::path path = file.value_or(default_report_path(project)).lexically_normal();
  TRY(util::write_file(path, page,
                       {.mode = static_cast<mode_t>(file ? 0666 : 0600),
                        .durable = false,
                        .temporary_folder = file ? git::temporary_folder_for(path) : fs::path()}));
  return path;
}

}  // namespace bellek::report
