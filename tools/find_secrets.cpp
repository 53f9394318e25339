// Prints what the secret detector finds in the text files under a folder, one hit a line, and then how much
// it read and how fast. docs/secrets.md has the figures that were measured with it.
//
//   cmake --build build --target find_secrets && build/find_secrets FOLDER

#include <algorithm>
#include <chrono>

#include "store/secrets.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace bellek {
namespace {

constexpr size_t k_context_bytes = 60;

struct Totals {
  size_t files = 0;
  size_t lines = 0;
  size_t bytes = 0;
  size_t hits = 0;
  std::chrono::duration<double> time{};
};

void print_hit(const fs::path& path, std::string_view text, std::string_view secret) {
  const auto offset = static_cast<size_t>(secret.data() - text.data());
  const auto before = util::tail(text.substr(0, offset), k_context_bytes);
  const auto after = util::head(text.substr(offset + secret.size()), k_context_bytes / 2);
  fmt::print("{}:{}\t{}\t{}\t{}\n", path.string(), util::line_number(text, offset),
             util::one_line(before.substr(before.rfind('\n') + 1)),
             util::one_line(util::head(secret, k_context_bytes)),
             util::one_line(after.substr(0, after.find('\n'))));
}

void scan(const fs::path& path, const fs::path& folder, Totals& totals) {
  const auto text = util::read_file(path);
  if (!text || text->find('\0') != std::string::npos || util::find_invalid_utf8(*text) != std::string::npos)
    return;
  const auto start = std::chrono::steady_clock::now();
  const auto secrets = store::find_secrets(*text);
  totals.time += std::chrono::steady_clock::now() - start;
  ++totals.files;
  totals.lines += static_cast<size_t>(std::ranges::count(*text, '\n'));
  totals.bytes += text->size();
  totals.hits += secrets.size();
  for (const auto secret : secrets) print_hit(path.lexically_relative(folder), *text, secret);
}

int run(const fs::path& folder) {
  Totals totals;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    if (entry->path().filename() == ".git") entry.disable_recursion_pending();
    if (!entry->is_symlink() && entry->is_regular_file()) scan(entry->path(), folder, totals);
  }
  fmt::print(stderr, "{} hits in {} lines of {} files; {:.0f} MB/s\n", totals.hits, totals.lines,
             totals.files, static_cast<double>(totals.bytes) / 1e6 / totals.time.count());
  return 0;
}

}  // namespace
}  // namespace bellek

int main(int count, char** arguments) {
  try {
    if (count == 2) return bellek::run(arguments[1]);
    std::fputs("usage: find_secrets FOLDER\n", stderr);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
  }
  return 2;
}
