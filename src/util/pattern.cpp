#include "util/pattern.hpp"

#include <fmt/format.h>
#include <pcre2.h>

#include <algorithm>
#include <cassert>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace bellek::util {
namespace {

PCRE2_SPTR units(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

constexpr size_t k_start_bytes = 3;

char lower(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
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

std::string Pattern::erase_from(std::string_view text) const {
  std::string kept;
  const auto* from = text.begin();
  for (const std::string_view match : find_all(text)) {
    kept.append(from, match.begin());
    from = match.end();
  }
  return kept.append(from, text.end());
}

Literals::Literals(std::vector<std::string_view> literals) : m_literals(std::move(literals)) {
  for (const auto literal : m_literals) {
    assert(literal.size() >= k_start_bytes && m_next.size() < UINT16_MAX);
    m_next.push_back(
        std::exchange(m_first.at(slot_of(literal)), static_cast<std::uint16_t>(m_next.size() + 1)));
  }
}

size_t Literals::slot_of(std::string_view text) {
  std::uint16_t first_two = 0;
  std::memcpy(&first_two, text.data(), sizeof first_two);
  const std::uint32_t start = first_two | std::uint32_t{static_cast<unsigned char>(text[2])} << 16U;
  return (start | 0x202020U) * 0x9E3779B1U >> (32 - k_slot_bits);  // with the bits of lower case
}

std::vector<Literals::Found> Literals::find_all(std::string_view text) const {
  std::vector<Found> found;
  for (std::string_view rest = text; rest.size() >= k_start_bytes; rest.remove_prefix(1)) {
    for (size_t link = m_first[slot_of(rest)]; link != 0; link = m_next[link - 1]) {
      const std::string_view literal = m_literals[link - 1];
      if (std::ranges::equal(rest.substr(0, literal.size()), literal, {}, lower, lower))
        found.push_back({text.size() - rest.size(), link - 1});
    }
  }
  return found;
}

}  // namespace bellek::util
