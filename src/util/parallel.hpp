#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <thread>

namespace bellek::util {

// The cores that this process may use; at least 1.
unsigned core_count();

// Starts `work` on another core at once. The thread is not joinable if the system has no thread to give.
std::thread start_thread(std::function<void()> work);

// Work that goes on beside the caller's, or within wait() if no thread can be had.
class SideTask {
 public:
  explicit SideTask(std::function<void()> work);
  SideTask(const SideTask&) = delete;
  SideTask& operator=(const SideTask&) = delete;
  ~SideTask();

  // Call it once. An exception from the work is thrown again here.
  void wait();

 private:
  void run() noexcept;

  std::function<void()> m_work;
  std::exception_ptr m_exception;
  std::thread m_thread;
};

// Calls work(0) to work(count - 1) on up to `threads` threads, the caller's among them, handing
// out indexes in order. An exception from `work` is thrown again in the caller.
void parallel_for(size_t count, unsigned threads, const std::function<void(size_t)>& work);

}  // namespace bellek::util
