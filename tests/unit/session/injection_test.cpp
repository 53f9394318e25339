#include "session/injection.hpp"

#include <gmock/gmock.h>

#include "recall/controls.hpp"
#include "session/hook_call.hpp"
#include "support/project.hpp"

namespace bellek::session {
namespace {

using testing::HasSubstr;
using testing::Not;

TriggeredNote passage(std::uint64_t key, const std::string& text) {
  return {
      fmt::format(".bellek/wiki/page-{}.md", key), 1, Form::part, text, Cause::prompt, "it came first", key};
}

class Injecting : public testing::Test {
 protected:
  Injecting() {
    project.write(".bellek/rules/git.md",
                  "## [#git:no-force] · proven · high · before pushing\nNever force-push.\n");
  }

  std::string inject_for(const std::string& session, const Suggestions& suggested,
                         bool with_rule = false) const {
    const Workspace workspace = project.workspace();
    const clients::Event event{.kind = clients::EventKind::prompt, .session = session};
    const OwnCommands commands;
    HookCall hook(workspace, *clients::all_clients().front(), event, commands);
    hook.suggested = suggested;
    if (with_rule) hook.suggested.rules.push_back(hook.rules().find("git:no-force"));
    return inject(hook);
  }

  test::ScratchProject project;
};

TEST_F(Injecting, GivesEachNoteOnceInAContextAndItsOwnWordsEveryTime) {
  const Suggestions suggested{.lead = "LEAD",
                              .notes = {{"a.md", 1, Form::whole, "PAGE"}, passage(1, "PASSAGE")},
                              .closing = "CLOSING"};
  const std::string first = inject_for("one", suggested, true);
  std::vector<size_t> places;
  for (const char* part : {"LEAD", "Never force-push.", "PAGE", "PASSAGE", "CLOSING"}) {
    EXPECT_THAT(first, HasSubstr(part));
    places.push_back(first.find(part));
  }
  EXPECT_TRUE(std::ranges::is_sorted(places));
  EXPECT_EQ(inject_for("one", suggested, true), "LEAD\n\nCLOSING");
  EXPECT_EQ(inject_for("another", suggested, true), first);
}

TEST_F(Injecting, KeepsWhatDoesNotFitForALaterMoment) {
  Suggestions suggested{.lead = std::string(9000, 'x'),
                        .notes = {passage(1, "SHORT"), passage(2, "LONG" + std::string(900, 'y'))}};
  const std::string crowded = inject_for("one", suggested, true);
  EXPECT_LE(crowded.size(), clients::k_context_limit);
  EXPECT_THAT(crowded,
              testing::AllOf(HasSubstr("SHORT"), Not(HasSubstr("LONG")), Not(HasSubstr("force-push"))));

  suggested.lead.clear();
  EXPECT_THAT(inject_for("one", suggested, true),
              testing::AllOf(Not(HasSubstr("SHORT")), HasSubstr("LONG"), HasSubstr("force-push")));
}

TEST_F(Injecting, RecordsWhatAPromptGotAndWhy) {
  const Suggestions suggested{.notes = {passage(1, "PASSAGE")}, .reason = "it came first"};
  const std::string sent = inject_for("one", suggested);
  inject_for("one", suggested);
  const auto [injections, latest] = test::must(recall::last_injections(project.workspace(), 1));
  EXPECT_EQ(injections.at(0).text, sent);
  EXPECT_EQ(injections.at(0).reason, "it came first");
  EXPECT_EQ(latest->reason, "this context was already shown the matching passages");
}

TEST_F(Injecting, RepeatsItselfRatherThanStaySilentIfTheStateIsDamaged) {
  const fs::path state = project.workspace().project().state_dir;
  const Suggestions suggested{.notes = {passage(1, "PASSAGE")}};
  inject_for("one", suggested);
  fs::remove(state / "state.db-wal");
  std::ofstream(state / "state.db") << std::string(8192, '!');
  EXPECT_THAT(inject_for("one", suggested, true),
              testing::AllOf(HasSubstr("PASSAGE"), HasSubstr("force-push")));
}

}  // namespace
}  // namespace bellek::session
