#include "cli/person.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>

#include "app/approval.hpp"
#include "app/caveats.hpp"
#include "app/expiry.hpp"
#include "app/inspection.hpp"
#include "app/proposals.hpp"
#include "cli/terminal.hpp"
#include "clients/transcript.hpp"
#include "util/atomic_file.hpp"
#include "util/environment.hpp"
#include "util/text.hpp"

namespace bellek::cli {
namespace {

void say(std::string_view text) {
  std::ignore = print(STDOUT_FILENO, text);
}

// Whether it succeeded.
bool show(const Result<app::Output>& result) {
  say(result ? result->text + result->aside : "bellek: " + result.error().message + "\n");
  return result.has_value();
}

// Nothing at the end of input.
std::optional<std::string> ask(std::string_view question) {
  say(question);
  std::array<char, 4096> line{};
  if (std::fgets(line.data(), line.size(), stdin) == nullptr) return std::nullopt;
  return std::string(util::trim(line.data()));
}

char ask_choice(std::string_view choices) {
  const auto answer = ask(choices);
  if (!answer) return 'q';
  return answer->empty() ? '?' : util::ascii_lower(*answer).front();
}

// The person's own editor, which needs the terminal and may have arguments.
Result<> run_editor(const fs::path& file) {
  const std::string editor = util::environment("VISUAL").value_or(util::environment("EDITOR").value_or("vi"));
  if (std::system((editor + " " + util::shell_quote(file.string())).c_str()) != 0)
    return fail(Fault::system, "{} failed, so nothing was changed", editor);
  return {};
}

class Review {
 public:
  explicit Review(const app::Workspace& workspace) : m_workspace(workspace) {}

  Result<app::Output> run() {
    const auto candidates = TRY(app::pending_candidates(m_workspace));
    for (size_t at = 0; at < candidates.size() && !m_quit; ++at) {
      say(fmt::format("\nCandidate {} of {}\n", at + 1, candidates.size()));
      decide(candidates[at]);
    }
    std::string previous;
    const auto stale = app::stale_pages(m_workspace, recall::Index::open(m_workspace.corpus()));
    for (const auto& page : stale) {
      if (!m_quit && std::exchange(previous, page.path) != page.path) decide(page);
    }
    return app::Output{candidates.empty() && stale.empty() ? "Nothing awaits review.\n" : ""};
  }

 private:
  void decide(learning::Candidate candidate) {
    for (bool settled = !show(app::audit(m_workspace, candidate.id())); !settled;) {
      const char choice = ask_choice("[a]pprove, [e]dit, [r]eject, [s]kip or [q]uit? ");
      if (choice == 'a') settled = show(app::approve(m_workspace, candidate.id()));
      if (choice == 'r')
        settled = show(
            app::reject(m_workspace, candidate.id(),
                        ask("Reason (one-off, covered, speculative, or your own words): ").value_or("")));
      if (choice == 'e') {
        show(edited(candidate).and_then([&](learning::Candidate revised) {
          candidate = std::move(revised);
          return app::audit(m_workspace, candidate.id());
        }));
      }
      m_quit = choice == 'q';
      settled = settled || choice == 's' || m_quit;
    }
  }

  Result<learning::Candidate> edited(const learning::Candidate& candidate) const {
    const fs::path file = m_workspace.project().state_dir / "drafts" / (candidate.id() + ".md");
    TRY(util::write_file(file, candidate.text, {.mode = 0600, .durable = false}));
    TRY(run_editor(file));
    auto revised = app::revise(m_workspace, candidate, TRY(util::read_text(file)));
    std::remove(file.c_str());
    return revised;
  }

  void decide(const app::StalePage& page) {
    say(fmt::format("\nStale: {}\n", page.reason));
    for (bool settled = !show(app::why(m_workspace, page.path)); !settled;) {
      const char choice = ask_choice("[c]onfirm, [u]pdate, e[x]pire, [s]kip or [q]uit? ");
      if (choice == 'c') settled = confirm(page.path);
      if (choice == 'u') settled = show(update(page.path)) && confirm(page.path);
      if (choice == 'x' || choice == 'e')
        settled = show(app::expire(
            m_workspace, {fmt::format("{}:{}", page.path, page.line), ask("Reason: ").value_or("")}));
      m_quit = choice == 'q';
      settled = settled || choice == 's' || m_quit;
    }
  }

  Result<app::Output> update(const std::string& path) const {
    const fs::path page = m_workspace.project().root / path;
    const fs::path file = m_workspace.project().state_dir / "drafts" / page.filename();
    const std::string before = TRY(util::read_text(page));
    TRY(util::write_file(file, before, {.mode = 0600, .durable = false}));
    TRY(run_editor(file));
    auto updated = app::rewrite(m_workspace, path, before, TRY(util::read_text(file)));
    if (!updated)
      return fail(updated.error().fault, "{}. Your text is kept in {}", updated.error().message,
                  file.string());
    std::remove(file.c_str());
    return updated;
  }

  // A condition that cannot simply be renewed, such as a file that is gone, needs another.
  bool confirm(const std::string& path) const {
    if (show(app::confirm(m_workspace, path, ""))) return true;
    const std::string condition = ask("Expires when (empty to go back): ").value_or("");
    return !condition.empty() && show(app::confirm(m_workspace, path, condition));
  }

  const app::Workspace& m_workspace;
  bool m_quit = false;
};

}  // namespace

Result<> require_person() {
  if (isatty(STDIN_FILENO) != 0 && !clients::inside_agent_shell()) return {};
  return fail(Fault::invalid,
              "only a person can run this command: at a terminal, or by typing it as the whole of a prompt. "
              "An agent should ask them to");
}

Result<app::Output> review_at_terminal(const app::Workspace& workspace) {
  return Review(workspace).run();
}

}  // namespace bellek::cli
