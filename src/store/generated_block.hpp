#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "util/result.hpp"

namespace bellek::store {

// One line of a block's list.
struct BlockItem {
  std::string subject;  // the page or the rule that it is about
  std::string line;
};

// A list between `<!-- NAME:start -->` and `<!-- NAME:end -->`, in a file that people edit too.
//
// People reword its lines, sort them under headings, and run formatters over it. So a block is never written
// afresh; it is edited line by line:
//
// - A line that bellek wrote is updated where it stands, or removed with its subject.
// - Every other line stays, byte for byte. If a person's line says something of a subject, that gets no
//   second line.
// - There are two exceptions, and the person is shown both: an item whose page is gone, and one side of a
//   merge conflict whose other side is the page's present line.
// - A new subject joins the list that follows the introduction, in order, and never a person's group.
// - A line that differs only in layout from the wanted one is left alone.
struct GeneratedBlock {
  std::string name;
  std::string introduction;  // this and `ending` start with k_own_line, or are empty
  std::vector<BlockItem> items;
  std::string ending;
  // What a line of the block is about, whoever wrote it; empty for prose.
  std::function<std::string(std::string_view line)> subject_of;
  // The page, or the folder of pages, from which a subject's line is made.
  std::function<std::string(const std::string& subject)> source_of;
  // Every line that bellek might write for a page with this text.
  std::function<std::vector<std::string>(const std::string& path, const std::string& text)> lines_for;
  // May be empty, if the block cannot tell.
  std::function<bool(const std::string& subject)> is_gone;

  size_t size() const;
};

// Whether bellek once wrote a line that is not the one it would write now.
using WasGenerated = std::function<bool(const BlockItem& found)>;

struct Spliced {
  std::string document;
  std::vector<BlockItem> by_hand;    // the lines that a person wrote about some subject
  std::vector<std::string> removed;  // the lines that may have been a person's
};

// `document` with the block brought up to date, or appended if it has none and there is something to say.
// Bytes outside the block and the file's line ends are kept; a merge conflict inside it is resolved. A start
// with no end is Fault::invalid, since the block's extent is unknown.
Result<Spliced> splice_block(std::string_view document, const GeneratedBlock& block,
                             const WasGenerated& was_generated);

// Starts each generated line that is not an item of the list.
inline constexpr std::string_view k_own_line = "> bellek: ";

// Text that cannot end the block, or make a client load a file with `@path`.
std::string inert(std::string_view text);

// A block's ending, which says that `count` items of `folder` did not fit; empty if all did.
std::string cut_notice(size_t count, std::string_view noun, std::string_view folder);

}  // namespace bellek::store
