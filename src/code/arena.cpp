#include "code/arena.hpp"

#include <tree_sitter/api.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

namespace bellek::code {
namespace {

// A block follows a word that holds its size class. Nothing of tree-sitter's needs a wider alignment.
constexpr size_t k_word = sizeof(size_t);
// Sizes up to this go in steps of a word, and larger ones in powers of two.
constexpr size_t k_small_words = 32;
constexpr size_t k_chunk_bytes = size_t{64} << 10U;

thread_local Arena* current = nullptr;

size_t class_of(size_t size) {
  const size_t words = std::max<size_t>(1, (size + k_word - 1) / k_word);
  return words <= k_small_words ? words : k_small_words + std::bit_width(size - 1);
}

size_t size_of(size_t size_class) {
  return size_class <= k_small_words ? size_class * k_word : size_t{1} << (size_class - k_small_words);
}

size_t& header_of(void* block) {
  return static_cast<size_t*>(block)[-1];
}

void take_over_allocation() {
  ts_set_allocator(
      [](size_t size) { return current->allocate(size); },
      [](size_t count, size_t size) { return std::memset(current->allocate(count * size), 0, count * size); },
      [](void* block, size_t size) { return current->resize(block, size); },
      [](void* block) { current->release(block); });
}

}  // namespace

Arena::Arena() {
  static std::once_flag once;
  std::call_once(once, take_over_allocation);
  current = this;
}

Arena::~Arena() {
  current = nullptr;
  for (void* chunk : m_chunks) operator delete(chunk);
}

void* Arena::allocate(size_t size) {
  const size_t size_class = class_of(size);
  if (void*& released = m_released.at(size_class); released != nullptr)
    return std::exchange(released, *static_cast<void**>(released));
  const size_t bytes = k_word + size_of(size_class);
  if (bytes > m_left) {
    m_left = std::max(bytes, k_chunk_bytes);
    m_next = static_cast<char*>(m_chunks.emplace_back(operator new(m_left)));
  }
  void* block = m_next + k_word;
  header_of(block) = size_class;
  m_next += bytes;
  m_left -= bytes;
  return block;
}

void* Arena::resize(void* block, size_t size) {
  if (block == nullptr) return allocate(size);
  const size_t old_size = size_of(header_of(block));
  if (size <= old_size) return block;
  void* larger = std::memcpy(allocate(size), block, old_size);
  release(block);
  return larger;
}

void Arena::release(void* block) {
  if (block != nullptr) *static_cast<void**>(block) = std::exchange(m_released.at(header_of(block)), block);
}

}  // namespace bellek::code
