#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bellek::app {

using Lines = std::vector<std::string>;

// As they will be printed, so that their sizes can be trusted.
Lines lines_of(std::string_view text);

// Text that never outgrows its budget, made of whole lines.
class Sheet {
 public:
  explicit Sheet(size_t budget) : m_budget(budget) {}

  // As many of the first lines as fit in `share`, under their title if it has any. If the rest are
  // somewhere, a last line says so.
  void add(std::string_view title, const Lines& lines, size_t share = SIZE_MAX,
           std::string_view rest_is_in = "");

  size_t room() const { return m_budget - m_text.size(); }
  const std::string& text() const { return m_text; }

 private:
  size_t m_budget;
  std::string m_text;
};

}  // namespace bellek::app
