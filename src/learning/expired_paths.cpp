#include "learning/expired_paths.hpp"

#include "store/sources.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

// The folders whose pages can expire, each with where they go. The longer of two comes first.
std::vector<std::pair<std::string, std::string>> expiry_folders(const store::Project& project,
                                                                std::string_view path) {
  std::vector<std::pair<std::string, std::string>> folders;
  for (const auto& store : {project.display(project.store()), project.display(store::user_store())}) {
    folders.emplace_back(store + "/rules/", store + "/expired/rules/");
    folders.emplace_back(store + "/wiki/", store + "/expired/");
  }
  if (const size_t at = path.find("/children/");
      at != std::string_view::npos && util::contains(path.substr(0, at), ".claude/agents/")) {
    const std::string children = std::string(path.substr(0, at)) + "/children/";
    folders.emplace_back(children, children + "expired/");
  }
  return folders;
}

}  // namespace

Result<std::string> expired_path(const store::Project& project, std::string_view page) {
  for (const auto& [current, expired] : expiry_folders(project, page)) {
    if (page.starts_with(current)) return expired + std::string(page.substr(current.size()));
  }
  return fail(Fault::invalid,
              "{} cannot expire: only wiki pages, files of rules and an agent's knowledge can", page);
}

Result<std::string> restored_path(const store::Project& project, std::string_view expired_page) {
  for (const auto& [current, expired] : expiry_folders(project, expired_page)) {
    if (expired_page.starts_with(expired)) return current + std::string(expired_page.substr(expired.size()));
  }
  return fail(Fault::invalid, "{} was not retired by bellek; move it back by hand", expired_page);
}

}  // namespace bellek::learning
