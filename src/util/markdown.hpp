#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Reads Markdown with cmark, so that all callers agree with CommonMark on what is code, a heading or a
// comment. Each function parses its text anew, and the text must have LF line ends.
namespace bellek::util {

// A top-level piece of a Markdown page. Each item of a top-level list is a piece of its own.
struct Block {
  enum class Type : std::uint8_t { heading, paragraph, item, code, comment, other };

  Type type;
  std::uint32_t begin;  // byte range of whole lines, without the last line end
  std::uint32_t end;
  std::uint32_t line;   // of `begin`, from 1
  int level = 0;        // of a heading
  std::string heading;  // its text, without markup

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

// The blocks of `text`. Horizontal rules and link definitions are left out.
std::vector<Block> parse_blocks(std::string_view text);

struct CodeBlock {
  size_t begin;  // byte range of whole lines, with the fences and without the last line end
  size_t end;
  bool has_fence;  // otherwise it is indented
};

// The blocks of code in order, those inside a list or a quotation included.
std::vector<CodeBlock> code_blocks(std::string_view text);

// For each line, whether it is a code fence or lies between two, in a list or a quotation too.
std::vector<bool> fenced_rows(std::string_view text);

struct Link {
  std::string target;
  std::uint32_t line;
};

// Links and images, outside code.
std::vector<Link> parse_links(std::string_view text);

// Each leaves out what a reader of the rendered page would not see. A comment in code is seen, and stays.
std::string without_link_targets(std::string_view markdown);
std::string without_comments(std::string_view markdown);
// The same for the bytes from `begin` to `end`, which may start inside a block of code.
std::string without_comments(std::string_view markdown, size_t begin, size_t end);

// A form for comparing, which is the same before and after a formatter such as Prettier has wrapped, spaced
// or escaped the text, or changed its bullets and marks of emphasis.
std::string without_layout(std::string_view markdown);

}  // namespace bellek::util
