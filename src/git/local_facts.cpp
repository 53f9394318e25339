#include "git/local_facts.hpp"

#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::git {
namespace {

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
      name = util::replace_all(util::trim(line.substr(equals + 1)), "\"", "");
    }
  }
  return name;
}

// The index holds each blob's id as plain bytes, in all of its versions.
bool index_holds(std::string_view index, std::string_view contents) {
  const std::string blob = fmt::format("blob {}{}{}", contents.size(), '\0', contents);
  return util::contains(index, util::sha1_bytes(blob)) || util::contains(index, util::sha256_bytes(blob));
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
  if (!checkout || !contents) return false;
  const auto index = util::MappedFile::open(checkout->git_dir / "index");
  std::error_code no_reflog;
  std::error_code ignored;
  const auto head_moved = fs::last_write_time(checkout->git_dir / "logs/HEAD", no_reflog);
  if (!index || (!no_reflog && head_moved < fs::last_write_time(file, ignored))) return false;
  return index_holds(index->bytes(), *contents) ||
         index_holds(index->bytes(), util::replace_all(*contents, "\r\n", "\n"));
}

}  // namespace bellek::git
