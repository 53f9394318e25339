#include "clients/read_rules.hpp"

#include <algorithm>
#include <cassert>

#include "clients/installer.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

using List = ReadRules::List;

// Gives a path in lower case and with no slash before it, which is how util::PathRules takes one.
std::string folded(std::string_view path) {
  return util::ascii_lower(path.substr(std::min(path.find_first_not_of('/'), path.size())));
}

}  // namespace

void List::add(const fs::path& base, std::string_view pattern, bool denies) {
  m_patterns.add(folded(base.native()), util::ascii_lower(pattern), denies);
}

void List::add_absolute(const fs::path& glob, bool denies) {
  const std::string written = '/' + util::join_path("", glob.native());
  const size_t wildcard = written.find_first_of("*?[");
  const size_t plain_end = wildcard == std::string::npos ? written.size() : written.rfind('/', wildcard);
  add("/", written, denies);
  if (plain_end > 0)
    add("/", util::resolved(written.substr(0, plain_end)).string() + written.substr(plain_end), denies);
}

void List::add_ignore_file(const fs::path& base, const fs::path& file) {
  m_patterns.add_ignore_file(folded(base.native()), util::ascii_lower(util::read_text(file).value_or("")));
}

bool List::denies(std::string_view path) const {
  if (!m_patterns.may_match(path)) return false;
  bool is_denied = false;
  for (size_t end = 0; end != std::string_view::npos && (m_deepest_decides || !is_denied);) {
    end = path.find('/', end + 1);
    is_denied = m_patterns.verdict(path.substr(0, end), end != std::string_view::npos).value_or(is_denied);
  }
  return is_denied;
}

ReadRules::ReadRules(std::span<const Client* const> clients, std::span<const fs::path> folders) {
  assert(!folders.empty());
  for (const Client* client : clients) client->installer().read_denials(folders, *this);
}

bool ReadRules::denies(std::string_view path) const {
  if (std::ranges::any_of(m_functions, [&](const Denies& rule) { return rule(path); })) return true;
  if (m_lists.empty()) return false;
  const std::string name = folded(path);
  return std::ranges::any_of(m_lists, [&](const List& list) { return list.denies(name); });
}

std::vector<fs::path> added_folders(const Client& client) {
  return client.installer().added_folders();
}

}  // namespace bellek::clients
