#include <algorithm>
#include <cmath>

#include "report/html.hpp"
#include "report/layout.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::report {
namespace {

constexpr double k_box_width = 158;
constexpr double k_box_height = 56;
constexpr double k_column_width = 180;
constexpr double k_row_height = 92;
constexpr double k_margin = 16;
constexpr double k_padding = 10;
constexpr double k_heat_levels = 4;
// What fits in a box, in bytes.
constexpr size_t k_name_room = 17;
constexpr size_t k_folder_room = 22;

// The picture is drawn once for each, and the style shows the one that suits the window.
struct Canvas {
  const char* name;
  size_t columns;

  double width() const { return static_cast<double>(columns) * k_column_width; }
};

// The top left corner of a box.
struct Point {
  double x;
  double y;
};

std::string end_of(std::string_view text, size_t room) {
  return text.size() <= room ? std::string(text) : fmt::format("…{}", util::tail(text, room - 1));
}

// Its last whole parts that fit, with a final slash.
std::string folder_label(std::string_view folder) {
  if (folder.empty()) return {};
  if (folder.size() <= k_folder_room) return fmt::format("{}/", folder);
  const size_t slash = folder.find('/', folder.size() - k_folder_room + 1);
  return slash == std::string_view::npos ? end_of(folder, k_folder_room) + "/"
                                         : fmt::format("…{}/", folder.substr(slash));
}

std::vector<Link> links_of(const Json& modules) {
  std::vector<Link> links;
  for (size_t from = 0; from < modules.size(); ++from) {
    for (const Json& link : modules[from]["imports"]) links.push_back({from, link["to"], link["count"]});
  }
  mark_main_links(modules.size(), links);
  return links;
}

std::vector<Point> corners_of(const std::vector<std::vector<size_t>>& rows, size_t count, double width) {
  std::vector<Point> corners(count);
  double y = k_margin;
  for (const auto& row : rows) {
    // A short row is spread out, which leaves room for the links that pass through it.
    const double step = std::min(width / static_cast<double>(row.size()), 1.5 * k_column_width);
    double x = (width - step * static_cast<double>(row.size() - 1) - k_box_width) / 2;
    for (const size_t node : row) corners[node] = {std::exchange(x, x + step), y};
    y += k_row_height;
  }
  return corners;
}

// From 0 to 1. By the square root, and not measured against tests, so that one giant does not flatten
// all the others.
double share(const Json& modules, size_t node, const char* key) {
  double most = 1;
  for (const Json& module : modules) {
    if (module["supporting"] == false) most = std::max(most, module[key].get<double>());
  }
  return std::sqrt(std::min(modules[node][key].get<double>() / most, 1.0));
}

// Each end leans towards the other box, so that the links of one box fan out along its edge.
Html draw_link(const Link& link, Point from, Point to, size_t heaviest) {
  const double lean = std::clamp((to.x - from.x) / 12, -k_box_width / 3, k_box_width / 3);
  const bool goes_down = to.y > from.y;
  const bool goes_up = to.y < from.y;
  const double side = k_box_width / 2 + (goes_up ? k_padding : 0);
  const Point start{from.x + side + lean, from.y + (goes_up ? 0 : k_box_height)};
  const Point end{to.x + side - lean, to.y + (goes_down ? -1 : k_box_height + 1)};
  const double bend = std::max(std::abs(end.y - start.y) / 2, 26.0);
  const double width = 1 + 2.5 * std::sqrt(static_cast<double>(link.weight) / static_cast<double>(heaviest));
  return html(
      "<path class='link{} f{} t{}' stroke-width='{:.1f}' "
      "d='M{:.0f} {:.0f}C{:.0f} {:.0f} {:.0f} {:.0f} {:.0f} {:.0f}'/>\n",
      link.is_main ? " main" : "", link.from, link.to, width, start.x, start.y, start.x,
      start.y + (goes_up ? -bend : bend), end.x, end.y + (goes_down ? -bend : bend), end.x, end.y);
}

// Counts that sit on the box's top right corner.
Html draw_badges(const Json& module) {
  Html badges;
  double x = k_box_width - 12;
  for (const std::string_view key : {"rules", "notes"}) {
    const size_t count = module[key].size();
    if (count == 0) continue;
    badges += html(
        "<g class='badge {}'><rect x='{}' y='-13' width='20' height='20' rx='{}'/>"
        "<text x='{}' y='1'>{}</text></g>",
        key, x - 10, key == "notes" ? 10 : 4, x, count > 99 ? "99+" : std::to_string(count));
    x -= 24;
  }
  return badges;
}

Html draw_box(const Json& modules, size_t node, Point corner) {
  const Json& module = modules[node];
  const std::string name = module_name(module);
  const std::string_view folder = util::folder_of(name);
  const Html title = html("{}: {}, {}, {} in 90 days", name, util::counted(module["files"], "file"),
                          util::counted(module["lines"], "line"), util::counted(module["commits"], "commit"));
  const Html labels = html(
      "<text class='folder' x='{0}' y='15'>{1}</text><text class='name' x='{0}' y='31'>{2}</text>"
      "<text class='lines' x='{3}' y='48'>{4}</text>",
      k_padding, folder_label(folder), end_of(util::file_name_of(name), k_name_room), k_box_width - k_padding,
      rounded(module["lines"]));
  return html(
      "<a class='module n{0} heat{1:.0f}{2}' href='#m{0}' transform='translate({3:.0f} {4:.0f})'>"
      "<title>{5}</title><rect class='box' width='{6}' height='{7}' rx='8'/>{8}"
      "<rect class='size' x='{9}' y='42' width='{10:.0f}' height='5' rx='2.5'/>{11}</a>\n",
      node, std::ceil(share(modules, node, "commits") * k_heat_levels),
      module["supporting"] == true ? " supporting" : "", corner.x, corner.y, title, k_box_width, k_box_height,
      labels, k_padding, 5 + 95 * share(modules, node, "lines"), draw_badges(module));
}

Html draw(const Json& modules, const std::vector<Link>& links, const Canvas& canvas) {
  const auto rows = arrange(modules.size(), links, canvas.columns);
  const auto corners = corners_of(rows, modules.size(), canvas.width());
  Html arrows;
  for (const Link& link : links)
    arrows += draw_link(link, corners[link.from], corners[link.to], links.front().weight);
  Html boxes;
  for (size_t node = 0; node < modules.size(); ++node) boxes += draw_box(modules, node, corners[node]);
  return html(
      "<svg id='{0}' class='graph' viewBox='0 0 {1} {2}' aria-label='Modules and their imports'>"
      "<marker id='{0}-arrow' viewBox='0 0 8 8' refX='7' refY='4' markerWidth='8' markerHeight='8' "
      "markerUnits='userSpaceOnUse' orient='auto'><path d='M0 0L8 4L0 8z'/></marker>\n"
      "<g marker-end='url(#{0}-arrow)'>{3}</g>{4}</svg>",
      canvas.name, canvas.width(), static_cast<double>(rows.size()) * k_row_height, arrows, boxes);
}

}  // namespace

std::string module_name(const Json& module) {
  const std::string path = module["path"];
  return path.empty() ? "(root)" : path;
}

Html module_picture(const Json& modules) {
  if (modules.empty()) return html("<p class='none'>There is no source code to map yet.</p>");
  const auto links = links_of(modules);
  return html("{}{}", draw(modules, links, {"desktop", 6}), draw(modules, links, {"phone", 3}));
}

std::string module_style(const Json& modules) {
  std::string style;
  for (size_t node = 0; node < modules.size(); ++node) {
    style += fmt::format(
        ".graph:has(.n{0}:is(:hover,:focus-visible)){{.f{0}{{opacity:1;stroke:var(--accent)}}"
        ".t{0}{{opacity:1;stroke:var(--good)}}}}\n",
        node);
  }
  return style;
}

}  // namespace bellek::report
