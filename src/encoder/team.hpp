#pragma once

#include <cstddef>
#include <functional>

namespace bellek::encoder {

// `worker` is below the thread count, and belongs to one thread throughout.
using Task = std::function<void(unsigned worker, size_t step, size_t part)>;

// Runs every part of every step, on the caller and up to `threads` - 1 others; a step starts once
// the one before it is complete. `task` must not throw.
//
// Steps last about 0.1 ms, too short to sleep between, and the other core may be busy. So no part
// belongs to a thread until that thread is ready to run it: one that starts late, or never, delays
// nobody. A thread with nothing to claim spins for about the time of a part, and then sleeps.
void run_steps(size_t steps, size_t parts, unsigned threads, const Task& task);

}  // namespace bellek::encoder
