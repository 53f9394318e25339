#include "learning/block_authors.hpp"

#include <algorithm>
#include <utility>

#include "git/checkout.hpp"
#include "store/sources.hpp"
#include "util/atomic_file.hpp"
#include "util/hash.hpp"
#include "util/markdown.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

constexpr size_t k_remembered_bytes = 200'000;
constexpr size_t k_searched_versions = 40;

fs::path memory_path(const store::Project& project) {
  return project.cache_dir() / "block-lines";
}

std::uint64_t hash_of(std::string_view line) {
  return util::hash(util::without_layout(line));
}

}  // namespace

BlockAuthors::BlockAuthors(const store::Project& project)
    : m_project(project), m_saved(util::read_file(memory_path(project)).value_or("")) {
  if (const auto checkout = git::find_checkout(project.root)) m_repository.emplace(checkout->root);
  for (const auto row : util::lines(m_saved)) {
    if (const auto line = util::leading_number<std::uint64_t>(row)) m_answers[*line] = row.ends_with('+');
  }
}

bool BlockAuthors::has_memory(const store::Project& project) {
  return util::exists(memory_path(project));
}

void BlockAuthors::note(std::uint64_t line, bool is_generated) {
  const auto [known, is_new] = m_answers.try_emplace(line, is_generated);
  if (!is_new && std::exchange(known->second, is_generated) == is_generated) return;
  m_saved += fmt::format("{}{}\n", line, is_generated ? '+' : '-');
  m_has_news = true;
}

void BlockAuthors::remember(const store::GeneratedBlock& block) {
  for (const auto& item : block.items) note(hash_of(item.line), true);
}

bool BlockAuthors::was_generated(const store::GeneratedBlock& block, const store::BlockItem& found) {
  const std::uint64_t line = hash_of(found.line);
  if (!m_answers.contains(line)) note(line, is_from_source(block, block.source_of(found.subject), line));
  return m_answers.at(line);
}

bool BlockAuthors::is_from_source(const store::GeneratedBlock& block, const std::string& source,
                                  std::uint64_t line) {
  const auto gives_line = [&](const std::string& path, const Result<std::string>& text) {
    return std::ranges::count(block.lines_for(path, text.value_or("")), line, hash_of) > 0;
  };
  const auto page_gives_line = [&](const fs::path& file) {
    const std::string path = m_project.display(file);
    return gives_line(path, store::read_page(m_project, path, store::Kind::wiki));
  };
  const fs::path place = m_project.root / source;
  if (page_gives_line(place) || std::ranges::any_of(util::list_folder(place), page_gives_line)) return true;
  if (!m_repository || source.starts_with('/')) return false;

  size_t searched = 0;
  for (const auto& version : committed_versions(store::is_markdown(source) ? place.parent_path() : place)) {
    const std::string path = m_project.display(m_repository->root() / version.path);
    if (!util::is_under(path, source)) continue;
    const auto as_text = [&](std::string bytes) { return util::as_text(std::move(bytes), path); };
    if (gives_line(path, m_repository->contents_of(version).and_then(as_text))) return true;
    if (++searched == k_searched_versions) break;
  }
  return false;
}

const std::vector<git::FileVersion>& BlockAuthors::committed_versions(const std::string& folder) {
  const auto [found, is_new] = m_versions.try_emplace(folder);
  if (is_new) found->second = m_repository->versions(folder).value_or(std::vector<git::FileVersion>());
  return found->second;
}

void BlockAuthors::save() const {
  if ((!m_has_news && has_memory(m_project)) || !store::prepare_state_dir(m_project)) return;
  // A first row that is cut short is the hash of no line.
  std::ignore = util::write_file(memory_path(m_project), util::tail(m_saved, k_remembered_bytes),
                                 {.mode = 0600, .durable = false});
}

}  // namespace bellek::learning
