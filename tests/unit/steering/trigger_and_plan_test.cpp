#include <gmock/gmock.h>

#include <random>

#include "steering/plan.hpp"
#include "steering/trigger.hpp"
#include "util/text.hpp"

namespace bellek::steering {
namespace {

bool matches(std::string_view when, std::string_view prompt) {
  return TriggerMatcher(prompt).match(compile_trigger(when)) > 0;
}

TEST(Trigger, IsMetByItsSubjectInEitherLanguage) {
  EXPECT_TRUE(matches("before changing a migration", "edit the users migration"));
  EXPECT_TRUE(matches("before committing", "commit this"));
  EXPECT_TRUE(matches("when editing invoices or payments", "why are payments slow"));
  EXPECT_TRUE(matches("before restoring a backup", "yedeği restore et"));
  EXPECT_TRUE(matches("migrasyon değiştirmeden önce", "change the migration"));
}

TEST(Trigger, IsNotMetByOneWordOfSeveralOrByChance) {
  EXPECT_FALSE(matches("before renaming or dropping an index", "what is in index.html?"));
  EXPECT_FALSE(matches("before touching the payment retry logic", "restyle the payment page"));
  EXPECT_FALSE(matches("before signing a contract", "sign the control file"));
  EXPECT_FALSE(matches("before any change", "change the title"));
  const std::string log(2000, '-');
  EXPECT_FALSE(matches("before changing a migration", "why? " + log + " changing a migration " + log));
}

TEST(Plan, SurvivesStorageAndItsStepperKeepsToAnyBudgetWithTheCurrentStep) {
  std::mt19937 random(6);
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> steps(1 + random() % 40);
    for (size_t at = 0; at < steps.size(); ++at)
      steps[at] = fmt::format("adım\t{}\n{}.", std::string(random() % 30, 'x'), at);
    Plan plan;
    ASSERT_TRUE(plan.add(steps));
    for (size_t closed = random() % steps.size(); closed > 0; --closed)
      ASSERT_TRUE(plan.close_current(random() % 2 == 0 ? Step::Status::done : Step::Status::skipped));
    EXPECT_EQ(Plan::parse(plan.serialise()).steps(), plan.steps());

    const size_t budget = 100 + random() % 600;
    const std::string line = plan.stepper(budget);
    EXPECT_LE(line.size(), budget);
    EXPECT_THAT(line, testing::HasSubstr("▶ " + plan.current()->text));
    EXPECT_EQ(util::find_invalid_utf8(line), std::string::npos);
  }
}

}  // namespace
}  // namespace bellek::steering
