#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "clients/shell.hpp"
#include "clients/shell_steps.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Words = std::span<const ShellWord>;

// These bound the hook's time on a script that carries a large file.
constexpr size_t k_script_limit = size_t{64} << 10U;
constexpr size_t k_file_limit = 256;

// A program that shows files.
struct Viewer {
  std::string_view name;
  std::string_view valued_options;  // those whose value is the next word
  bool takes_pattern = false;       // as its first operand, unless -e or -f gives one
};

constexpr std::string_view k_grep_options = "-A -B -C -m -e -f -d --include --exclude --exclude-dir";

constexpr auto k_viewers = std::to_array<Viewer>({
    {"cat", ""},
    {"tac", "-s"},
    {"less", "-p"},
    {"more", "-n"},
    {"bat", "-r -l -H --line-range --language --style"},
    {"head", "-n -c --lines --bytes"},
    {"tail", "-n -c --lines --bytes"},
    {"nl", "-b -n -s -v -w -i"},
    {"sed", "-e -f", true},
    {"awk", "-F -v -f", true},
    {"grep", k_grep_options, true},
    {"egrep", k_grep_options, true},
    {"rg", "-A -B -C -m -e -f -g -t -T -M -j -r --glob --type --max-count --context --max-depth", true},
});

// With these options the program edits its operands, or shows only their names.
bool hides_content(std::string_view program, std::string_view option) {
  if (program == "sed") return option.starts_with("-i") || option.starts_with("--in-place");
  return program == "rg" && option == "--files";
}

std::vector<ShellWord> file_operands(const Viewer& viewer, Words arguments) {
  std::vector<ShellWord> operands;
  bool awaits_pattern = viewer.takes_pattern;
  bool options_ended = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i].text;
    if (options_ended || !word.starts_with('-')) {
      operands.push_back(arguments[i]);
      continue;
    }
    if (hides_content(viewer.name, word)) return {};
    options_ended = word == "--";
    if (util::is_listed(word, "-e -f")) awaits_pattern = false;
    if (util::is_listed(word, viewer.valued_options)) ++i;
  }
  if (awaits_pattern && !operands.empty()) operands.erase(operands.begin());
  return operands;
}

class Reads {
 public:
  void add(const ShellStep& step) {
    const auto* viewer = std::ranges::find(k_viewers, step.program, &Viewer::name);
    if (viewer == k_viewers.end()) return;
    add(step, file_operands(*viewer, step.arguments));
    add(step, step.inputs);
  }

  std::vector<fs::path> take() { return std::move(m_files); }

 private:
  void add(const ShellStep& step, Words operands) {
    for (const ShellWord& operand : operands) {
      if (operand.expands) {
        add_matches(step.locate(operand));
      } else if (!operand.text.empty()) {
        add_file(step.locate(operand));
      }
    }
  }

  // A wildcard in the file's own name; a variable matches nothing.
  void add_matches(const fs::path& pattern) {
    if (!pattern.is_absolute()) return;
    std::error_code error;
    std::set<fs::path> matches;
    for (fs::directory_iterator entry(pattern.parent_path(), error);
         !error && entry != fs::directory_iterator() && matches.size() < k_file_limit;
         entry.increment(error)) {
      if (fnmatch(pattern.filename().c_str(), entry->path().filename().c_str(), FNM_PERIOD) == 0)
        matches.insert(entry->path());
    }
    for (const fs::path& file : matches) add_file(file);
  }

  void add_file(const fs::path& file) {
    const bool is_new = m_files.size() < k_file_limit && std::ranges::count(m_files, file) == 0;
    if (is_new && file.is_absolute() && !util::is_directory(file)) m_files.push_back(file);
  }

  std::vector<fs::path> m_files;
};

}  // namespace

std::vector<fs::path> files_read_by(std::string_view script, const fs::path& folder) {
  Reads reads;
  for (const ShellStep& step : follow_script(util::head(script, k_script_limit), folder)) reads.add(step);
  return reads.take();
}

}  // namespace bellek::clients
