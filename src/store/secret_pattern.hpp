#pragma once

#include <atomic>
#include <mutex>
#include <string>

#include "util/pattern.hpp"

namespace bellek::store {

// A pattern that costs nothing until it is used. A hook needs few of the detector's patterns, a few times
// each, so they are interpreted at first. One that is used often is compiled to native code, which takes as
// long as some hundred matches. Threads may share it.
class SecretPattern {
 public:
  explicit SecretPattern(std::string source) : m_source(std::move(source)) {}

  std::optional<std::string_view> find(std::string_view text, size_t start = 0) const {
    const bool is_hot = m_uses.load(std::memory_order_relaxed) >= k_hot_uses;
    if (!is_hot) m_uses.fetch_add(1, std::memory_order_relaxed);
    Compiled& compiled = is_hot ? m_native : m_interpreted;
    std::call_once(compiled.once, [&] {
      compiled.pattern.emplace(m_source,
                               is_hot ? util::Pattern::Engine::native : util::Pattern::Engine::interpreter);
    });
    return compiled.pattern->find(text, start);
  }

 private:
  static constexpr unsigned k_hot_uses = 300;

  struct Compiled {
    std::once_flag once;
    std::optional<util::Pattern> pattern;
  };

  std::string m_source;
  mutable std::atomic<unsigned> m_uses = 0;
  mutable Compiled m_interpreted;
  mutable Compiled m_native;
};

}  // namespace bellek::store
