#include "cli/help.hpp"
#include "util/text.hpp"

namespace bellek::cli {
namespace {

constexpr std::string_view k_description = R"(.SH DESCRIPTION
bellek keeps a project's notes as Markdown in its repository, and gives coding agents the passages that bear on
each prompt.
It turns what agents learn into knowledge that a person has reviewed, maps the code, and carries rules, plan,
goal and the person's own words through compaction.
)";

constexpr std::string_view k_ending = R"(.SH FILES
.TP
.I .bellek/
The project's notes, and its optional \fIconfig.toml\fR. Commit it.
.TP
.I .git/bellek/
Private state and caches.
.TP
.I ~/.config/bellek/config.toml
Your own settings.
.TP
.I ~/.cache/bellek/models/
The embedding model.
.SH EXIT STATUS
0 for success, 1 for a failure or a finding, and 2 for misuse. \fBhook\fR always exits with 0.
.SH SEE ALSO
The guide and the reference, in \fIshare/doc/bellek/docs\fR beside this page's \fIshare/man\fR.
)";

// A line that starts with a dot or an apostrophe would be a request.
std::string roff(std::string_view text) {
  const std::string escaped = util::replace_all(util::replace_all(text, "\\", "\\e"), "-", "\\-");
  return "\\&" + util::replace_all(util::replace_all(escaped, "…", "..."), "\n", "\n\\&");
}

std::string entry_of(const Parameter& option) {
  const bool takes_value = option.is_option() && option.type != Parameter::Type::flag;
  std::string value = option.type == Parameter::Type::number ? "N" : "TEXT";
  if (!option.choices.empty()) value = fmt::to_string(fmt::join(option.choices, "|"));
  return fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(option.name),
                     takes_value ? " \\fI" + value + "\\fR" : "", roff(option.help));
}

std::string entry_of(const Operation& command, const Operations& operations) {
  std::string details;
  for (const Parameter& option : options_of(command)) details += entry_of(option);
  if (const std::string closing = closing_help(command, operations); !closing.empty())
    details += fmt::format("{}.nf\n{}\n.fi\n", details.empty() ? "" : ".PP\n", roff(closing));
  return fmt::format(".TP\n\\fBbellek {}\\fR\n{}.\n{}", roff(command.name), roff(command.help),
                     details.empty() ? "" : fmt::format(".RS\n{}.RE\n", details));
}

}  // namespace

std::string manual_page(const Operations& operations) {
  std::string page = fmt::format(
      ".TH BELLEK 1 \"\" \"bellek {}\"\n.SH NAME\nbellek \\- {}\n.SH SYNOPSIS\n"
      "\\fBbellek\\fR [\\fB\\-C\\fR \\fIDIR\\fR] \\fICOMMAND\\fR [\\fIOPTIONS\\fR]\n{}.SH OPTIONS\n",
      BELLEK_VERSION, k_summary, k_description);
  for (const Parameter& option : common_options()) page += entry_of(option);
  page += ".SH COMMANDS\n";
  std::string_view group;
  for (const Operation& command : operations) {
    if (*command.group == '\0' || !command.run) continue;
    if (std::exchange(group, command.group) != command.group) page += fmt::format(".SS {}\n", roff(group));
    page += entry_of(command, operations);
  }
  return page.append(k_ending);
}

}  // namespace bellek::cli
