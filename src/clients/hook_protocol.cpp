#include "clients/hook_protocol.hpp"

#include <algorithm>

#include "util/hash.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace bellek::clients {
namespace {

const std::vector<PromptMarkup>& markup_of_all_clients() {
  static const auto all = [] {
    std::vector<PromptMarkup> markups;
    for (const Client* client : all_clients())
      markups.insert(markups.begin(), client->hooks().prompt_markup());
    return markups;
  }();
  return all;
}

std::string opening_tag(std::string_view element) {
  return "<" + std::string(element) + ">";
}

std::string closing_tag(std::string_view element) {
  return "</" + std::string(element) + ">";
}

// Drops the element from either end of `text`. One in the middle is something that the person quoted.
bool drop_element(std::string_view& text, const PromptMarkup::Element& element) {
  const std::string open = opening_tag(element.name);
  const std::string close = closing_tag(element.name);
  size_t at = std::string_view::npos;
  if (text.starts_with(open)) at = element.holds_file_text ? text.rfind(close) : text.find(close);
  if (at != std::string_view::npos) {
    text = util::trim(text.substr(at + close.size()));
    return true;
  }
  if (text.ends_with(close)) at = text.rfind(open);
  if (at != std::string_view::npos) text = util::trim(text.substr(0, at));
  return at != std::string_view::npos;
}

bool drop_context_element(std::string_view& text) {
  for (const PromptMarkup& markup : markup_of_all_clients()) {
    for (const PromptMarkup::Element& element : markup.context_elements) {
      if (drop_element(text, element)) return true;
    }
  }
  return false;
}

bool is_from_machine(std::string_view text) {
  const auto opens = [&](std::string_view opening) { return text.starts_with(opening); };
  return opens(k_go_on_start) ||
         std::ranges::any_of(markup_of_all_clients(), [&](const PromptMarkup& markup) {
           return std::ranges::any_of(markup.machine_openings, opens);
         });
}

std::string_view without_attachments(std::string_view text) {
  for (const PromptMarkup& markup : markup_of_all_clients()) {
    if (!markup.attachments_heading.empty()) text = text.substr(0, text.find(markup.attachments_heading));
  }
  return text;
}

std::string_view content_of(std::string_view text, std::string_view element) {
  const std::string open = opening_tag(element);
  const size_t start = text.find(open);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + open.size());
  return text.substr(0, text.find(closing_tag(element)));
}

// Gives back a slash command as it was typed, from the elements in which Claude Code records it.
std::string typed_command(std::string_view text) {
  return std::string(content_of(text, "command-name")) + " " + std::string(content_of(text, "command-args"));
}

// Claude Code puts pasted text between two tags, each of which carries an id.
std::string without_paste_tags(std::string_view text) {
  constexpr std::string_view name = "pasted_content id=";
  constexpr size_t longest_id = 64;
  std::string kept;
  kept.reserve(text.size());
  for (size_t at = 0; (at = text.find(name)) != std::string_view::npos;) {
    const std::string_view before = text.substr(0, at);
    const size_t bracket = before.ends_with("</") ? 2 : static_cast<size_t>(before.ends_with('<'));
    const size_t end = text.substr(at, name.size() + longest_id).find('>');
    const bool is_tag = bracket > 0 && end != std::string_view::npos;
    kept.append(text.substr(0, is_tag ? at - bracket : at + name.size()));
    text.remove_prefix(at + (is_tag ? end + 1 : name.size()));
  }
  kept.append(text);
  return kept;
}

std::string for_the_model(std::string_view text, size_t parts = 1) {
  return util::shorten(util::printable(text), parts * k_context_limit);
}

}  // namespace

Prompt read_prompt(std::string_view text) {
  text = util::trim(text);
  const bool was_empty = text.empty();
  while (drop_context_element(text)) {
  }
  if ((text.empty() && !was_empty) || is_from_machine(text)) return {std::string(text), true};

  const bool is_command = text.starts_with("<command-name>") || text.starts_with("<command-message>");
  std::string words = is_command ? typed_command(text) : without_paste_tags(without_attachments(text));
  // A prompt may be a megabyte, so it is trimmed in place.
  const std::string_view trimmed = util::trim(words);
  words.erase(0, static_cast<size_t>(trimmed.data() - words.data())).resize(trimmed.size());
  return {std::move(words), false};
}

std::uint64_t key_of_prompt(std::string_view text) {
  constexpr size_t compared_bytes = 900;  // Claude Code lists 1,000 characters
  return util::hash(util::trim(util::head(text, compared_bytes)));
}

std::vector<std::string> launcher_arguments() {
  const int parent = util::parent_process_id();
  std::vector<std::string> arguments = util::arguments_of_process(parent);
  // The names of sh, bash, zsh, fish and their like end alike.
  const bool is_shell = !arguments.empty() && arguments[0].ends_with("sh");
  return is_shell ? util::arguments_of_process(util::parent_of_process(parent)) : arguments;
}

std::span<const std::string_view> client_tags() {
  static const auto all = [] {
    std::vector<std::string_view> tags;
    for (const PromptMarkup& markup : markup_of_all_clients())
      tags.insert(tags.end(), markup.tags.begin(), markup.tags.end());
    return tags;
  }();
  return all;
}

Result<Event> parse_event(const Client& client, std::string payload) {
  return client.hooks().parse(std::move(payload));
}

std::string format_reply(const Client& client, const Event& event, const Reply& reply) {
  Reply sent{.notice = util::printable(reply.notice), .halt = for_the_model(reply.halt)};
  if (takes_context(client, event.kind))
    sent.context = for_the_model(reply.context, takes_parts_at_once(client) ? k_reply_parts : 1);
  if (event.kind == EventKind::before_tool) sent.deny = for_the_model(reply.deny);
  if (event.kind == EventKind::stop) sent.go_on = for_the_model(reply.go_on);
  return client.hooks().format(event, sent);
}

bool takes_context(const Client& client, EventKind kind) {
  return client.hooks().takes_context(kind);
}

bool takes_parts_at_once(const Client& client) {
  return client.hooks().takes_parts_at_once();
}

bool takes_briefing_at_start(const Client& client, const Event& event) {
  return client.hooks().takes_briefing_at_start(event);
}

bool can_halt(const Client& client, const Event& event) {
  return event.agent.empty() && client.hooks().can_halt(event);
}

std::string task_of_subagent(const Client& client, const Event& event) {
  return event.agent.empty() ? "" : client.hooks().task_of_subagent(event);
}

bool is_headless(const Client& client, const Event& event) {
  return client.hooks().is_headless(event);
}

}  // namespace bellek::clients
