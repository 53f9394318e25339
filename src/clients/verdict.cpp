#include "clients/verdict.hpp"

#include <algorithm>

namespace bellek::clients {
namespace {

constexpr std::uint64_t k_first_read = std::uint64_t{32} << 10U;
constexpr std::uint64_t k_reach = std::uint64_t{8} << 20U;

Verdict judge_line(std::string line, Judge judge) {
  const auto record = Record::parse(line);
  return record ? judge(record->root()) : std::nullopt;
}

// Takes lines off the end of `text`, and leaves the first, which may have begun earlier.
Verdict judge_later_lines(std::string& text, Judge judge) {
  for (size_t at = 0; (at = text.rfind('\n')) != std::string::npos; text.resize(at)) {
    if (const Verdict verdict = judge_line(text.substr(at + 1), judge)) return verdict;
  }
  return std::nullopt;
}

}  // namespace

// The answer is nearly always in the last few lines, so the reads start small and double.
bool latest_verdict(const fs::path& transcript, Judge judge) {
  if (judge == nullptr) return false;
  const auto file = util::RegularFile::open(transcript);
  if (!file) return false;
  std::string text;
  std::uint64_t end = file->size;
  for (std::uint64_t reach = k_first_read; end > 0 && reach <= k_reach; reach *= 2) {
    const std::uint64_t start = file->size - std::min<std::uint64_t>(reach, file->size);
    text.insert(0, file->read(start, end));
    if (const Verdict verdict = judge_later_lines(text, judge)) return *verdict;
    end = start;
  }
  return judge_line(std::move(text), judge).value_or(false);
}

}  // namespace bellek::clients
