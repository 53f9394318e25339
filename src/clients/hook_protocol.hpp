#pragma once

#include "clients/reply.hpp"

namespace bellek::clients {

// What a client's variables say in a shell that its agent runs.
struct AgentShell {
  std::optional<std::string> session;
  bool is_subagent = false;
};

// The text that a client puts in a prompt beside the person's words, or in their place.
struct PromptMarkup {
  struct Element {
    std::string_view name;
    bool holds_file_text = false;  // such text may fake the closing tag, so only the last one counts
  };

  std::vector<Element> context_elements;           // these come before or after the person's words
  std::vector<std::string_view> machine_openings;  // a message that begins so was written by no person
  std::vector<std::string_view> tags;              // see client_tags()
  std::string_view attachments_heading;            // the files that a prompt names follow this line
};

// How a running client and bellek talk to each other.
//
// At each event the client starts `bellek hook --client NAME`, directly or from a plugin's script, and writes
// a payload to its standard input. parse() turns the payload into an Event. The layers above answer with a
// Reply, and format() turns that into what the hook prints. Clients differ in what a reply can do at which
// event, so the layers above ask first, with takes_context(), can_halt() and their like.
//
// A client also talks through the variables that it gives to its hooks and to its agent's shell. Those tell
// bellek whether an agent or a person runs a command, and in which conversation.
//
// The functions of the same names in event.hpp, reply.hpp and client.hpp state the contracts.
// shared/claude_style_protocol.hpp has an implementation that most clients can start from.
class HookProtocol {
 public:
  virtual ~HookProtocol() = default;

  virtual Result<Event> parse(std::string payload) const = 0;
  // The texts of `reply` are printable and within their limits, and are empty where `event` cannot take them.
  virtual std::string format(const Event& event, const Reply& reply) const = 0;
  virtual PromptMarkup prompt_markup() const = 0;

  virtual bool takes_context(EventKind kind) const = 0;
  virtual bool takes_parts_at_once() const = 0;
  virtual bool takes_briefing_at_start(const Event& /*event*/) const { return true; }
  virtual bool can_halt(const Event& /*event*/) const { return false; }
  virtual std::string_view call_id_key() const { return {}; }

  virtual bool is_headless(const Event& event) const = 0;
  // By default a subagent gets its task as a prompt.
  virtual std::string task_of_subagent(const Event& event) const { return event.prompt; }
  virtual fs::path starting_folder() const { return {}; }
  // Nothing unless this client's agent runs this process.
  virtual std::optional<AgentShell> agent_shell() const = 0;
  virtual fs::path start_of_shell() const = 0;
};

struct Prompt {
  std::string words;
  bool from_machine = false;
};

// Separates what a person typed or pasted from what a client put around it. One client may drive another, and
// their markup does not collide, so the markup of all clients is removed, whoever sent the text.
Prompt read_prompt(std::string_view text);

// Tells one prompt from another by its start, because a client lists only the start of a scheduled one.
std::uint64_t key_of_prompt(std::string_view text);

// The command line of the program that started this process, directly or through a shell. It is empty where
// the system does not tell.
std::vector<std::string> launcher_arguments();

}  // namespace bellek::clients
