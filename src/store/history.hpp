#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "store/page.hpp"

namespace bellek::store {

// What an entry of history says about itself, in the comment that ends it.
struct EntryMarks {
  std::string id;        // for an entry written by hand, a hash of its words
  std::string learning;  // the queued learning that it came from
  // Set on an entry that records a decision about knowledge:
  std::string outcome;             // promoted, rejected, replaced, expired, restored or confirmed
  std::string page;                // a hash of the path of the page concerned
  std::vector<std::string> about;  // the entries and learnings that made the claim
  // Set on an entry that repeats a claim which had that outcome before it was written.
  std::string repeats;

  // `ID key=value…`, the form in the comment and in the index.
  std::string serialise() const;
  static EntryMarks parse(std::string_view text);
};

std::string page_mark(std::string_view path);

// An entry that is ready to append. Its first and last lines hold its id, so that git's union merge
// never takes lines of two entries for one.
struct NewEntry {
  std::string id;
  std::string file;  // relative to the store
  std::string text;
};

// For today's journal, by the local clock. `marks.id` is made here.
NewEntry journal_entry(std::string_view text, EntryMarks marks, bool local);
NewEntry decision_entry(std::string_view title, std::string_view body);

// `history` with the entry at its end, in its own line ends; unchanged if it is there already.
std::string with_entry(std::string history, const NewEntry& entry);
bool holds_entry(std::string_view history, std::string_view id);

struct Entry {
  EntryMarks marks;
  std::uint32_t begin;  // byte range of whole lines
  std::uint32_t end;
  std::uint32_t line;

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

// One for each of the page's notes. `text` is what the page was parsed from.
std::vector<Entry> entries_of(const Page& page, std::string_view text);
std::vector<Entry> parse_entries(std::string_view path, std::string_view text, Kind kind);

// An entry's words, without its time, id and marks.
std::string words_of(std::string_view entry_text);

// What stands in place of a redacted entry. It keeps the marks, so that outcomes still hold.
std::string redaction_stub(const EntryMarks& marks, Kind kind);
bool is_redaction_stub(std::string_view entry_text);
bool may_hold_stub(std::string_view history);

// git's union merge keeps both an entry and the stub that replaced it, if another branch has the entry. This
// moves each such entry from the page's notes to those that are revived.
void set_revived_aside(Page& page, std::string_view text);
std::string without_revived(std::string_view path, std::string_view text, Kind kind);

}  // namespace bellek::store
