#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Finds the parts of a block of Markdown that are not prose, so that chunks can be cut around them. Offsets
// count from the start of the text that is given.
namespace bellek::recall {

// A picture, or other data, that is written into the page as a base64 `data:` URI.
struct InlinePicture {
  size_t begin;  // with the image's markup or its HTML tag
  size_t end;
  std::string_view description;  // the alternative text of a Markdown image
};

std::vector<InlinePicture> find_inline_pictures(std::string_view text);

// A diagram or a table, which makes no sense without its first lines.
struct Figure {
  enum class Type : std::uint8_t { diagram, table };

  Type type;
  size_t begin;  // byte range of whole lines, without the last line end
  size_t end;
};

// The figures in order. A diagram is a block of code that is in a language for diagrams, or that is drawn
// with lines and arrows.
std::vector<Figure> find_figures(std::string_view text);

// The names in the first row of a table, joined with commas.
std::string column_names(std::string_view table);

}  // namespace bellek::recall
