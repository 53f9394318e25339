#include "util/pattern.hpp"

#include <fmt/format.h>
#include <pcre2.h>

#include <stdexcept>

namespace bellek::util {
namespace {

PCRE2_SPTR units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

}  // namespace

Pattern::Pattern(std::string_view source, Engine engine) {
  int code = 0;
  PCRE2_SIZE offset = 0;
  m_code.reset(pcre2_compile(units(source), source.size(), 0, &code, &offset, nullptr), pcre2_code_free);
  if (!m_code) throw std::logic_error(fmt::format("error {} at {} of the pattern {}", code, offset, source));
  if (engine == Engine::native)
    pcre2_jit_compile(m_code.get(), PCRE2_JIT_COMPLETE);  // where it cannot, it interprets
}

std::optional<std::string_view> Pattern::find(std::string_view text, size_t start) const {
  // Reused, because PCRE2 keeps its backtracking memory there.
  thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const auto run = [&](std::uint32_t options) {
    return pcre2_match(m_code.get(), units(text), text.size(), start, PCRE2_NO_UTF_CHECK | options,
                       match.get(), nullptr);
  };
  const int code = run(0);
  if ((code == PCRE2_ERROR_JIT_STACKLIMIT ? run(PCRE2_NO_JIT) : code) < 0) return std::nullopt;
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(match.get());
  return text.substr(offsets[0], offsets[1] - offsets[0]);
}

std::vector<std::string_view> Pattern::find_all(std::string_view text, size_t limit) const {
  std::vector<std::string_view> found;
  for (size_t start = 0; found.size() < limit;) {
    const auto match = find(text, start);
    if (!match) break;
    found.push_back(*match);
    start = static_cast<size_t>(match->end() - text.begin());
  }
  return found;
}

}  // namespace bellek::util
