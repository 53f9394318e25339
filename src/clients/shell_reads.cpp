#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "clients/shell.hpp"
#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using Words = std::span<const ShellWord>;

// These bound the hook's time on a script that carries a large file.
constexpr size_t k_script_limit = size_t{64} << 10U;
constexpr size_t k_file_limit = 256;

// A program that shows files. Lists of options have a space before and after each.
struct Viewer {
  std::string_view name;
  std::string_view valued_options;  // those whose value is the next word
  bool takes_pattern = false;       // as its first operand, unless -e or -f gives one
};

constexpr std::string_view k_grep_options = " -A -B -C -m -e -f -d --include --exclude --exclude-dir ";

constexpr auto k_viewers = std::to_array<Viewer>({
    {"cat", ""},
    {"tac", " -s "},
    {"less", " -p "},
    {"more", " -n "},
    {"bat", " -r -l -H --line-range --language --style "},
    {"head", " -n -c --lines --bytes "},
    {"tail", " -n -c --lines --bytes "},
    {"nl", " -b -n -s -v -w -i "},
    {"sed", " -e -f ", true},
    {"awk", " -F -v -f ", true},
    {"grep", k_grep_options, true},
    {"egrep", k_grep_options, true},
    {"rg", " -A -B -C -m -e -f -g -t -T -M -j -r --glob --type --max-count --context --max-depth ", true},
});

bool is_listed(std::string_view word, std::string_view list) {
  return util::contains(list, " " + std::string(word) + " ");
}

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
    if (is_listed(word, " -e -f ")) awaits_pattern = false;
    if (is_listed(word, viewer.valued_options)) ++i;
  }
  if (awaits_pattern && !operands.empty()) operands.erase(operands.begin());
  return operands;
}

// The command itself, past assignments, keywords and programs that only start it.
Words without_prefixes(Words words) {
  const auto is_prefix = [](const ShellWord& word) {
    return util::contains(word.text, "=") ||
           is_listed(word.text, " if then else elif do while ! { time command env nice sudo ");
  };
  return {std::ranges::find_if_not(words, is_prefix), words.end()};
}

class Reads {
 public:
  explicit Reads(fs::path folder) : m_folder(std::move(folder)) {}

  void follow(std::string_view script, bool nested = false) {
    for (const ShellCommand& command : split_commands(script)) {
      const Words words = without_prefixes(command.words);
      if (words.empty()) continue;
      const std::string program = fs::path(words[0].text).filename();
      const auto* viewer = std::ranges::find(k_viewers, program, &Viewer::name);
      if (viewer != k_viewers.end()) {
        add(file_operands(*viewer, words.subspan(1)));
        add(command.inputs);
      } else if (program == "cd" && words.size() > 1) {
        change_folder(words.back());
      } else if (!nested && words.size() > 2 && is_listed(program, " sh bash zsh ") &&
                 is_listed(words[1].text, " -c -lc ")) {
        follow(words[2].text, true);
      }
    }
  }

  std::vector<fs::path> take() { return std::move(m_files); }

 private:
  fs::path locate(const ShellWord& word) const {
    return (m_folder / util::expand_home(word.text)).lexically_normal();
  }

  // Claude Code reports the folder in which a command ended, so a `cd` may be accounted for already.
  void change_folder(const ShellWord& word) {
    if (word.expands) {
      m_folder.clear();
    } else if (util::is_directory(locate(word))) {
      m_folder = locate(word);
    }
  }

  void add(Words operands) {
    for (const ShellWord& operand : operands) {
      if (operand.expands) {
        add_matches(locate(operand));
      } else if (!operand.text.empty()) {
        add_file(locate(operand));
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

  fs::path m_folder;  // empty when it is not known
  std::vector<fs::path> m_files;
};

}  // namespace

std::vector<fs::path> files_read_by(std::string_view script, const fs::path& folder) {
  Reads reads(folder);
  reads.follow(util::head(script, k_script_limit));
  return reads.take();
}

}  // namespace bellek::clients
