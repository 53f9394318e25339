#pragma once

#include <fmt/format.h>
#if FMT_VERSION >= 110000
#include <fmt/ranges.h>  // where fmt::join moved to
#endif

#include <cstdint>
#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace bellek {

// The category of a failure, on which a caller can act.
enum class Fault : std::uint8_t {
  missing,  // it does not exist
  invalid,  // input that someone must correct
  misuse,   // arguments that make no sense
  damaged,  // a file that this program wrote no longer checks out
  busy,     // another process holds it
  system,   // the operating system, the network or another program refused
};

struct Error {
  Fault fault;
  std::string message;  // for a person: names the cause and, where it is known, the remedy
};

template <typename T = void>
using Result = tl::expected<T, Error>;

template <typename... Args>
tl::unexpected<Error> fail(Fault fault, fmt::format_string<Args...> format, Args&&... args) {
  return tl::unexpected(Error{fault, fmt::format(format, std::forward<Args>(args)...)});
}

namespace detail {
template <typename T>
T take_value(Result<T>& result) {
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}
}  // namespace detail

}  // namespace bellek

// Yields the value of a Result, or returns its error from the enclosing function.
#define TRY(...) TRY_AS(TRY_NAME(__COUNTER__), __VA_ARGS__)
// Each use has its own variable, so that they can nest.
#define TRY_NAME(number) TRY_PASTE(number)
#define TRY_PASTE(number) tried_##number
#define TRY_AS(name, ...)                                          \
  __extension__({                                                  \
    auto name = (__VA_ARGS__); /* NOLINT(*-macro-parentheses) */   \
    if (!(name)) return tl::unexpected(std::move((name).error())); \
    ::bellek::detail::take_value(name);                            \
  })
