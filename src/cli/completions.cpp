#include <map>

#include "cli/help.hpp"
#include "util/text.hpp"

namespace bellek::cli {
namespace {

// Each script follows the words typed so far to the longest known path, such as "plan set", and then offers
// what the table has for that path, or for it and the option just typed. Else the shell completes a file.
constexpr std::string_view k_bash = R"(_bellek_words() {
  case $1 in
@CASES@    *) return 1 ;;
  esac
}

_bellek() {
  local at= word words last=${COMP_WORDS[COMP_CWORD-1]}
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word != -* ]] && _bellek_words "$at/$word" >/dev/null && at=$at/$word
  done
  words=$(_bellek_words "$at/$last" || _bellek_words "$at")
  [[ -z $at || ${COMP_WORDS[COMP_CWORD]} == -* ]] || words=$(printf '%s\n' $words | grep -v '^-')
  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))
}

complete -o default -F _bellek bellek
)";

constexpr std::string_view k_zsh = R"(#compdef bellek

_bellek_words() {
  case $1 in
@CASES@    *) return 1 ;;
  esac
}

local at= word
local -a offered
for word in ${words[2,CURRENT-1]}; do
  [[ $word != -* ]] && _bellek_words "$at/$word" >/dev/null && at=$at/$word
done
offered=($(_bellek_words "$at/${words[CURRENT-1]}" || _bellek_words "$at"))
[[ $PREFIX == -* ]] || offered=(${offered:#-*})
compadd -a offered || _files
)";

constexpr std::string_view k_fish = R"(function __bellek_words
    switch "$argv[1]"
@CASES@        case '*'
            return 1
    end
end

function __bellek_offered
    set -l typed (commandline -opc)
    set -l at ''
    for word in $typed[2..]
        not string match -q -- '-*' $word; and __bellek_words "$at/$word" >/dev/null; and set at "$at/$word"
    end
    set -l offered (__bellek_words "$at/$typed[-1]"; or __bellek_words "$at")
    string match -q -- '-*' (commandline -ct); or set offered (string match -v -- '-*' $offered)
    test -n "$offered"; and printf '%s\n' $offered
end

complete -c bellek -n '__bellek_offered >/dev/null' -f -a '(__bellek_offered)'
)";

using Table = std::map<std::string, std::vector<std::string>>;

void add_options(const std::string& path, const std::vector<Parameter>& options, Table& table) {
  for (const Parameter& option : options) {
    const bool is_named = option.is_option();
    if (is_named) table[path].emplace_back(option.name);
    if (is_named && option.type == Parameter::Type::flag) continue;
    auto& values = table[is_named ? path + '/' + option.name : path];
    values.insert(values.end(), option.choices.begin(), option.choices.end());
  }
}

// From a path such as "/plan/set" or "/setup-hooks/--scope" to the words that may follow it.
Table table_of(const Operations& operations) {
  Table table{{"", {"help", "--help", "--version"}}};
  add_options("", common_options(), table);
  for (const Operation& command : operations) {
    if (*command.group == '\0') continue;
    const std::string path = fmt::format("/{}", util::replace_all(command.name, " ", "/"));
    table[path.substr(0, path.rfind('/'))].emplace_back(command.last_word());
    table[path].emplace_back("--help");
    add_options(path, options_of(command), table);
    add_options(path, common_options(), table);
  }
  return table;
}

}  // namespace

std::string completion_script(std::string_view shell, const Operations& operations) {
  std::string cases;
  for (const auto& [path, words] : table_of(operations)) {
    cases += shell == "fish" ? fmt::format("        case '{}'\n            printf '%s\\n' {}\n", path,
                                           fmt::join(words, " "))
                             : fmt::format("    '{}') printf '%s\\n' {} ;;\n", path, fmt::join(words, " "));
  }
  if (shell == "fish") return util::replace_all(k_fish, "@CASES@", cases);
  return util::replace_all(shell == "zsh" ? k_zsh : k_bash, "@CASES@", cases);
}

}  // namespace bellek::cli
