#include "app/review/page_names.hpp"

#include <algorithm>

#include "learning/expired_paths.hpp"
#include "learning/targets.hpp"
#include "util/numbers.hpp"

namespace bellek::app {

Result<store::PageFile> find_page(const Workspace& workspace, std::string_view name, Among among) {
  const store::Project& project = workspace.project();
  auto pages = workspace.list_pages().pages;
  std::erase_if(pages,
                [&](const store::PageFile& page) { return page.expired != (among == Among::expired); });
  std::vector<std::string> paths;
  paths.reserve(pages.size());
  for (const auto& page : pages) paths.push_back(page.path);
  const std::string given = name.starts_with('/') ? project.display(util::resolved(name)) : std::string(name);
  auto path = learning::page_named(given, paths);
  if (!path && among == Among::expired) {  // by the path that it used to have
    const std::string former = given.starts_with("wiki/") ? project.store_name + "/" + given : given;
    if (const auto moved = learning::expired_path(project, former))
      path = learning::page_named(*moved, paths);
  }
  return *std::ranges::find(pages, TRY(std::move(path)), &store::PageFile::path);
}

std::optional<std::uint32_t> line_in(std::string_view name) {
  const size_t colon = name.rfind(':');
  return colon == std::string_view::npos ? std::nullopt
                                         : util::whole_number<std::uint32_t>(name.substr(colon + 1));
}

}  // namespace bellek::app
