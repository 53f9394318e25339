#include "cli/command.hpp"
#include "cli/help.hpp"
#include "conversations/saved_cap.hpp"
#include "health/maintenance.hpp"
#include "learning/capture.hpp"
#include "map/operations.hpp"
#include "recall/translation.hpp"

namespace bellek::cli {
namespace {

using Job = std::function<void(const Workspace&, const std::string& subject)>;

Job without_subject(void (*job)(const Workspace&)) {
  return [job](const Workspace& workspace, const std::string&) { job(workspace); };
}

Command background() {
  const std::map<std::string, Job> jobs{{"index", without_subject(health::index_in_background)},
                                        {"map", without_subject(map::map_in_background)},
                                        {"tidy", without_subject(health::tidy_in_background)},
                                        {"translate", recall::translate_in_background},
                                        {"capture", learning::capture_in_background},
                                        {"follow", conversations::follow_in_background}};
  std::vector<std::string> names;
  names.reserve(jobs.size());
  for (const auto& [name, job] : jobs) names.push_back(name);
  return {"background",
          "Work that a hook leaves to a detached process",
          {{"JOB", Option::Type::text, "", names, true}, {"SUBJECT", Option::Type::text, ""}},
          in_project([jobs](const auto& workspace, const Arguments& given) {
            jobs.at(given.text("JOB"))(workspace, given.text("SUBJECT"));
            return Output();
          })};
}

Command man() {
  return {"man", "Print the manual page, in roff", {}, [](const Arguments&) {
            return Output{manual_page(all_commands())};
          }};
}

}  // namespace

CommandGroup internal_commands() {
  return {"", {background(), man()}};
}

}  // namespace bellek::cli
