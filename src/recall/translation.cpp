#include "recall/translation.hpp"

#include <algorithm>

#include "clients/extras.hpp"
#include "recall/foreign.hpp"
#include "store/secrets.hpp"
#include "util/atomic_file.hpp"
#include "util/cache_file.hpp"
#include "util/environment.hpp"
#include "util/hash.hpp"
#include "util/text.hpp"

namespace bellek::recall {
namespace {

// The default translator takes about 16 s.
constexpr auto k_deadline = std::chrono::seconds(45);
constexpr size_t k_sent_end_bytes = 1000;
// Redaction sees this much, so that a secret at the edge of what is sent is still known for one.
constexpr size_t k_redacted_bytes = 64'000;
constexpr size_t k_cause_bytes = 200;

fs::path folder_of(const Workspace& workspace) {
  return workspace.project().cache_dir() / "translations";
}

fs::path file_of(const Workspace& workspace, std::string_view key, std::string_view kind) {
  return folder_of(workspace) / fmt::format("{}.{}", key, kind);
}

fs::path config_folder() {
  return store::user_config_path().parent_path();
}

// Of a pasted log only the ends, where the question is.
std::string text_to_send(std::string_view prompt) {
  std::string text = store::sanitised(util::trim(util::head(prompt, k_redacted_bytes)));
  if (text.size() <= 2 * k_sent_end_bytes) return text;
  const bool is_whole = prompt.size() <= k_redacted_bytes;
  return fmt::format("{}\n…\n{}", util::head(text, k_sent_end_bytes),
                     is_whole ? util::tail(text, k_sent_end_bytes) : "");
}

std::string key_of(const Workspace& workspace, std::string_view text) {
  const std::string translator = fmt::to_string(fmt::join(workspace.config().translation_command, " "));
  return util::hex(util::hash(text, util::hash(translator)));
}

std::optional<std::string> cached(const Workspace& workspace, std::string_view key) {
  const auto saved = util::load_cache(file_of(workspace, key, "query"), 0);
  return saved ? std::optional(std::string(saved->bytes)) : std::nullopt;
}

struct Translator {
  util::Program program;
  std::string name;  // with the source of its credential
  std::string secret;

  // A failure is forgotten once the program or the credential is another.
  std::uint64_t identity() const { return util::hash(secret, util::hash(name)); }
};

Result<Translator> configured_translator(const Workspace& workspace) {
  auto command = workspace.config().translation_command;
  if (!command.empty()) {
    command.front() = util::expand_home(command.front()).string();
    return Translator{{command}, "translation_command"};
  }
  const auto credential = TRY(clients::translator_credential(config_folder()));
  auto program = clients::default_translator(credential, k_translation_instruction);
  const std::string name =
      fmt::format("{} with the credential from {}", program.arguments.front(), credential.source);
  return Translator{std::move(program), name, credential.secret};
}

// Outside the project, so that the program finds none of its files or settings.
Result<std::string> ask(Translator translator, std::string_view text) {
  const fs::path folder = TRY(util::make_temporary_folder("bellek-translation-"));
  translator.program.folder = folder;

  translator.program.variables.emplace(k_translating_variable, "1");
  auto finished = util::run_within(k_deadline, translator.program, text);
  std::error_code ignored;
  fs::remove_all(folder, ignored);
  if (finished && finished->status == 0) return std::move(finished->output);
  std::string cause =
      finished ? fmt::format("status {}: {} {}", finished->status, finished->output, finished->errors)
               : finished.error().message;
  if (!translator.secret.empty()) cause = util::replace_all(cause, translator.secret, store::k_redacted);
  return fail(Fault::system, "{} failed ({})", translator.name,
              util::shorten(util::one_line(store::sanitised(cause)), k_cause_bytes));
}

// One useless reply is chance. Says what is wrong if there were several in a row.
std::string note_reply(const Workspace& workspace, const Translator& translator, bool is_query) {
  constexpr size_t several = 3;
  const fs::path count_file = file_of(workspace, "last", "dropped");
  const auto saved = util::load_cache(count_file, translator.identity());
  const size_t before = saved ? util::leading_number<size_t>(saved->bytes).value_or(0) : 0;
  const size_t dropped = is_query ? 0 : before + 1;
  util::save_cache(count_file, translator.identity(), std::to_string(dropped));
  return dropped < several ? ""
                           : fmt::format("the last {} replies of {} were not one line of English", dropped,
                                         translator.name);
}

Result<std::string> translate_text(const Workspace& workspace, const std::string& text) {
  const std::string key = key_of(workspace, text);
  if (auto query = cached(workspace, key)) return std::move(*query);
  const Translator translator = TRY(configured_translator(workspace));
  const auto reply = ask(translator, text);
  std::string query = store::redact(query_in(reply.value_or(""), text).value_or(""));
  if (store::prepare_state_dir(workspace.project())) {
    const std::string failure =
        reply ? note_reply(workspace, translator, !query.empty()) : reply.error().message;
    util::save_cache(file_of(workspace, "last", "failure"), translator.identity(), failure);
    if (reply) util::save_cache(file_of(workspace, key, "query"), 0, query);
  }
  if (!reply) return tl::unexpected(reply.error());
  return query;
}

}  // namespace

Result<std::string> translate(const Workspace& workspace, std::string_view prompt) {
  return translate_text(workspace, text_to_send(prompt));
}

TurnTranslation::TurnTranslation(const Workspace& workspace, std::string_view session)
    : m_workspace(workspace), m_ticket(file_of(workspace, util::hex(util::hash(session)), "ticket")) {}

// The text goes through a file, because anyone can read a process's arguments.
Result<std::string> TurnTranslation::request(std::string_view prompt) const {
  const std::string text = text_to_send(prompt);
  const std::string key = key_of(m_workspace, text);
  if (auto query = cached(m_workspace, key)) return std::move(*query);
  if (!configured_translator(m_workspace)) return "";  // session start has said so
  const util::WriteOptions options{.mode = 0600, .durable = false};
  TRY(store::prepare_state_dir(m_workspace.project()));
  TRY(util::make_directories(folder_of(m_workspace), 0700));
  TRY(util::write_file(m_ticket, key, options));
  TRY(util::write_file(file_of(m_workspace, key, "prompt"), text, options));
  TRY(m_workspace.start_job({"translate", key}));
  return "";
}

std::string TurnTranslation::collect() const {
  if (!m_workspace.config().translation) return {};
  const auto key = util::read_file(m_ticket);
  const auto query = key ? cached(m_workspace, *key) : std::nullopt;
  return query && util::remove_file(m_ticket) ? *query : "";
}

void TurnTranslation::cancel() const {
  if (m_workspace.config().translation) std::ignore = util::remove_file(m_ticket);
}

void translate_in_background(const Workspace& workspace, std::string_view key) {
  if (!workspace.config().translation || key.find_first_not_of("0123456789abcdef") != std::string_view::npos)
    return;
  const fs::path request = file_of(workspace, key, "prompt");
  const fs::path lock_path = file_of(workspace, key, "lock");
  const auto lock = util::FileLock::acquire(lock_path);  // whoever waits here finds the answer cached
  const auto text = util::read_file(request);
  std::ignore = util::remove_file(request);
  if (text) std::ignore = translate_text(workspace, *text);
  std::ignore = util::remove_file(lock_path);
}

void forget_translations(const Workspace& workspace) {
  std::error_code ignored;
  fs::remove_all(folder_of(workspace), ignored);
}

std::optional<std::string> translation_problem(const Workspace& workspace) {
  if (const auto protection = clients::protect_token_file(config_folder()); !protection)
    return protection.error().message;
  if (!workspace.config().translation) return std::nullopt;
  const auto translator = configured_translator(workspace);
  if (!translator) return "query translation is on, but " + translator.error().message;
  const auto failure = util::load_cache(file_of(workspace, "last", "failure"), translator->identity());
  if (!failure || failure->bytes.empty()) return std::nullopt;
  return fmt::format("query translation has stopped working: {}", failure->bytes);
}

}  // namespace bellek::recall
