#include "cli/review.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "app/retrieval/staleness.hpp"
#include "app/review/approval.hpp"
#include "app/review/candidate_listing.hpp"
#include "app/review/expiry.hpp"
#include "app/review/proposals.hpp"
#include "app/review/renewal.hpp"
#include "app/review/why.hpp"
#include "cli/terminal.hpp"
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
  say(app::text_of(result));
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
Result<std::string> edit_in_editor(const fs::path& file, std::string_view text) {
  TRY(util::write_file(file, text, {.mode = 0600, .durable = false}));
  const std::string editor = util::environment("VISUAL").value_or(util::environment("EDITOR").value_or("vi"));
  if (std::system((editor + " " + util::shell_quote(file.string())).c_str()) != 0)
    return fail(Fault::system, "{} failed, so nothing was changed", editor);
  return util::read_text(file);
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
    auto stale = app::stale_pages(m_workspace);
    // From the end of each file, since what is retired moves the lines below it.
    std::ranges::sort(
        stale, {}, [](const app::StalePage& page) { return std::pair(page.path, UINT32_MAX - page.line); });
    for (const auto& page : stale) {
      if (!m_quit && page.path != m_updated && util::exists(m_workspace.project().root / page.path))
        decide(page);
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
    const fs::path file = m_workspace.project().drafts_dir() / (candidate.id() + ".md");
    auto revised = app::revise(m_workspace, candidate, TRY(edit_in_editor(file, candidate.text)));
    std::remove(file.c_str());
    return revised;
  }

  void decide(const app::StalePage& page) {
    const std::string place = fmt::format("{}:{}", page.path, page.line);
    say(fmt::format("\nStale: {}, at {}\n", page.reason, place));
    for (bool settled = !show(app::why(m_workspace, page.path)); !settled;) {
      const char choice = ask_choice("[c]onfirm, [u]pdate, e[x]pire, [s]kip or [q]uit? ");
      if (choice == 'c') settled = confirm(place);
      if (choice == 'u' && show(update(page.path))) {
        m_updated = page.path;
        settled = confirm(page.path);
      }
      if (choice == 'x' || choice == 'e')
        settled = show(app::expire(m_workspace, {place, ask("Reason: ").value_or("")}));
      m_quit = choice == 'q';
      settled = settled || choice == 's' || m_quit;
    }
  }

  Result<app::Output> update(const std::string& path) const {
    const fs::path page = m_workspace.project().root / path;
    const fs::path file = m_workspace.project().drafts_dir() / page.filename();
    const std::string before = TRY(util::read_text(page));
    auto updated = app::rewrite(m_workspace, path, before, TRY(edit_in_editor(file, before)));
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
  std::string m_updated;  // in an editor, so that its lines have moved
  bool m_quit = false;
};

}  // namespace

Result<app::Output> review_at_terminal(const app::Workspace& workspace) {
  return Review(workspace).run();
}

}  // namespace bellek::cli
