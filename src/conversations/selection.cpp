#include "conversations/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "conversations/phrases.hpp"
#include "util/text.hpp"

namespace bellek::conversations {
namespace {

struct Layout {
  std::string_view heading;
  char separator;  // follows each entry
};

constexpr auto k_layouts = std::to_array<Layout>({
    {"\n", '\n'},
    {"\nDecided or found by the agent:\n", '\n'},
    {"\nTodos still open:\n", '\n'},
    {"\nFailed when last run:\n", '\n'},
    {"\nAlready edited: ", ' '},
    {"\nAlready read: ", ' '},
    {"\nAlready run:\n", '\n'},
    {"\nNames in use: ", ' '},
});

constexpr size_t k_all = SIZE_MAX;
// Every message gets this much before any gets more: it keeps twice as many whole as newest first does.
constexpr size_t k_least_clip = 200;
constexpr size_t k_fair_clip = 800;
constexpr size_t k_label_size = 64;  // at most
constexpr size_t k_usual_label_size = 14;
// A shorter message means little without what it answers.
constexpr size_t k_short_reply = 80;
// Less than this would be little but the note that it was clipped.
constexpr size_t k_least_excerpt = 100;
constexpr size_t k_recent_count = 12;
constexpr size_t k_name_count = 200;
constexpr size_t k_command_count = 60;

std::string label_of(const Message& message) {
  if (message.kind == Message::Kind::words)
    return fmt::format("#{} Person{}{}: ", message.turn, message.manner.empty() ? "" : ", ", message.manner);
  if (message.kind == Message::Kind::cancelled_plan)
    return fmt::format("#{} A plan that the person later cancelled.", message.turn);
  const bool is_finished = message.kind == Message::Kind::finished_plan;
  return fmt::format("#{} Plan that the person approved{}:\n", message.turn,
                     is_finished ? "; its todos are done" : "");
}

bool needs_context(const Message& message) {
  return message.kind == Message::Kind::words && message.size <= k_short_reply && !message.answers.empty();
}

// What a message answers comes just before it.
size_t place_of(size_t message) {
  return 2 * message + 1;
}

size_t percent(size_t share, size_t bytes) {
  return bytes / 100 * share + bytes % 100 * share / 100;
}

}  // namespace

bool CapSheet::put(Section section, size_t place, std::string text) {
  auto& entries = m_entries.at(static_cast<size_t>(section));
  const auto old = entries.find(place);
  const size_t held = old == entries.end() ? 0 : old->second.size() + 1;
  if (held > text.size()) return true;
  const size_t heading = entries.empty() ? k_layouts.at(static_cast<size_t>(section)).heading.size() : 0;
  const size_t cost = heading + text.size() + 1 - held;
  if (cost > rationed_room()) return false;
  m_used += cost;
  entries[place] = std::move(text);
  return true;
}

std::string CapSheet::text() const {
  std::string text;
  for (size_t section = 0; section < k_sections; ++section) {
    if (m_entries.at(section).empty()) continue;
    text += k_layouts.at(section).heading;
    for (const auto& [place, entry] : m_entries.at(section))
      text.append(entry) += k_layouts.at(section).separator;
    text.back() = '\n';
  }
  return text;
}

Selection::Selection(const Digest& digest, bool plain_messages, const CapShares& shares)
    : m_digest(digest),
      m_shares(shares),
      m_plain_messages(plain_messages),
      m_shown(digest.messages.size()),
      m_names(digest.names.ranked()) {
  for (size_t at = digest.messages.size(); at-- > 0;) {
    if (is_wanted(at)) m_order.push_back(at);
  }
  const auto plan = std::ranges::find_if(
      m_order, [&](size_t at) { return digest.messages[at].kind != Message::Kind::words; });
  if (plan != m_order.end() && digest.messages[*plan].kind != Message::Kind::cancelled_plan) {
    m_plan = *plan;
    m_order.erase(plan);
  }
  if (m_order.size() > 2) std::rotate(m_order.begin() + 1, m_order.end() - 1, m_order.end());
  if (m_order.size() > k_recent_count)
    std::stable_partition(m_order.begin() + k_recent_count, m_order.end(),
                          [&](size_t at) { return digest.messages[at].sets_rule; });

  for (const Todo& todo : digest.todos) m_todos.entries.push_back((todo.is_active ? "▶ " : "○ ") + todo.text);
  for (size_t at = digest.failures.size(); at-- > 0;)
    m_failures.entries.push_back(
        fmt::format("$ {}\n  {}", digest.failures[at].command, digest.failures[at].output));
  for (size_t at = digest.decisions.size(); at-- > 0;)
    m_decisions.entries.push_back("- " + digest.decisions[at]);
  const std::vector<std::string_view> edited = digest.edited.ranked();
  m_edited.entries.assign(edited.begin(), edited.end());
  for (const std::string_view file : digest.read.ranked()) {
    if (std::ranges::count(edited, file) == 0) m_read.entries.emplace_back(file);
  }
  for (const std::string_view command : digest.commands.ranked()) {
    if (m_commands.entries.size() < k_command_count) m_commands.entries.emplace_back(command);
  }
  m_names.resize(std::min(m_names.size(), k_name_count));
}

bool Selection::is_wanted(size_t at) const {
  const Message& message = m_digest.messages[at];
  return m_plain_messages || message.kind != Message::Kind::words || !message.manner.empty();
}

bool Selection::put_message(CapSheet& sheet, size_t at, size_t limit) {
  const Message& message = m_digest.messages[at];
  if (is_whole(at) || limit <= m_shown[at]) return true;
  // An old "yes" would fit any gap, and mislead there.
  if (m_is_crowded && m_shown[at] == 0 && needs_context(message)) return false;
  if (std::min(limit, message.text.size()) > m_shown[at] + k_label_size + sheet.rationed_room()) return false;
  if (!sheet.put(Section::conversation, place_of(at),
                 label_of(message) + clip(message.text, message.size, limit)))
    return false;
  m_shown[at] = limit;
  return true;
}

// As much of it as there is room for, if that is enough to be of use.
void Selection::put_longest(CapSheet& sheet, size_t at) {
  const size_t room = sheet.rationed_room();
  if (put_message(sheet, at, k_all) || room < k_label_size + k_least_excerpt) return;
  if (!put_message(sheet, at, m_shown[at] + room - k_label_size)) put_message(sheet, at, room - k_label_size);
}

void Selection::put_messages(CapSheet& sheet, size_t limit) {
  for (const size_t at : m_order) {
    if (!put_message(sheet, at, limit) && m_shown[at] == 0) m_is_crowded = true;
  }
}

// The shortest first, so that as many as can be are word for word.
void Selection::put_whole_messages(CapSheet& sheet, size_t longest) {
  std::vector<size_t> order = m_order;
  std::ranges::stable_sort(order, {}, [&](size_t at) { return m_digest.messages[at].text.size(); });
  for (const size_t at : order) {
    const Message& message = m_digest.messages[at];
    if (message.kind == Message::Kind::words && message.text.size() <= longest) put_message(sheet, at, k_all);
  }
}

void Selection::put_answered(CapSheet& sheet, size_t limit, size_t longest_reply) {
  for (size_t at = m_digest.messages.size(); at-- > 0 && sheet.rationed_room() > k_usual_label_size;) {
    const Message& message = m_digest.messages[at];
    if (message.kind != Message::Kind::words || message.answers.empty() || message.size > longest_reply)
      continue;
    if (is_wanted(at) && m_shown[at] == 0) continue;
    const std::string label =
        is_wanted(at) ? "Agent: " : fmt::format("Agent, before message #{}: ", message.turn);
    sheet.put(Section::conversation, place_of(at) - 1, label + ending(message.answers, limit));
  }
}

void Selection::put_last_said(CapSheet& sheet, size_t limit) const {
  if (m_digest.last_said.empty()) return;
  sheet.put(Section::conversation, place_of(m_digest.messages.size()),
            "Agent, last: " + ending(m_digest.last_said, limit));
}

void Selection::put_queue(CapSheet& sheet, Queue& queue, size_t bytes) {
  sheet.ration(bytes);
  while (queue.next < queue.entries.size() && sheet.put(queue.section, queue.next, queue.entries[queue.next]))
    ++queue.next;
}

void Selection::put_names(CapSheet& sheet, size_t bytes) {
  const std::string text = sheet.text();
  std::unordered_set<std::string_view> present;
  for_each_code_name(text, [&](std::string_view name) { present.insert(name); });
  sheet.ration(bytes);
  for (size_t place = 0; place < m_names.size(); ++place) {
    if (!present.contains(m_names[place]) && !sheet.put(Section::names, place, std::string(m_names[place])))
      break;
  }
}

void Selection::put_essentials(CapSheet& sheet, size_t budget) {
  for (size_t place = 0; place < std::min<size_t>(2, m_order.size()); ++place) {
    sheet.ration(std::max(percent(m_shares.newest_message, budget), k_least_clip + k_label_size));
    put_longest(sheet, m_order[place]);
  }
  put_queue(sheet, m_todos, percent(m_shares.todos, budget));
  if (!m_failures.entries.empty())
    put_queue(sheet, m_failures,
              std::min(percent(m_shares.last_failure, budget), m_failures.entries[0].size() + k_label_size));
  put_queue(sheet, m_edited, percent(m_shares.edited, budget));
  sheet.ration(percent(m_shares.message_starts, sheet.room()));
  if (m_plan) put_message(sheet, *m_plan, k_least_clip);
  put_messages(sheet, k_least_clip);
  sheet.ration(k_all);
  if (!m_order.empty()) put_message(sheet, m_order[0], k_all);
  // Where some are left out, what the short ones answered is worth more than the middles of long ones.
  sheet.ration(m_is_crowded ? 0 : percent(m_shares.whole_messages, sheet.room()));
  put_whole_messages(sheet, percent(m_shares.whole_message, budget));
}

void Selection::put_samples(CapSheet& sheet, size_t budget) {
  sheet.ration(percent(m_shares.answers, sheet.room()));
  put_last_said(sheet, 200);
  put_answered(sheet, 64, k_short_reply);
  put_queue(sheet, m_commands, std::min(percent(m_shares.first_commands, budget), sheet.room() / 3));
  put_queue(sheet, m_read, std::min(percent(m_shares.first_reads, budget), sheet.room() / 2));
  put_names(sheet, percent(m_shares.first_names, budget));
}

// What the person wrote comes before a plan whose todos are done, and after one that is open.
void Selection::put_long_texts(CapSheet& sheet) {
  sheet.ration(k_all);
  if (m_plan && m_digest.messages[*m_plan].kind == Message::Kind::plan) put_message(sheet, *m_plan, k_all);
  put_whole_messages(sheet, k_all);
  if (m_plan) put_message(sheet, *m_plan, k_all);
  sheet.ration(percent(m_shares.longer_clips, sheet.room()));
  put_messages(sheet, k_fair_clip);
  if (m_plan) put_longest(sheet, *m_plan);
}

void Selection::put_the_rest(CapSheet& sheet) {
  put_names(sheet, percent(m_shares.names, sheet.room()));
  put_queue(sheet, m_read, percent(m_shares.reads, sheet.room()));
  put_queue(sheet, m_commands, percent(m_shares.commands, sheet.room()));
  put_queue(sheet, m_decisions, percent(m_shares.decisions, sheet.room()));
  put_queue(sheet, m_failures, percent(m_shares.failures, sheet.room()));
  sheet.ration(percent(m_shares.longer_answers, sheet.room()));
  put_last_said(sheet, 600);
  put_answered(sheet, 300, k_short_reply);
  put_names(sheet, percent(m_shares.more_names, sheet.room()));
  for (Queue* queue : {&m_todos, &m_edited, &m_read, &m_decisions}) put_queue(sheet, *queue, k_all);
  put_answered(sheet, 200, k_all);
  if (m_plan) put_longest(sheet, *m_plan);
  for (const size_t at : m_order) put_longest(sheet, at);
  put_last_said(sheet, k_all);
  put_answered(sheet, k_all, k_short_reply);
  put_queue(sheet, m_commands, k_all);
}

// Within a round each kind takes a share, so that none can crowd out the others.
void Selection::fill_first(CapSheet& sheet) {
  const size_t budget = sheet.room();
  put_essentials(sheet, budget);
  put_samples(sheet, budget);
  put_long_texts(sheet);
  put_the_rest(sheet);
}

// One that is too long for a sheet goes on in the next.
void Selection::put_plan(CapSheet& sheet) {
  const Message& plan = m_digest.messages[*m_plan];
  const std::string_view rest = std::string_view(plan.text).substr(m_plan_carried);
  std::string_view piece = util::head(rest, sheet.room() - std::min(sheet.room(), 2 * k_label_size));
  if (const size_t line = piece.rfind('\n'); piece.size() < rest.size() && line != std::string_view::npos)
    piece = piece.substr(0, line + 1);
  const bool ends = piece.size() == rest.size();
  const std::string text = fmt::format("{}{}{}{}", label_of(plan), m_plan_carried > 0 ? "[…continued]\n" : "",
                                       piece, ends ? "" : "[continues…]");
  if (piece.empty() || !sheet.put(Section::conversation, place_of(*m_plan), text)) return;
  m_plan_carried += piece.size();
  m_shown[*m_plan] = std::max(m_shown[*m_plan], m_plan_carried);
}

void Selection::fill_next(CapSheet& sheet) {
  if (m_plan && !is_whole(*m_plan)) put_plan(sheet);
  put_queue(sheet, m_todos, k_all);
  put_queue(sheet, m_edited, percent(m_shares.edited, sheet.room()));
  sheet.ration(k_all);
  for (const size_t at : m_order) {
    const Message& message = m_digest.messages[at];
    m_is_crowded = sheet.room() < 3 * k_short_reply + k_label_size;
    if (is_whole(at) || message.kind != Message::Kind::words || !put_message(sheet, at, k_all)) continue;
    if (needs_context(message))
      sheet.put(Section::conversation, place_of(at) - 1,
                "Agent: " + ending(message.answers, 2 * k_short_reply));
  }
  // What no sheet can hold whole gets one longer clip, if that adds much.
  for (const size_t at : m_order) {
    const bool gains = sheet.room() > 2 * m_shown[at] + k_label_size && !is_whole(at);
    if (gains && m_digest.messages[at].kind == Message::Kind::words)
      put_message(sheet, at, sheet.room() - k_label_size);
  }
}

size_t Selection::clipped() const {
  size_t count = 0;
  for (size_t at = 0; at < m_shown.size(); ++at) {
    const Message& message = m_digest.messages[at];
    count += m_shown[at] > 0 && (!is_whole(at) || message.text.size() < message.size) ? 1 : 0;
  }
  return count;
}

size_t Selection::left_out() const {
  const auto is_absent = [&](size_t at) { return m_shown[at] == 0; };
  return (m_plain_messages ? m_digest.lost_messages : 0) +
         static_cast<size_t>(std::ranges::count_if(m_order, is_absent)) +
         (m_plan && is_absent(*m_plan) ? 1 : 0);
}

}  // namespace bellek::conversations
