#include "conversations/history_source.hpp"

#include "conversations/turn_text.hpp"

namespace bellek::conversations {
namespace {

// A transcript's last stretch is indexed again whenever it grows, so a turn of hours is cut up.
constexpr size_t k_stretch_size = size_t{32} << 10U;

}  // namespace

Result<std::vector<Stretch>> Source::read_more(std::optional<Stretch> last, std::uint32_t next_id) {
  std::vector<Stretch> gained;
  const auto takes_more = [&](const Stretch& stretch) {
    return stretch.turn == reading.turn && stretch.entries.size() < k_stretch_size;
  };
  const auto add = [&](const Act& act) {
    const std::string entry = entry_of(act);
    if (entry.empty()) return;
    if (gained.empty() && last && takes_more(*last)) gained.push_back(std::move(*last));
    if (gained.empty() || !takes_more(gained.back()))
      gained.push_back({id, stretches++, reading.turn, act.time});
    gained.back().entries += entry;
  };
  const auto start_over = [&] {
    gained.clear();
    last.reset();
    id = next_id;
    stretches = 0;
  };
  TRY(read_on(path, reading, Wanted::no_code, add, start_over));
  return gained;
}

}  // namespace bellek::conversations
