#include "clients/shell_steps.hpp"

#include <algorithm>
#include <span>

#include "util/environment.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Words = std::span<const ShellWord>;

Words without_prefixes(Words words) {
  const auto is_prefix = [](const ShellWord& word) {
    return util::contains(word.text, "=") ||
           util::is_listed(word.text, "if then else elif do while ! { time command env nice sudo");
  };
  return {std::ranges::find_if_not(words, is_prefix), words.end()};
}

// Claude Code reports the folder in which a command ended, so a `cd` may be accounted for already.
fs::path folder_after(const ShellStep& cd) {
  const ShellWord target = cd.arguments.empty() ? ShellWord{"~"} : cd.arguments.back();
  if (target.expands) return {};
  const bool is_there = !util::is_directory(cd.locate(target)) &&
                        util::has_path_suffix(cd.folder.native(), util::join_path("", target.text));
  return is_there ? cd.folder : cd.locate(target);
}

bool starts_shell(const ShellStep& step) {
  return step.arguments.size() > 1 && util::is_listed(step.program, "sh bash zsh") &&
         util::is_listed(step.arguments[0].text, "-c -lc");
}

void follow(std::string_view script, fs::path folder, bool is_nested, std::vector<ShellStep>& steps) {
  for (const ShellCommand& command : split_commands(script)) {
    const Words words = without_prefixes(command.words);
    if (words.empty()) continue;
    ShellStep step{std::string(util::file_name_of(words[0].text)),
                   {words.begin() + 1, words.end()},
                   command.inputs,
                   folder};
    if (step.program == "cd") {
      folder = folder_after(step);
    } else if (!is_nested && starts_shell(step)) {
      follow(step.arguments[1].text, folder, true, steps);
    } else {
      steps.push_back(std::move(step));
    }
  }
}

}  // namespace

fs::path ShellStep::locate(const ShellWord& word) const {
  return (folder / util::expand_home(word.text)).lexically_normal();
}

std::vector<ShellStep> follow_script(std::string_view script, fs::path folder) {
  std::vector<ShellStep> steps;
  follow(script, std::move(folder), false, steps);
  return steps;
}

}  // namespace bellek::clients
