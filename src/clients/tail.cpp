#include "clients/tail.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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

std::optional<Tail> Tail::open(const fs::path& transcript) {
  auto file = util::File::open(transcript, O_RDONLY | O_NONBLOCK);
  struct stat status{};
  if (!file || fstat(file->descriptor(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return Tail(std::move(*file), static_cast<std::uint64_t>(status.st_size));
}

std::string Tail::read(std::uint64_t start, std::uint64_t end) const {
  std::string bytes(end - start, '\0');
  const ssize_t got = pread(m_file.descriptor(), bytes.data(), bytes.size(), static_cast<off_t>(start));
  bytes.resize(static_cast<size_t>(std::max<ssize_t>(got, 0)));
  return bytes;
}

// The answer is nearly always in the last few lines, so the reads start small and double.
bool latest_verdict(const fs::path& transcript, Judge judge) {
  const auto tail = judge == nullptr ? std::nullopt : Tail::open(transcript);
  if (!tail) return false;
  std::string text;
  std::uint64_t end = tail->size();
  for (std::uint64_t reach = k_first_read; end > 0 && reach <= k_reach; reach *= 2) {
    const std::uint64_t start = tail->size() - std::min(reach, tail->size());
    text.insert(0, tail->read(start, end));
    if (const Verdict verdict = judge_later_lines(text, judge)) return *verdict;
    end = start;
  }
  return judge_line(std::move(text), judge).value_or(false);
}

}  // namespace bellek::clients
