#pragma once

#include <cstddef>
#include <functional>

namespace bellek::util {

// The cores that this process may use; at least 1.
unsigned core_count();

// Calls work(0) to work(count - 1) on up to `threads` threads, the caller's among them, handing
// out indexes in order. An exception from `work` is thrown again in the caller.
void parallel_for(size_t count, unsigned threads, const std::function<void(size_t)>& work);

}  // namespace bellek::util
