#include "util/parallel.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <system_error>

namespace bellek::util {
namespace {

// Linux often queues a new thread behind its creator, and takes milliseconds to notice an idle core.
// Barring this core for a moment moves the thread at once, and leaves it free to move again.
void move_to_another_core([[maybe_unused]] std::thread& thread) {
#ifdef __linux__
  cpu_set_t allowed;
  const int current = sched_getcpu();
  if (current < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t others = allowed;
  CPU_CLR(static_cast<size_t>(current), &others);
  if (pthread_setaffinity_np(thread.native_handle(), sizeof others, &others) != 0) return;
  pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
#endif
}

}  // namespace

unsigned core_count() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

std::thread start_thread(std::function<void()> work) {
  try {
    std::thread thread(std::move(work));
    move_to_another_core(thread);
    return thread;
  } catch (const std::system_error&) {
    return {};
  }
}

SideTask::SideTask(std::function<void()> work)
    : m_work(std::move(work)), m_thread(start_thread([this] { run(); })) {}

void SideTask::run() noexcept {
  try {
    m_work();
  } catch (...) {
    m_exception = std::current_exception();
  }
}

SideTask::~SideTask() {
  if (m_thread.joinable()) m_thread.join();
}

void SideTask::wait() {
  if (m_thread.joinable()) {
    m_thread.join();
  } else {
    run();
  }
  if (m_exception) std::rethrow_exception(m_exception);
}

void parallel_for(size_t count, unsigned threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  const auto drain = [&] {
    for (size_t index = next++; index < count; index = next++) work(index);
  };
  std::deque<SideTask> helpers;
  for (size_t started = 1; started < std::min<size_t>(threads, count); ++started) helpers.emplace_back(drain);
  drain();
  for (auto& helper : helpers) helper.wait();
}

}  // namespace bellek::util
