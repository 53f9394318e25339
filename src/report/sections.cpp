#include "report/html.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::report {
namespace {

constexpr size_t k_open_candidates = 3;
constexpr size_t k_diff_bytes = 20'000;
constexpr size_t k_most_chips = 12;

Html tile(const char* section, std::string_view value, const char* label, bool wants_attention = false) {
  return html("<a class='tile{}' href='#{}'><b>{}</b>{}</a>", wants_attention ? " attention" : "", section,
              value, label);
}

// With its folder toned down.
Html page_name(const Json& path) {
  const std::string_view whole = path.get_ref<const std::string&>();
  const std::string_view name = util::file_name_of(whole);
  return html("<span class='path'><span>{}</span>{}</span>", whole.substr(0, whole.size() - name.size()),
              name);
}

Html chips(const Json& names, const char* kind, std::string_view (*label)(std::string_view)) {
  Html all;
  for (size_t at = 0; at < std::min(names.size(), k_most_chips); ++at) {
    const auto& name = names[at].get_ref<const std::string&>();
    all += html("<span class='chip {}' title='{}'>{}</span> ", kind, name, label(name));
  }
  if (names.size() > k_most_chips) all += html("+{} ", names.size() - k_most_chips);
  return all;
}

std::string_view whole_name(std::string_view name) {
  return name;
}

const char* class_of(std::string_view line) {
  if (line.starts_with('+')) return "added";
  if (line.starts_with('-')) return "removed";
  return line.starts_with('@') ? "hunk" : "same";
}

Html diff_of(const Json& candidate) {
  const auto& diff = candidate["diff"].get_ref<const std::string&>();
  Html lines;
  for (const auto line : util::lines(util::head(diff, k_diff_bytes)))
    lines += html("<span class='{}'>{}\n</span>", class_of(line), line);
  if (diff.size() > k_diff_bytes)
    lines += html("<span class='hunk'>… bellek audit {} shows the rest</span>", candidate["id"]);
  return html("<pre class='diff'>{}</pre>", lines);
}

Html candidate_card(const Json& candidate, bool is_open) {
  Html findings;
  for (const Json& finding : candidate["findings"]) findings += html("<li>{}</li>", finding);
  const size_t count = candidate["findings"].size();
  const Html verdict = count == 0 ? html("<span class='chip good'>passes the audit</span>")
                                  : html("<span class='chip bad'>{}</span>", util::counted(count, "finding"));
  return html(
      "<details class='candidate'{0}><summary><span class='chip'>{1}</span> {2} {3}</summary><ul "
      "class='findings'>{4}</ul>{5}<p class='decide'><span>From {6}</span> <code>bellek approve {7}</code> "
      "<code>bellek reject {7} --reason one-off</code></p></details>\n",
      is_open ? " open" : "", candidate["type"], page_name(candidate["path"]), verdict, findings,
      diff_of(candidate), candidate["source"], candidate["id"]);
}

std::string recall_rate(const Json& days) {
  const size_t prompts = total(days, "prompts");
  return prompts == 0 ? "–" : fmt::format("{}%", (total(days, "recalled") * 100 + prompts / 2) / prompts);
}

// In a picture ten units wide for each day, and a hundred high.
Html day_bars(const Json& day, size_t number, size_t most) {
  Html bars;
  for (const auto& [key, inset] :
       {std::pair("prompts", 1), std::pair("recalled", 1), std::pair("opened", 3)}) {
    const double height = 100 * day[key].get<double>() / static_cast<double>(most);
    bars += html("<rect class='{}' x='{}' y='{:.1f}' width='{}' height='{:.1f}'/>", key,
                 static_cast<int>(number) * 10 + inset, 100 - height, 10 - 2 * inset, height);
  }
  return html("<g><title>{}: {}, {} with recall, {} opened</title>{}</g>\n", day["day"],
              util::counted(day["prompts"], "prompt"), day["recalled"], util::counted(day["opened"], "page"),
              bars);
}

}  // namespace

Html summary_tiles(const Json& data) {
  const size_t candidates = data["candidates"].size();
  const size_t stale = data["stale"].size();
  Html tiles = tile("pages", rounded(data["pages"]), "pages");
  tiles += tile("modules", rounded(data["rules"]), data["rules"] == 1 ? "rule" : "rules");
  tiles += tile("candidates", rounded(data["queued"]), "to drain");
  tiles += tile("candidates", rounded(candidates), "to review", candidates > 0);
  tiles += tile("pages", rounded(stale), "stale", stale > 0);
  tiles += tile("recall", recall_rate(data["days"]), "prompts with recall");
  return tiles;
}

Html fault_list(const Json& faults) {
  if (faults.empty()) return {};
  const auto row = [](const Json& fault) { return html("<td>{}</td>", fault); };
  return html("<section><h2>Could not be read</h2>{}</section>",
              table(faults, html("<th>See <code>bellek doctor</code></th>"), row, ""));
}

Html module_table(const Json& modules) {
  if (modules.empty()) return {};
  Html rows;
  for (size_t number = 0; number < modules.size(); ++number) {
    const Json& module = modules[number];
    rows += html(
        "<tr id='m{}'><td>{}</td><td class='number wide'>{}</td><td class='number'>{}</td>"
        "<td class='number'>{}</td><td>{}{}</td></tr>\n",
        number, page_name(module_name(module)), module["files"], rounded(module["lines"]), module["commits"],
        chips(module["notes"], "notes", util::stem_of), chips(module["rules"], "rules", whole_name));
  }
  return html(
      "<details class='more'><summary>{}, with their notes and rules</summary><table class='modules'>"
      "<thead><tr><th>Module</th><th class='number wide'>Files</th><th class='number'>Lines</th>"
      "<th class='number'>Commits</th><th>Notes and "
      "rules</th></tr></thead><tbody>{}</tbody></table></details>",
      util::counted(modules.size(), "module"), rows);
}

Html candidate_list(const Json& candidates) {
  if (candidates.empty()) return html("<p class='none'>No candidate is waiting.</p>");
  Html cards;
  for (size_t at = 0; at < candidates.size(); ++at)
    cards += candidate_card(candidates[at], at < k_open_candidates);
  return cards;
}

Html stale_table(const Json& pages) {
  const auto row = [](const Json& page) {
    return html("<td>{}:{}</td><td>{}</td>", page_name(page["path"]), page["line"], page["reason"]);
  };
  return table(pages, html("<th>Page</th><th>Why</th>"), row, "No page is stale.");
}

Html expired_table(const Json& pages) {
  const auto row = [](const Json& page) {
    return html("<td>{}</td><td><time>{}</time> {}</td>", page_name(page["path"]), page["on"],
                page["reason"]);
  };
  return table(pages, html("<th>Page</th><th>When and why</th>"), row, "No page has been retired.");
}

Html unopened_table(const Json& pages) {
  const auto row = [](const Json& page) {
    return html("<td>{}</td><td>{}</td>", page_name(page["path"]),
                page["offered"] == 0 ? "never" : util::counted(page["offered"], "time"));
  };
  return table(pages, html("<th>Page</th><th>Offered</th>"), row, "There is no such page.");
}

Html recall_chart(const Json& days) {
  if (total(days, "prompts") == 0)
    return html("<p class='none'>No prompt has reached the hooks in this project lately.</p>");
  size_t most = 0;
  for (const Json& day : days)
    most = std::max({most, day["prompts"].get<size_t>(), day["opened"].get<size_t>()});
  Html bars;
  for (size_t number = 0; number < days.size(); ++number) bars += day_bars(days[number], number, most);
  return html(
      "<p class='legend'><span><i class='prompts'></i>{}</span><span><i class='recalled'></i>{} got a note "
      "or a rule</span><span><i class='opened'></i>{} then opened</span></p><p class='axis top'>{} a "
      "day</p><svg id='chart' viewBox='0 0 {} 100' preserveAspectRatio='none' aria-label='Prompts each "
      "day'>{}</svg><p class='axis'><time>{}</time><time>{}</time></p>",
      util::counted(total(days, "prompts"), "prompt"), total(days, "recalled"),
      util::counted(total(days, "opened"), "page"), most, days.size() * 10, bars, days.front()["day"],
      days.back()["day"]);
}

Html agent_table(const Json& agents) {
  const auto row = [](const Json& agent) {
    const Html checks = agent["gap"] == true ? html("<span class='chip bad'>nothing checks it</span>")
                                             : html("{}", agent["checked_by"]);
    return html("<td title='{}'>{}</td><td>{}</td><td>{}</td>", agent["path"], agent["name"], checks,
                chips(agent["knowledge"], "notes", whole_name));
  };
  return table(agents, html("<th>Agent</th><th>Checked by</th><th>Knowledge</th>"), row,
               "No agent is defined.");
}

}  // namespace bellek::report
