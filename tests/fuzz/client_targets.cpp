#include <nlohmann/json.hpp>

#include "clients/acts.hpp"
#include "clients/event.hpp"
#include "clients/reply.hpp"
#include "clients/shared/json_text.hpp"
#include "clients/shared/shell.hpp"
#include "clients/shared/toml_text.hpp"
#include "conversations/cap.hpp"
#include "fuzz/targets.hpp"
#include "steering/conversation_state.hpp"
#include "steering/orders.hpp"
#include "steering/plan.hpp"
#include "support/scratch.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::fuzz {
namespace {

using test::must;

void payload(std::string_view bytes) {
  for (const auto* client : clients::all_clients()) {
    const auto event = clients::parse_event(*client, std::string(bytes));
    if (!event) continue;
    require(util::find_invalid_utf8(event->prompt + event->answer) == std::string::npos, "text is UTF-8");
    steering::asks_to_resume(event->prompt);
    steering::cancels_plan(event->prompt);
    steering::Plan plan;
    if (event->todos) plan.follow(*event->todos);
    require(steering::Plan::parse(plan.serialise()).steps() == plan.steps(), "a plan survives storage");
    const std::string reply =
        clients::format_reply(*client, *event, {event->prompt, event->answer, event->name});
    require(reply.empty() || nlohmann::json::accept(reply), "a reply is JSON");
  }
}

std::vector<std::string> payload_seeds() {
  return files_in("tests/data/clients", ".json");
}

void shell_script(std::string_view bytes) {
  for (const auto& command : clients::split_commands(bytes))
    require(!command.words.empty(), "a command has a word");
}

std::vector<std::string> shell_seeds() {
  return {
      "cd 'a b' && FOO=1 sed -n \"1,${n}p\" x\\ y.md <in >out 2>&1 | cat # z\ncat <<-'E'\n\tE\n$(a `b`) (c; "
      "d)"};
}

// Reads the first `cut` bytes, and then goes on with the whole.
std::vector<clients::AgentText> texts_of(std::string_view bytes, size_t cut) {
  auto first =
      must(clients::read_agent_texts(scratch_file("t.jsonl", bytes.substr(0, cut)), {}, "", UINT64_MAX));
  const auto rest =
      must(clients::read_agent_texts(scratch_file("t.jsonl", bytes), first.cursor, "", UINT64_MAX));
  first.texts.insert(first.texts.end(), rest.texts.begin(), rest.texts.end());
  return first.texts;
}

void transcript(std::string_view bytes) {
  const size_t cut = util::hash(bytes) % (bytes.size() + 1);
  const auto words = [](const std::vector<clients::AgentText>& texts) {
    std::string all;
    for (const auto& text : texts) all += text.text + '\n';
    return all;
  };
  require(words(texts_of(bytes, cut)) == words(texts_of(bytes, 0)), "a cut changes nothing that is captured");

  conversations::Digest digest;
  must(digest.catch_up(scratch_file("t.jsonl", bytes)));
  require(conversations::Digest::unpack(digest.pack()).has_value(), "a digest survives storage");
  const std::vector<size_t> budgets{cut % 3000, 700};
  const auto cap = conversations::make_cap(digest, {budgets, "show"});
  for (size_t at = 0; at < budgets.size(); ++at) {
    require(cap.parts[at].size() <= budgets[at], "the cap keeps to its budget");
    require(cap.parts[at] == util::printable(cap.parts[at]), "the cap is printable");
  }
}

// A few records at a time, each run behind the first, which names the conversation.
std::vector<std::string> transcript_seeds() {
  std::vector<std::string> seeds;
  for (const auto& file : files_in("tests/data/clients", ".jsonl")) {
    const auto lines = util::lines(file);
    for (size_t at = 1; at < lines.size(); ++at) {
      if (at % 6 == 1) seeds.push_back(std::string(lines.front()) + '\n');
      if (lines[at].size() < 3000) seeds.back().append(lines[at]) += '\n';
    }
  }
  return seeds;
}

void json_settings(std::string_view bytes) {
  auto settings = clients::JsonText::parse(std::string(bytes));
  if (!settings || settings->find({}) == nullptr || settings->find({"ours"}) != nullptr) return;
  if (!settings->append({"ours", "list"}, clients::JsonValue::object({{"command", "a \"b\""}}))) return;
  require(settings->items({"ours", "list"}).size() == 1, "what was added is there");
  require(settings->erase({"ours"}) && settings->text() == bytes, "erasing it restores the bytes");
}

std::vector<std::string> json_seeds() {
  return {"{}",
          "\xEF\xBB\xBF{\r\n\t\"a\": [1, 2,], // note\r\n\t/* b */ \"hooks\": {\"Stop\": [{}]},\r\n}\r\n",
          R"({"a":{"b":"\u00e7\n"},"c":null,"d":-1.5e3})", "{\n  // only a comment\n}\n"};
}

void toml_settings(std::string_view bytes) {
  auto settings = clients::TomlText::read(scratch_file("config.toml", bytes));
  const clients::TomlPath table{"mcp_servers", "ours"};
  if (!settings || !settings->append_table(table, {{"command", "a"}})) return;
  require(settings->erase_table(table) && settings->text() == bytes, "erasing it restores the bytes");
}

std::vector<std::string> toml_seeds() {
  return {"", "a = '''\n[mcp_servers.ours]\n''' # note",
          "x = 1\r\n\r\n[mcp_servers.other]\r\nargs = [\"a\"]\r\n[[b]]\r\n"};
}

}  // namespace

std::vector<Target> client_targets() {
  return {{"payload", payload, payload_seeds},
          {"shell", shell_script, shell_seeds},
          {"transcript", transcript, transcript_seeds},
          {"json_settings", json_settings, json_seeds},
          {"toml_settings", toml_settings, toml_seeds}};
}

}  // namespace bellek::fuzz
