#include "map/roles.hpp"

#include <algorithm>
#include <ranges>

#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::map {
namespace {

template <typename Test>
bool any_folder(std::string_view path, Test test) {
  for (auto folder = util::folder_of(path); !folder.empty(); folder = util::folder_of(folder)) {
    if (test(util::file_name_of(folder))) return true;
  }
  return false;
}

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return text.ends_with(ending); });
}

}  // namespace

bool is_foreign_folder(std::string_view name) {
  return util::is_listed(name,
                         "node_modules vendor _vendor vendored third_party third-party thirdparty 3rdparty "
                         "bower_components Pods site-packages .venv venv .tox .yarn .next .nuxt __pycache__");
}

bool is_vendored(std::string_view path) {
  const bool is_bundle = ends_with_any(path, {".js", ".mjs", ".cjs", ".d.ts"});
  return any_folder(
      path, [&](std::string_view name) { return is_foreign_folder(name) || (is_bundle && name == "dist"); });
}

bool has_generated_name(std::string_view path) {
  return ends_with_any(util::stem_of(path), {".min", "-min", ".bundle", ".pb", "_pb2", "_pb2_grpc",
                                             ".generated", "_generated", ".gen", ".g", ".Designer"}) ||
         any_folder(path,
                    [](std::string_view name) { return name == "__generated__" || name == "generated"; });
}

bool is_test(std::string_view path) {
  const std::string_view stem = util::stem_of(path);
  if (stem.starts_with("test_") || util::is_listed(stem, "conftest tests test") ||
      ends_with_any(stem,
                    {"_test", "_unittest", "_spec", ".test", ".spec", ".test-d", ".cy", "Test", "Tests"}))
    return true;
  return any_folder(path, [](std::string_view name) {
    return util::is_listed(name, "test tests Tests testing spec __tests__ __mocks__ testdata fixtures e2e") ||
           name.starts_with("tests-") ||
           ends_with_any(name, {"-test", "-tests", "_tests", ".Tests", ".Test"});
  });
}

bool is_ancillary(std::string_view path) {
  // Below a source root, as in src/main/java/com/example, these are the names of packages.
  path = path.substr(0, std::min(path.find("/java/"), path.find("/kotlin/")));
  return any_folder(path, [](std::string_view name) {
    return util::is_listed(name,
                           "example examples samples demo demos doc docs bench benches benchmark benchmarks "
                           "scripts fuzz") ||
           (name.starts_with('.') && name != "..");
  });
}

bool is_barrel(const code::Facts& facts) {
  const auto own = std::ranges::count_if(facts.definitions, [](const code::Definition& each) {
    return each.kind == code::Kind::function || each.kind == code::Kind::type;
  });
  return !facts.imports.empty() && own * 20 < std::ssize(facts.imports) &&
         facts.definitions.size() <= facts.imports.size() && !facts.summary.is_program &&
         !facts.summary.has_routes &&
         std::ranges::count_if(facts.uses, [](const code::Use& use) { return use.is_call; }) <
             std::ssize(facts.imports);
}

bool is_entry_point(std::string_view path, const code::Facts& facts) {
  if (is_test(path)) return false;
  return facts.summary.is_program || facts.summary.has_routes ||
         (util::is_listed(
              util::ascii_lower(util::stem_of(path)),
              "main __main__ program cli app server manage wsgi asgi urls routes route +server") &&
          util::extension_of(path) != ".h");
}

void PathRules::add(std::string_view folder, std::string_view pattern, bool value) {
  const bool only_folders = pattern.ends_with('/');
  if (only_folders) pattern.remove_suffix(1);
  const std::string glob = util::join_path(util::contains(pattern, "/") ? "" : "**", pattern);
  m_entries.push_back({std::string(folder), glob, only_folders, value});
}

void PathRules::add_ignore_file(std::string_view folder, std::string_view text) {
  for (const auto raw : util::lines(text)) {
    const std::string_view line = util::trim(raw);
    if (!line.empty() && line[0] != '#') add(folder, line.substr(line[0] == '!' ? 1 : 0), line[0] != '!');
  }
}

void PathRules::add_attributes_file(std::string_view folder, std::string_view text) {
  for (const auto raw : util::lines(text)) {
    const std::string line = util::one_line(raw);
    const auto words = util::split(line, ' ');
    for (const auto word : words) {
      const bool is_about_origin =
          util::contains(word, "linguist-generated") || util::contains(word, "linguist-vendored");
      if (is_about_origin && line[0] != '#')
        add(folder, words.front(), word[0] == 'l' && !word.ends_with("=false"));
    }
  }
}

bool PathRules::matches(std::string_view path, bool is_folder) const {
  for (const Entry& entry : std::views::reverse(m_entries)) {
    if ((entry.only_folders && !is_folder) || !util::is_under(path, entry.folder)) continue;
    const std::string_view rest =
        path.substr(std::min(path.size(), entry.folder.size() + (entry.folder.empty() ? 0 : 1)));
    if (util::path_matches(entry.glob, rest)) return entry.value;
  }
  return false;
}

}  // namespace bellek::map
