#include "state/failures.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>

#include "store/secrets.hpp"
#include "util/atomic_file.hpp"
#include "util/clock.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::state {
namespace {

constexpr std::array<std::string_view, 9> k_names = {"payload", "config",   "model",   "index", "indexer",
                                                     "state",   "internal", "capture", "busy"};
// A line for each kind: `count time message`, padded with spaces. The file fits in one disk block.
constexpr size_t k_line_bytes = 320;
constexpr size_t k_file_bytes = k_line_bytes * k_names.size();

using Table = std::array<Failure, k_names.size()>;

std::int64_t take_number(std::string_view& text) {
  std::int64_t number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text = util::trim(text.substr(static_cast<size_t>(end - text.data())));
  return number;
}

Table parse(std::string_view bytes) {
  Table table;
  for (size_t index = 0; index < table.size(); ++index) {
    auto line = bytes.substr(std::min(bytes.size(), index * k_line_bytes), k_line_bytes);
    if (!line.ends_with('\n') || util::printable(line) != line) line = {};  // damaged
    table[index] = {static_cast<FailureKind>(index), take_number(line), take_number(line),
                    util::printable(line)};
  }
  return table;
}

std::string serialise(const Table& table) {
  std::string bytes;
  for (const auto& [kind, count, at, message] : table) {
    std::string line =
        util::shorten(fmt::format("{} {} {}", count, at, util::one_line(message)), k_line_bytes - 1);
    line.resize(k_line_bytes - 1, ' ');
    bytes += line + '\n';
  }
  return bytes;
}

// Two writers may overlap, since a count that is off by one is better than a prompt that waits.
Result<> update(const fs::path& path, const std::function<void(Table&)>& change) {
  return util::update_in_place(path, k_file_bytes, [&](std::string_view bytes) {
    Table table = parse(bytes);
    change(table);
    return serialise(table);
  });
}

}  // namespace

std::string_view name_of(FailureKind kind) {
  return k_names.at(static_cast<size_t>(kind));
}

FailureLog::FailureLog(const fs::path& state_dir) : m_path(state_dir / "failures") {}

fs::path FailureLog::fallback() const {
  return util::state_home() / "bellek" / ("failures-" + util::hex(util::hash(m_path.string())));
}

void FailureLog::reserve() const {
  if (!util::exists(m_path)) std::ignore = update(m_path, [](Table&) {});
}

void FailureLog::count(FailureKind kind, std::string_view message) const {
  const auto add = [&](Table& table) {
    Failure& failure = table.at(static_cast<size_t>(kind));
    failure = {kind, failure.count + 1, util::now(), std::string(message)};
  };
  if (!update(m_path, add)) std::ignore = update(fallback(), add);
}

std::vector<Failure> FailureLog::read() const {
  const Table own = parse(util::read_file(m_path).value_or(""));
  const Table other = parse(util::read_file(fallback()).value_or(""));
  std::vector<Failure> failures;
  for (size_t index = 0; index < own.size(); ++index) {
    Failure latest = own[index].at >= other[index].at ? own[index] : other[index];
    latest.count = own[index].count + other[index].count;
    latest.message = store::redact(latest.message);
    if (latest.count > 0) failures.push_back(std::move(latest));
  }
  return failures;
}

void FailureLog::clear(std::optional<FailureKind> kind) const {
  for (const fs::path& path : {m_path, fallback()}) {
    if (!util::exists(path)) continue;
    std::ignore = update(path, [&](Table& table) {
      for (Failure& failure : table) {
        if (!kind || failure.kind == *kind) failure = {failure.kind};
      }
    });
  }
}

}  // namespace bellek::state
