#include "clients/shared/act_sink.hpp"

#include <algorithm>
#include <cassert>

#include "clients/hook_protocol.hpp"
#include "clients/shared/shell.hpp"
#include "clients/shared/todos.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

constexpr size_t k_held_limit = 96;
constexpr int k_depth_limit = 6;

// Each value keeps its key beside it, because a secret is recognised by its key. The key is spelt with
// hyphens, so that it is not taken for a name in the code.
void append_strings(Record::Value value, const std::string& key, std::string& text, int depth) {
  if (const std::string own = value.text(); !own.empty())
    text.append(key).append(": \"").append(own).append("\"\n");
  if (depth == k_depth_limit) return;
  for (const Record::Value item : value.items()) append_strings(item, key, text, depth + 1);
  for (const Record::Value member : value.members())
    append_strings(member, util::replace_all(util::ascii_lower(member.key()), "_", "-"), text, depth + 1);
}

}  // namespace

void ActSink::begin_record(std::string time, std::string id) {
  m_time = std::move(time);
  m_record_id = std::move(id);
}

void ActSink::add(Act act) {
  const bool needs_text = act.kind != Act::Kind::todo_list && act.kind != Act::Kind::todo;
  if (m_cursor.is_subagent || (needs_text && util::trim(act.text).empty())) return;
  if (act.time.empty()) act.time = m_time;
  if (needs_text) act.id = m_record_id;
  m_visit(std::move(act));
}

void ActSink::add_words(std::string words, std::string_view manner) {
  add({Act::Kind::person, std::move(words), std::string(manner)});
}

void ActSink::add_file(Act::Kind kind, const fs::path& file) {
  assert(kind == Act::Kind::read || kind == Act::Kind::edit);
  std::string name = file.lexically_normal().string();
  if (!m_cursor.folder.empty() && name.starts_with(m_cursor.folder + '/'))
    name.erase(0, m_cursor.folder.size() + 1);
  add({kind, std::move(name)});
}

void ActSink::add_command(const std::string& command, const fs::path& folder, Act::State state,
                          std::string output) {
  add({Act::Kind::command, command, state == Act::State::failed ? std::move(output) : "", state});
  if (state == Act::State::failed) return;
  for (const fs::path& file : files_read_by(command, m_cursor.folder / folder)) {
    if (file.has_extension()) add_file(Act::Kind::read, file);  // the others are mostly folders
  }
}

void ActSink::add_code(Record::Value arguments) {
  std::string text;
  append_strings(arguments, "", text, 0);
  add({Act::Kind::code, std::move(text)});
}

void ActSink::add_todo_list(Record::Value items, std::string_view text_key) {
  if (!items.exists() || !items.text().empty()) return;
  add({Act::Kind::todo_list});
  for (const Record::Value item : items.items())
    add({.kind = Act::Kind::todo, .text = item[text_key].text(), .state = todo_state(item["status"])});
}

void ActSink::hold(std::string key, Act act) {
  if (m_cursor.held.size() == k_held_limit) m_cursor.held.erase(m_cursor.held.begin());
  m_cursor.held.push_back({std::move(key), std::move(act)});
}

bool ActSink::holds(std::string_view key) const {
  return std::ranges::count(m_cursor.held, key, &HeldAct::key) > 0;
}

std::optional<Act> ActSink::release(std::string_view key) {
  const auto found = std::ranges::find(m_cursor.held, key, &HeldAct::key);
  if (found == m_cursor.held.end()) return std::nullopt;
  Act act = std::move(found->act);
  m_cursor.held.erase(found);
  return act;
}

std::string typed_words(Record::Value content) {
  std::string words;
  const auto append = [&](const std::string& text) {
    const Prompt prompt = read_prompt(text);
    if (prompt.from_machine || prompt.words.empty() || prompt.words.starts_with(k_go_on_start)) return;
    words.append(words.empty() ? "" : "\n").append(prompt.words);
  };
  append(content.text());
  for (const Record::Value part : content.items()) append(part["text"].text());
  return words;
}

Act::State todo_state(Record::Value status) {
  using enum TodoUpdate::Status;
  const TodoUpdate::Status read = todo_status(status);
  if (read == unchanged) return Act::State::unknown;
  if (read == done || read == dropped) return Act::State::closed;
  return read == active ? Act::State::active : Act::State::open;
}

std::string_view text_after(std::string_view text, std::string_view mark) {
  const size_t at = text.find(mark);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
}

}  // namespace bellek::clients
