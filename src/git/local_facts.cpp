#include "git/local_facts.hpp"

#include <algorithm>

#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::git {
namespace {

// Outside quotes, `#` or `;` starts a comment.
std::string value_of(std::string_view text) {
  std::string value;
  bool in_quotes = false;
  for (const char c : text) {
    if (!in_quotes && (c == '#' || c == ';')) break;
    in_quotes = in_quotes != (c == '"');
    if (c != '"') value += c;
  }
  return std::string(util::trim(value));
}

std::string user_name_in(const fs::path& config) {
  const std::string text = util::read_text(config).value_or("");
  std::string name;
  bool in_user = false;
  for (auto line : util::lines(text)) {
    line = util::trim(line);
    if (line.starts_with('[')) in_user = util::ascii_lower(line).starts_with("[user]");
    const size_t equals = line.find('=');
    if (in_user && equals != std::string_view::npos &&
        util::ascii_lower(util::trim(line.substr(0, equals))) == "name") {
      name = value_of(line.substr(equals + 1));
    }
  }
  return name;
}

// The index holds each blob's id as plain bytes, in all of its versions.
bool index_holds(std::string_view index, std::string_view contents) {
  const std::string blob = fmt::format("blob {}{}{}", contents.size(), '\0', contents);
  return util::contains(index, util::sha1_bytes(blob)) || util::contains(index, util::sha256_bytes(blob));
}

// With core.splitIndex, most of the index lies in a second file.
bool is_staged(const Checkout& checkout, const std::string& contents) {
  return std::ranges::any_of(util::list_folder(checkout.git_dir), [&](const fs::path& file) {
    if (file.filename() != "index" && file.stem() != "sharedindex") return false;
    const auto index = util::MappedFile::open(file).value_or(util::MappedFile());
    return index_holds(index.bytes(), contents) ||
           index_holds(index.bytes(), util::replace_all(contents, "\r\n", "\n"));
  });
}

// True where no record of HEAD's moves is kept. A reftable repository has no file for its log.
bool has_head_moved_since(const Checkout& checkout, const fs::path& file) {
  for (const fs::path& record : {checkout.git_dir / "logs/HEAD", checkout.git_dir / "reftable/tables.list"}) {
    std::error_code absent;
    const auto moved = fs::last_write_time(record, absent);
    if (!absent) return moved >= fs::last_write_time(file, absent);
  }
  return true;
}

}  // namespace

std::string user_name(const fs::path& folder) {
  const auto checkout = find_checkout(folder);
  std::string name = checkout ? user_name_in(checkout->common_dir / "config") : "";
  for (const auto& config : {util::home_directory() / ".gitconfig", util::config_home() / "git/config"}) {
    if (name.empty()) name = user_name_in(config);
  }
  return name;
}

bool seems_committed(const fs::path& file) {
  const auto checkout = find_checkout(file.parent_path());
  const auto contents = util::read_file(file);
  return checkout && contents && has_head_moved_since(*checkout, file) && is_staged(*checkout, *contents);
}

}  // namespace bellek::git
