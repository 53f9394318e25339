#include "git/output.hpp"

#include <algorithm>

#include "util/text.hpp"

namespace bellek::git {
namespace {

// "@@ -3,2 +4,5 @@"
LineRange range_of(std::string_view hunk) {
  hunk.remove_prefix(hunk.find('+') + 1);
  hunk = hunk.substr(0, hunk.find(' '));
  const size_t comma = hunk.find(',');
  const auto number = [](std::string_view text) {
    return util::leading_number<std::uint32_t>(text).value_or(0);
  };
  return {number(hunk), comma == std::string_view::npos ? 1 : number(hunk.substr(comma + 1))};
}

// git writes an unusual name as a C string.
std::string unquoted(std::string_view name) {
  if (!name.starts_with('"')) return std::string(name);
  constexpr std::string_view letters = "abtnvfr";  // from \a, in the order of their codes
  std::string plain;
  for (size_t at = 1; at + 1 < name.size(); ++at) {
    char c = name[at];
    if (c == '\\') {
      c = name[++at];
      if (const size_t letter = letters.find(c); letter != std::string_view::npos) {
        c = static_cast<char>('\a' + letter);
      } else if (c >= '0' && c <= '3' && at + 2 < name.size()) {
        c = static_cast<char>((c - '0') * 64 + (name[at + 1] - '0') * 8 + (name[at + 2] - '0'));
        at += 2;
      }
    }
    plain += c;
  }
  return plain;
}

}  // namespace

std::vector<std::string_view> fields(std::string_view output, char separator) {
  auto all = util::split(output, separator);
  std::erase(all, "");
  return all;
}

// Each commit is "\0/message\0" and then "path\0" for each file. No path starts with a slash.
void parse_log(std::string_view output, std::vector<Commit>& commits) {
  for (std::string_view field : fields(output)) {
    if (field.starts_with('/')) {
      commits.push_back({std::string(field.substr(1))});
    } else if (!commits.empty()) {
      if (commits.back().paths.empty() && field.starts_with('\n')) field.remove_prefix(1);
      if (!field.empty()) commits.back().paths.emplace_back(field);
    }
  }
}

std::vector<ListedFile> parse_files(std::string_view output) {
  std::vector<ListedFile> listed;
  for (const auto entry : fields(output)) {
    // A file in conflict is listed once for each side.
    if (entry.size() > 2 && (listed.empty() || listed.back().path != entry.substr(2)))
      listed.push_back({std::string(entry.substr(2)), entry[0] != '?'});
  }
  return listed;
}

std::vector<std::string> parse_status(std::string_view output) {
  std::vector<std::string> paths;
  for (const auto entry : fields(output)) paths.emplace_back(entry.substr(std::min<size_t>(3, entry.size())));
  return paths;
}

std::vector<FileChange> parse_patch(std::string_view patch) {
  std::vector<FileChange> changes;
  for (const auto line : util::split(patch, '\n')) {
    constexpr std::string_view heading = "diff --git ";
    // With no prefixes and no renames, the heading is one name twice.
    if (line.starts_with(heading))
      changes.push_back({unquoted(line.substr(heading.size(), (line.size() - heading.size()) / 2))});
    if (line.starts_with("@@ ") && !changes.empty()) changes.back().lines.push_back(range_of(line));
  }
  return changes;
}

}  // namespace bellek::git
