#include "cli/command.hpp"

#include "app/code_map/code_map.hpp"
#include "app/conversation/cap.hpp"
#include "app/health/indexing.hpp"
#include "app/health/tidying.hpp"
#include "app/intake/capture.hpp"
#include "app/retrieval/translation.hpp"
#include "cli/help.hpp"

namespace bellek::cli {
namespace {

using Job = std::function<void(const app::Workspace&, const std::string& subject)>;

Job without_subject(void (*job)(const app::Workspace&)) {
  return [job](const app::Workspace& workspace, const std::string&) { job(workspace); };
}

Command background() {
  const std::map<std::string, Job> jobs{{"index", without_subject(app::index_in_background)},
                                        {"map", without_subject(app::map_in_background)},
                                        {"tidy", without_subject(app::tidy_in_background)},
                                        {"translate", app::translate_in_background},
                                        {"capture", app::capture_in_background},
                                        {"follow", app::follow_in_background}};
  std::vector<std::string> names;
  names.reserve(jobs.size());
  for (const auto& [name, job] : jobs) names.push_back(name);
  return {"background",
          "Work that a hook leaves to a detached process",
          {{"JOB", Option::Type::text, "", names, true}, {"SUBJECT", Option::Type::text, ""}},
          in_project([jobs](const auto& workspace, const Arguments& given) {
            jobs.at(given.text("JOB"))(workspace, given.text("SUBJECT"));
            return app::Output();
          })};
}

Command man() {
  return {"man", "Print the manual page, in roff", {}, [](const Arguments&) {
            return app::Output{manual_page(all_commands())};
          }};
}

}  // namespace

CommandGroup internal_commands() {
  return {"", {background(), man()}};
}

}  // namespace bellek::cli
