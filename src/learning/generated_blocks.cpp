#include "learning/generated_blocks.hpp"

#include <algorithm>
#include <utility>

#include "clients/client.hpp"
#include "git/checkout.hpp"
#include "git/repository.hpp"
#include "learning/block_authors.hpp"
#include "store/agents.hpp"
#include "store/project.hpp"
#include "store/rules.hpp"
#include "store/secrets.hpp"
#include "store/sources.hpp"
#include "store/wiki_index.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/paths.hpp"
#include "util/text.hpp"

namespace bellek::learning {
namespace {

// Whether a sparse checkout leaves out pages below a folder. A list of the others would drop their lines.
bool is_incomplete(const fs::path& folder) {
  const auto checkout = git::find_checkout(folder);
  if (!checkout || !git::is_sparse(*checkout)) return false;
  const std::string inner = folder.lexically_relative(checkout->root);
  const auto files = git::Repository(checkout->root).files().value_or(std::vector<git::ListedFile>());
  return std::ranges::any_of(files, [&](const git::ListedFile& file) {
    return util::is_under(file.path, inner) && git::is_left_out(checkout->root / file.path);
  });
}

class BlockReviewer {
 public:
  BlockReviewer(const store::Project& project, const store::Listing& listing,
                std::span<const fs::path> touched)
      : m_project(project),
        m_all(listing),
        m_shared(store::without_private_pages(project, listing)),
        m_touched(touched),
        m_authors(project) {}

  BlockReview run() {
    if (!is_incomplete(m_project.store() / "wiki") && !is_incomplete(m_project.store() / "rules"))
      review_instructions();
    review_agents(m_project.root);
    if (!m_touched.empty() && util::home_directory() != m_project.root) review_agents(util::home_directory());
    m_authors.save();
    return std::move(m_review);
  }

 private:
  using Rewrite = std::function<Result<store::Spliced>(const std::string&)>;

  const store::Listing& listing_for(const fs::path& file) const {
    const std::string path = m_project.display(file);
    const bool has_private_pages = m_shared.pages.size() != m_all.pages.size();
    return has_private_pages && (path.starts_with('/') || store::is_ignored(m_project, path)) ? m_all
                                                                                              : m_shared;
  }

  // Whether a file's list must not have a line for a page, whoever wrote it.
  bool is_out_of_bounds(const std::string& page, const store::Listing& listed) const {
    const auto has_page = [&](const store::Listing& listing) {
      return std::ranges::binary_search(listing.pages, page, {}, &store::PageFile::path);
    };
    return !util::exists(m_project.root / page) || (has_page(m_all) && !has_page(listed));
  }

  store::GeneratedBlock of_pages(store::GeneratedBlock block, const store::Listing& listed) const {
    block.is_gone = [this, &listed](const std::string& page) { return is_out_of_bounds(page, listed); };
    return block;
  }

  store::WasGenerated authors_of(const store::GeneratedBlock& block) {
    m_authors.remember(block);
    return [this, &block](const store::BlockItem& found) { return m_authors.was_generated(block, found); };
  }

  void review_instructions() {
    const store::Listing* listed = nullptr;
    store::GeneratedBlock rules;
    store::GeneratedBlock wiki;
    for (const auto& file : clients::instruction_files(m_project.root)) {
      if (!store::check_not_left_out(m_project, m_project.display(file))) continue;
      if (const store::Listing* wanted = &listing_for(file); std::exchange(listed, wanted) != wanted) {
        rules = store::rules_index(m_project, *listed);
        wiki = of_pages(store::wiki_index(m_project, *listed, rules), *listed);
      }
      compare(file, [&](const std::string& text) -> Result<store::Spliced> {
        store::Spliced spliced = TRY(store::splice_block(text, wiki, authors_of(wiki)));
        store::Spliced both = TRY(store::splice_block(spliced.document, rules, authors_of(rules)));
        spliced.document = std::move(both.document);
        std::ranges::move(both.removed, std::back_inserter(spliced.removed));
        return spliced;
      });
    }
  }

  void review_agents(const fs::path& base) {
    for (const auto& agent : store::list_agents(m_project, base)) {
      const bool is_touched = std::ranges::any_of(
          m_touched, [&](const fs::path& file) { return util::is_within(file, agent.children); });
      if ((base != m_project.root && !is_touched) || is_incomplete(agent.children)) continue;
      compare(agent.file, [&](const std::string& text) -> Result<store::Spliced> {
        if (!is_touched && !store::has_knowledge_block(text)) return store::Spliced{text};
        const store::Listing& listed = listing_for(agent.file);
        const auto block = of_pages(store::knowledge_index(m_project, agent, listed), listed);
        return store::with_knowledge_base(text, block, authors_of(block));
      });
    }
  }

  void compare(const fs::path& file, const Rewrite& rewrite) {
    const Result<std::string> before = util::exists(file) ? util::read_file(file) : "";
    const auto after = before.and_then(rewrite);
    if (!after) {
      m_review.changes.push_back({file, fail(after.error().fault, "{} was left as it is: {}",
                                             m_project.display(file), after.error().message)});
      return;
    }
    std::vector<std::string> notices;
    for (const auto& line : after->removed)
      notices.push_back(fmt::format("{}: removed, as its page is gone, private or changed: {}",
                                    m_project.display(file), store::redact(line)));
    if (after->document != *before)
      m_review.changes.push_back({file, after->document, util::hash(*before), notices});
    const store::Listing& listed = after->by_hand.empty() ? m_shared : listing_for(file);
    for (const auto& [page, line] : after->by_hand) {
      const bool is_gone = is_out_of_bounds(page, listed);
      if (!is_gone && std::ranges::count(m_touched, m_project.root / page) == 0) continue;
      m_review.lines_to_revise.push_back(
          {file, util::line_number(after->document, after->document.find(line)),
           fmt::format("this line was written by hand, and {} {}", page,
                       is_gone ? "is gone or private; remove the line"
                               : "has changed; see that the line still holds")});
    }
  }

  const store::Project& m_project;
  const store::Listing& m_all;
  store::Listing m_shared;
  std::span<const fs::path> m_touched;
  BlockAuthors m_authors;
  BlockReview m_review;
};

}  // namespace

BlockReview review_blocks(const store::Project& project, const store::Listing& listing,
                          std::span<const fs::path> touched) {
  return BlockReviewer(project.whole(), listing, touched).run();
}

Result<> write_block(const BlockChange& change) {
  return change.contents.and_then([&](const std::string& text) {
    return store::write_shared_file(change.file, text, change.hash_before);
  });
}

}  // namespace bellek::learning
