#include "conversations/digest.hpp"

#include <algorithm>

#include "conversations/phrases.hpp"
#include "steering/orders.hpp"
#include "util/text.hpp"

namespace bellek::conversations {
namespace {

// These bound the saved digest at under a megabyte, and so the time of the hook that loads it.
constexpr size_t k_message_limit = size_t{64} << 10U;
constexpr size_t k_all_messages_limit = size_t{384} << 10U;
constexpr size_t k_squeezed_size = 600;
constexpr size_t k_message_count = 500;
constexpr size_t k_kept_at_start = 20;
constexpr size_t k_kept_in_full = 30;  // of the latest messages, with all that they answered
constexpr size_t k_said_limit = 1200;
constexpr size_t k_old_said_limit = 240;
constexpr size_t k_line_limit = 400;
constexpr size_t k_output_limit = 300;
constexpr size_t k_command_limit = 200;
constexpr size_t k_todo_count = 100;
constexpr size_t k_failure_count = 2;
constexpr size_t k_decision_count = 8;
// A message at least this long means the same each time that it is sent.
constexpr size_t k_self_contained_size = 200;

template <typename T>
void push_bounded(std::vector<T>& items, T item, size_t limit) {
  if (items.size() == limit) items.erase(items.begin());
  items.push_back(std::move(item));
}

Message* latest_plan(Digest& digest) {
  for (size_t at = digest.messages.size(); at-- > 0;) {
    if (digest.messages[at].kind != Message::Kind::words) return &digest.messages[at];
  }
  return nullptr;
}

void cancel_plan(Digest& digest) {
  digest.todos.clear();
  Message* plan = latest_plan(digest);
  if (plan == nullptr || plan->kind != Message::Kind::plan) return;
  plan->kind = Message::Kind::cancelled_plan;
  plan->text.clear();
  plan->size = 0;
}

// The first messages, rules and the latest plan are the last to give way.
void keep_within_bounds(Digest& digest) {
  std::vector<Message>& messages = digest.messages;
  if (messages.size() > k_kept_in_full) {
    std::string& answers = messages[messages.size() - k_kept_in_full - 1].answers;
    answers = ending(answers, k_old_said_limit);
  }
  if (messages.size() > k_message_count) {
    const Message* plan = latest_plan(digest);
    const auto rank = [&](const Message& message) { return std::pair(&message == plan, message.sets_rule); };
    messages.erase(std::ranges::min_element(messages.begin() + k_kept_at_start,
                                            messages.end() - k_kept_in_full, {}, rank));
    ++digest.lost_messages;
  }
  size_t total = 0;
  for (const Message& message : messages) total += message.text.size();
  const Message* plan = total > k_all_messages_limit ? latest_plan(digest) : nullptr;
  for (size_t at = 1; total > k_all_messages_limit && at + 1 < messages.size(); ++at) {
    if (&messages[at] == plan) continue;
    total -= messages[at].text.size();
    messages[at].text = clip(messages[at].text, messages[at].size, k_squeezed_size);
    total += messages[at].text.size();
  }
}

void add_message(Digest& digest, const Act& act) {
  const bool is_plan = act.kind == Act::Kind::plan;
  if (!is_plan && steering::cancels_plan(act.text)) cancel_plan(digest);
  std::vector<Message>& messages = digest.messages;
  if (act.text.size() >= k_self_contained_size && !messages.empty()) {
    const auto same = std::ranges::find(messages.begin() + 1, messages.end(), act.text, &Message::text);
    if (same != messages.end()) messages.erase(same);
  }
  messages.push_back({is_plan ? Message::Kind::plan : Message::Kind::words, digest.reading.turn,
                      clip(act.text, act.text.size(), k_message_limit), act.text.size(), act.detail,
                      std::exchange(digest.last_said, ""), sets_rule(act.text)});
  keep_within_bounds(digest);
}

void add_agent_text(Digest& digest, const std::string& text) {
  digest.last_said = ending(util::one_line(util::tail(text, 2 * k_said_limit)), k_said_limit);
  for (const std::string_view sentence : decisions_in(text)) {
    std::erase(digest.decisions, sentence);
    push_bounded(digest.decisions, std::string(sentence), k_decision_count);
  }
}

// A plan counts as finished while the todos made after it are all closed.
void note_progress(Digest& digest) {
  Message* plan = latest_plan(digest);
  if (plan == nullptr || plan->kind == Message::Kind::cancelled_plan) return;
  plan->kind = digest.todos.empty() ? Message::Kind::finished_plan : Message::Kind::plan;
}

void add_todo(Digest& digest, const Act& act) {
  std::vector<Todo>& todos = digest.todos;
  const auto known = act.id.empty() ? todos.end() : std::ranges::find(todos, act.id, &Todo::id);
  const std::string text = util::shorten(util::one_line(act.text), k_line_limit);
  if (act.state == Act::State::closed) {
    if (known != todos.end()) todos.erase(known);
  } else if (known != todos.end()) {
    if (!text.empty()) known->text = text;
    if (act.state != Act::State::unknown) known->is_active = act.state == Act::State::active;
  } else if (!text.empty()) {
    push_bounded(todos, {act.id, text, act.state == Act::State::active}, k_todo_count);
  }
  note_progress(digest);
}

void add_command(Digest& digest, const Act& act) {
  if (act.text.size() <= k_command_limit && !util::contains(act.text, "\n"))
    digest.commands.add(act.text, digest.calls);
  if (act.state == Act::State::unknown) return;
  const std::string command = util::shorten(util::one_line(act.text), k_line_limit);
  std::erase_if(digest.failures, [&](const Failure& failure) { return failure.command == command; });
  if (act.state != Act::State::failed) return;
  const std::string output = util::one_line(act.detail);
  push_bounded(digest.failures, {command, clip(output, output.size(), k_output_limit)}, k_failure_count);
}

void add_names(Digest& digest, std::string_view text) {
  for_each_code_name(text, [&](std::string_view name) { digest.names.add(name, digest.calls); });
}

}  // namespace

void Digest::add(const Act& act) {
  switch (act.kind) {
    case Act::Kind::person:
    case Act::Kind::plan:
      add_message(*this, act);
      add_names(*this, util::head(act.text, k_message_limit));
      break;
    case Act::Kind::agent:
      add_agent_text(*this, act.text);
      add_names(*this, act.text);
      break;
    case Act::Kind::todo_list:
      todos.clear();
      break;
    case Act::Kind::todo:
      add_todo(*this, act);
      break;
    case Act::Kind::read:
    case Act::Kind::edit:
      if (act.text.size() <= k_line_limit)
        (act.kind == Act::Kind::edit ? edited : read).add(util::one_line(act.text), calls);
      break;
    case Act::Kind::command:
      add_command(*this, act);
      break;
    case Act::Kind::code:
      ++calls;
      add_names(*this, act.text);
      break;
  }
}

Result<> Digest::catch_up(const fs::path& transcript) {
  if (reading.cursor.position.offset > 0 && !clients::is_continued(transcript, reading.cursor)) *this = {};
  return read_on(
      transcript, reading, Wanted::everything, [this](const Act& act) { add(act); }, [this] { *this = {}; });
}

std::string Digest::pack() const {
  util::SectionWriter writer;
  writer(*this);
  return writer.take();
}

std::optional<Digest> Digest::unpack(std::string_view bytes) {
  Digest digest;
  util::SectionReader reader(bytes);
  reader(digest);
  return reader.ok() ? std::optional(std::move(digest)) : std::nullopt;
}

}  // namespace bellek::conversations
