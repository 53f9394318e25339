#pragma once

#include "app/output.hpp"
#include "app/review/store_writer.hpp"

// What approval, rejection and expiry have in common.
namespace bellek::app {

// git's user.name, or else the login.
std::string person_name(const store::Project& project);

// A reason as it is stored; Fault::misuse if it is empty.
Result<std::string> checked_reason(std::string_view reason);

struct Outcome {
  std::string name;  // see store::EntryMarks
  std::string path;  // of the page concerned
  std::string text;  // of the entry
  std::vector<std::string> about;
};

// Adds the journal's record of it to a change. One about the user's own store stays out of git.
void record_outcome(StoreChange& change, const Outcome& outcome);

// Keeps text that a change replaces in the journal, and settles the entries that said the same.
void record_replacement(StoreChange& change, const Workspace& workspace, const std::string& path,
                        std::string_view old_text);

// Commits, says `summary` and any warnings, and has new pages embedded.
Result<Output> commit_and_report(const Workspace& workspace, const StoreWriter& writer,
                                 const StoreChange& change, const std::string& summary, Json data);

}  // namespace bellek::app
