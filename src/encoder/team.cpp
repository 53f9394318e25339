#include "encoder/team.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "util/parallel.hpp"

namespace bellek::encoder {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto k_least_spin = std::chrono::microseconds(50);

void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#else
  __asm__ __volatile__("yield");
#endif
}

class Team {
 public:
  Team(size_t steps, size_t parts, const Task& task)
      : m_parts(parts), m_total(steps * parts), m_task(&task) {}

  // Returns when every part is done, by whichever thread.
  void work(unsigned worker) {
    Clock::duration last_part{};
    for (size_t step = current_step(); step * m_parts < m_total; step = current_step()) {
      size_t next = m_claimed;
      if (next >= (step + 1) * m_parts) {
        wait_for_end_of(step, k_least_spin + last_part);
      } else if (m_claimed.compare_exchange_weak(next, next + 1)) {
        const auto start = Clock::now();
        (*m_task)(worker, step, next % m_parts);
        last_part = Clock::now() - start;
        finish_part();
      }
    }
  }

 private:
  size_t current_step() const { return m_done / m_parts; }

  void finish_part() {
    if (++m_done % m_parts != 0 || m_sleepers == 0) return;
    // Passing through the lock lets a thread that is about to sleep get there first.
    std::unique_lock{m_mutex}.unlock();
    m_step_ended.notify_all();
  }

  void wait_for_end_of(size_t step, Clock::duration spin) {
    for (const auto deadline = Clock::now() + spin; Clock::now() < deadline; relax()) {
      if (current_step() != step) return;
    }
    std::unique_lock lock(m_mutex);
    ++m_sleepers;
    m_step_ended.wait(lock, [&] { return current_step() != step; });
    --m_sleepers;
  }

  size_t m_parts;
  size_t m_total;
  const Task* m_task;  // dangles once all is done, when no part is left to claim
  std::atomic<size_t> m_claimed = 0;
  std::atomic<size_t> m_done = 0;
  std::atomic<unsigned> m_sleepers = 0;
  std::mutex m_mutex;
  std::condition_variable m_step_ended;
};

}  // namespace

void run_steps(size_t steps, size_t parts, unsigned threads, const Task& task) {
  const auto team = std::make_shared<Team>(steps, parts, task);
  for (unsigned worker = 1; worker < threads; ++worker) {
    std::thread helper = util::start_thread([team, worker] { team->work(worker); });
    if (!helper.joinable()) break;  // those that did start do its share
    // Detached, since joining would wait for a thread that may not have been given a core yet.
    helper.detach();
  }
  team->work(0);
}

}  // namespace bellek::encoder
