#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "git/repository.hpp"
#include "store/generated_block.hpp"
#include "store/project.hpp"
#include "store/sources.hpp"

namespace bellek::learning {

// An instruction file or an agent's definition whose generated blocks are not what the store calls for.
struct BlockChange {
  fs::path file;
  Result<std::string> contents;  // what it should hold, or why it cannot be edited
  std::uint64_t hash_before = 0;
  std::vector<std::string> notices;  // for whoever writes it to pass on: each quotes a line that goes
};

// A line that a person wrote in such a file about a page that is gone or was just changed. bellek leaves it
// as it is, so the person must be told.
struct LineToRevise {
  fs::path file;
  size_t line;
  std::string message;
};

struct BlockReview {
  std::vector<BlockChange> changes;
  std::vector<LineToRevise> lines_to_revise;
};

// Compares every block with the store. A file that git does not ignore lists no private page. An agent's
// definition gets its first block only when one of its pages is among the `touched` files.
BlockReview review_blocks(const store::Project& project, const store::Listing& listing,
                          std::span<const fs::path> touched = {});

Result<> write_block(const BlockChange& change);

// Tells the lines of an index block that bellek wrote from those that a person wrote.
//
// The two look alike, and a mark on each line would cost tokens in every request. A line that differs from
// its page's summary means either that the page has changed or that a person has reworded the line. So the
// line is bellek's if some version of the page would have given it: the present one, one that this clone has
// listed, or one in git's history. Any other line is a person's, so a doubt never costs anyone their words.
//
// A file in the cache remembers each answer, which spares asking git again.
class BlockAuthors {
 public:
  explicit BlockAuthors(const store::Project& project);

  // False in a clone whose blocks bellek has not looked at yet.
  static bool has_memory(const store::Project& project);

  void remember(const store::GeneratedBlock& block);
  bool was_generated(const store::GeneratedBlock& block, const store::BlockItem& found);
  void save() const;

 private:
  void note(std::uint64_t line, bool is_generated);
  bool is_from_source(const store::GeneratedBlock& block, const std::string& source, std::uint64_t line);
  const std::vector<git::FileVersion>& committed_versions(const std::string& folder);

  const store::Project& m_project;
  std::optional<git::Repository> m_repository;
  std::map<std::uint64_t, bool> m_answers;  // by the hash of a line
  std::string m_saved;                      // the same as text, oldest first
  bool m_has_news = false;
  std::map<std::string, std::vector<git::FileVersion>> m_versions;
};

}  // namespace bellek::learning
