#pragma once

#include "report/html.hpp"

// The parts of the page, each from its part of report::report_data.
namespace bellek::report {

Html summary_tiles(const Json& data);
Html fault_list(const Json& faults);

Html module_picture(const Json& modules);
// The style that shows all of a module's imports while it is pointed at.
std::string module_style(const Json& modules);
Html module_table(const Json& modules);
std::string module_name(const Json& module);

Html candidate_list(const Json& candidates);
Html stale_table(const Json& pages);
Html expired_table(const Json& pages);
Html unopened_table(const Json& pages);
Html recall_chart(const Json& days);
Html agent_table(const Json& agents);

}  // namespace bellek::report
