#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace bellek {

// What a caller can act on.
enum class Fault : std::uint8_t {
  missing,  // it does not exist
  invalid,  // input that someone must correct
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
#define TRY(...)                                                 \
  __extension__({                                                \
    auto tried = (__VA_ARGS__);                                  \
    if (!tried) return tl::unexpected(std::move(tried.error())); \
    ::bellek::detail::take_value(tried);                         \
  })
