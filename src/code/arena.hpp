#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace bellek::code {

// While it lives, all that tree-sitter allocates on this thread is its own, and goes with it at once:
// a tree needs no deleting, and may not outlive it. A thread has one at a time, and calls tree-sitter
// only while it has. It saves a ninth of a first map's processor time.
class Arena {
 public:
  Arena();
  Arena(const Arena&) = delete;
  ~Arena();

  void* allocate(size_t size);
  void* resize(void* block, size_t size);
  void release(void* block);

 private:
  static constexpr size_t k_size_classes = 96;

  std::vector<void*> m_chunks;
  char* m_next = nullptr;
  size_t m_left = 0;
  std::array<void*, k_size_classes> m_released{};  // each block holds the address of the next
};

}  // namespace bellek::code
