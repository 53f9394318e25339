#include "report/report.hpp"

#include <yaml-cpp/binary.h>

#include <map>

#include "report/html.hpp"
#include "util/embed.hpp"
#include "util/hash.hpp"

// NOLINTBEGIN
EMBED_FILE(report_page, "src/report/page.html")
EMBED_FILE(report_style, "src/report/style.css")
// NOLINTEND

namespace bellek::report {
namespace {

// Replaces each {{name}} in one pass, so that no text of the project's is ever taken for one.
std::string fill(std::string_view form, const std::map<std::string_view, Html>& parts) {
  std::string page;
  for (size_t open = form.find("{{"); open != std::string_view::npos; open = form.find("{{")) {
    const size_t close = form.find("}}", open);
    page.append(form.substr(0, open)).append(parts.at(form.substr(open + 2, close - open - 2)).markup);
    form.remove_prefix(close + 2);
  }
  return page.append(form);
}

std::string render(const Json& data) {
  // A browser hashes the style with LF line ends, whichever a checkout gave the file.
  std::string style = std::string(report_style()) + module_style(data["modules"]);
  std::erase(style, '\r');
  const std::string digest = util::sha256_bytes(style);
  const std::string hash =
      YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(digest.data()), digest.size());
  return fill(report_page(), {{"style", Html{style}},
                              {"style_hash", html("{}", hash)},
                              {"project", html("{}", data["project"])},
                              {"made", html("{}", data["made"])},
                              {"tiles", summary_tiles(data)},
                              {"faults", fault_list(data["faults"])},
                              {"picture", module_picture(data["modules"])},
                              {"modules", module_table(data["modules"])},
                              {"candidates", candidate_list(data["candidates"])},
                              {"stale", stale_table(data["stale"])},
                              {"expired", expired_table(data["expired"])},
                              {"unopened", unopened_table(data["unopened"])},
                              {"chart", recall_chart(data["days"])},
                              {"agents", agent_table(data["agents"])}});
}

}  // namespace

Result<commands::Output> write(const Workspace& workspace, const commands::Call& call) {
  std::optional<fs::path> file;
  if (call.has("--output")) {
    file = util::resolved(call.folder) / call.text("--output");
    TRY(call.access.check(file->lexically_normal()));
  }
  const Json data = report_data(workspace);
  const std::string page = render(data);
  const fs::path path = TRY(save_report(workspace, file, page));
  commands::Output out{.data = {{"path", path.string()}}};
  out.line("Wrote {} ({} KB). Open it in a browser.", path.string(), page.size() / 1024 + 1);
  out.data.update(data);
  for (const Json& fault : data["faults"]) out.warn("left out of the report: " + fault.get<std::string>());
  return out;
}

}  // namespace bellek::report
