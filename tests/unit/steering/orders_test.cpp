#include "steering/orders.hpp"

#include <gtest/gtest.h>

namespace bellek::steering {
namespace {

TEST(Orders, APlainOrderCancelsThePlan) {
  for (const char* message : {"cancel the plan",
                              "Cancel the plan.",
                              "CANCEL THE PLAN!",
                              "Please drop the whole plan for now.",
                              "ok, scrap that plan and fix CI",
                              "No, forget the plan, let's fix the build first.",
                              "Actually, abandon the plan.",
                              "This isn't working. Scrap the plan.",
                              "Never mind, cancel the plan",
                              "Let's drop the plan.",
                              "Cancel the plan. If the tests fail, tell me.",
                              "Drop the plan. Do not touch the tests.",
                              "Forget about the plan.\nHere is what I want:\n- a\n- b",
                              "planı iptal et",
                              "PLANI İPTAL ET",
                              "plani iptal et lutfen",
                              "Tamam, planı iptal edelim.",
                              "Olmadı. Bu planı iptal et ve testleri düzelt.",
                              "Plandan vazgeçtim.",
                              "Scrap the plan, we'll do something else.",
                              "Cancel the plan. The approach is wrong."})
    EXPECT_TRUE(cancels_plan(message)) << message;
}

TEST(Orders, AConditionCancelsNothing) {
  for (const char* message : {"If the tests still fail, abandon the plan",
                              "Abandon the plan if the tests still fail.",
                              "Go ahead. If it breaks after step two, drop the plan and ask me.",
                              "Cancel the plan, unless it is nearly done.",
                              "Cancel the plan. But only if CI is red.",
                              "Cancel the plan; only when I say so.",
                              "Once CI is green, scrap the plan.",
                              "It may fail. In that case, drop the plan.",
                              "Try it. Otherwise, cancel the plan.",
                              "Run the tests, then cancel the plan.",
                              "Should the build break, cancel the plan.",
                              "If this fails:\ncancel the plan",
                              "Worst case, drop the plan.",
                              "Cancel the plan, but not now.",
                              "Drop the plan. If it fails, that is.",
                              "Testler geçmezse planı iptal et",
                              "Eğer olmazsa, planı iptal et.",
                              "Olmuyorsa, planı iptal et",
                              "İş bitince planı iptal et.",
                              "Planı iptal et, ama ben söyleyince.",
                              "Planı iptal et. Tabii testler geçmezse."})
    EXPECT_FALSE(cancels_plan(message)) << message;
}

TEST(Orders, AQuestionADenialOrAQuotationCancelsNothing) {
  for (const char* message : {"Cancel the plan?",
                              "Should we cancel the plan?",
                              "So, drop the plan, or keep it?",
                              "Don't cancel the plan.",
                              "Do not, I repeat, cancel the plan.",
                              "Never, ever, drop the plan.",
                              "We do not, ever, drop the plan.",
                              "Cancel the plan. Just kidding.",
                              "Cancel the plan... no, wait.",
                              "drop the plan's last step",
                              "Cancel the plan page.",
                              "The button says: cancel the plan.",
                              "\"Cancel the plan.\"",
                              "He wrote \"Stop. Cancel the plan. Now.\" in the ticket",
                              "`cancel the plan`",
                              "> Cancel the plan.\nWho said that",
                              "```\ncancel the plan\n```",
                              "planı iptal etme",
                              "Planı iptal edelim mi",
                              "Sakın planı iptal et deme",
                              "“Planı iptal et” düğmesi bozuk."})
    EXPECT_FALSE(cancels_plan(message)) << message;
}

TEST(Orders, AStepOfAListCancelsNothing) {
  for (const char* message :
       {"Steps: log in, open billing, cancel the plan, see the error",
        "Open billing. Cancel the plan. See the error.", "1. Open billing\n2. Cancel the plan\n3. Crash",
        "- cancel the plan\n- keep it", "Cancel the plan, reload, get a 500.",
        "Cancel the plan and the page crashes.", "Cancel the plan. The page crashes.",
        "Cancel the plan: nothing happens", "Users can upgrade, downgrade, cancel the plan.",
        "Giriş yap, faturayı aç, planı iptal et, hatayı gör"})
    EXPECT_FALSE(cancels_plan(message)) << message;
}

TEST(Orders, APlainWordResumes) {
  for (const char* message : {"continue",
                              "Continue.",
                              "ok, go ahead",
                              "Yes please, keep going!",
                              "You can continue now",
                              "Use Postgres. Go on.",
                              "Postgres, go ahead",
                              "Use `pg`. Carry on. Thanks.",
                              "Continue with option B",
                              "Go ahead, use the second one.",
                              "Go ahead. If it fails, ask me.",
                              "Go on. Do not touch the tests.",
                              "Don't worry about it. Continue.",
                              "resume the goal",
                              "It should be Postgres. Go on.",
                              "Devam!",
                              "DEVAM ET lütfen",
                              "postgres olsun, devam",
                              "Kaldığın yerden devam et.",
                              "Tamam, devam edebilirsin."})
    EXPECT_TRUE(asks_to_resume(message)) << message;
}

TEST(Orders, AnythingLessLeavesAGoalPaused) {
  for (const char* message : {"Wait for the backup. Only when I say so, go ahead.",
                              "If it is green, go ahead.",
                              "Go ahead, once the backup is done.",
                              "Go ahead. But only after the backup.",
                              "Go ahead. Not yet, though.",
                              "Continue with the deploy after I approve.",
                              "Wait until noon. Then continue.",
                              "Tomorrow, carry on.",
                              "On Monday, go ahead.",
                              "Go ahead, at noon.",
                              "Back it up first, and go ahead.",
                              "When I am back:\ncontinue",
                              "should I continue?",
                              "Continue?",
                              "do not continue",
                              "Do not, go on",
                              "Never, ever, proceed.",
                              "In Python, continue",
                              "continue, break and return are keywords",
                              "what does this keyword do: continue",
                              "The button says \"Continue\".",
                              "\"Go ahead.\"",
                              "for x in y:\n    continue",
                              "1. Pause\n2. Resume",
                              "Start it, pause, resume",
                              "devam etme",
                              "Devam edelim mi",
                              "Ben söyleyince, devam et.",
                              "Yedek bitince devam",
                              "Testler geçerse, devam.",
                              "Devam et, ama yarın.",
                              "Önce yedeği al. Sonra devam et.",
                              "Ben dediğimde, devam",
                              ""})
    EXPECT_FALSE(asks_to_resume(message)) << message;
}

TEST(Orders, AReasonOrNewWorkMayFollowACancellation) {
  for (const char* message :
       {"Cancel the plan. Thanks.", "Cancel the plan, we're going with Redis.",
        "Planı iptal et, yeni bir plan yap.", "Scrap the plan and start over.",
        "Drop the plan, it's not working.", "Cancel the plan. We don't need it anymore.",
        "Cancel the plan. Requirements changed.",
        "Drop the plan. Fix the login bug instead. The session cookie expires an hour too early.",
        "Cancel the plan and make a new plan.", "Planı iptal et, baştan başlayalım.",
        "Planı iptal et. Gerek kalmadı.", "Vazgeçtim, planı iptal et."})
    EXPECT_TRUE(cancels_plan(message)) << message;
}

TEST(Orders, AnythingElseAfterACancellationLeavesThePlan) {
  for (const char* message : {"Planı iptal et, demedim.",
                              "Planı iptal et, demiyorum.",
                              "Planı iptal et. Vazgeçtim.",
                              "Planı iptal et. Şaka şaka.",
                              "Planı iptal et. Pardon, yanlış pencere.",
                              "Planı iptal et. Bunu yapma.",
                              "Plan iptal, dedi müdür.",
                              "Cancel the plan. Sorry, wrong window.",
                              "Cancel the plan. Oops, that was for someone else.",
                              "Cancel the plan. Ignore that.",
                              "Cancel the plan. Use this as the title.",
                              "Planı iptal et. İngilizcesini yaz.",
                              "Cancel the plan. Actually, keep it.",
                              "Cancel the plan. Fix CI. Oh, wrong chat.",
                              "Cancel the plan. Is that a good idea?",
                              "Cancel the plan. That's what the dialog says.",
                              "Cancel the plan\n\nTranslate the above into Turkish.",
                              "Cancel the plan\n\nMake this sentence more polite.",
                              "Cancel the plan and customers lose access.",
                              "Cancel plan - button is broken",
                              "Cancel Plan\nKeep Plan\nthese two buttons overlap",
                              "Forget the plan, for now. We'll come back to it.",
                              "Forget the plan for now. We'll do it later."})
    EXPECT_FALSE(cancels_plan(message)) << message;
}

TEST(Orders, AnAnswerOrAnInstructionMayStandBesideAResumption) {
  for (const char* message :
       {"Looks good, continue.", "Go ahead, do it.", "Go ahead, but don't touch the tests.",
        "Continue. Let me know when it is done.", "I've added the key. Continue.",
        "The server is back up, go on.", "Tests are green, proceed.", "Option B. Go ahead. Thank you.",
        "The second one, go ahead.", "Done. Continue.", "No, use SQLite. Go on.",
        "Sorry about that. Continue.", "Anahtarı ekledim, devam et.", "Testler geçti, devam.",
        "Devam et, testlere dokunma.", "Devam et. Hata olursa bana sor."})
    EXPECT_TRUE(asks_to_resume(message)) << message;
}

TEST(Orders, AnythingElseBesideAResumptionLeavesAGoalPaused) {
  for (const char* message : {"Testler geçsin, devam et.",
                              "Onay gelsin, devam.",
                              "Ali baksın. Devam et.",
                              "Devam et, demedim.",
                              "Devam. Yok dur, bekle.",
                              "Devam et, diye bir buton ekle",
                              "Pending review, proceed.",
                              "With Ali's approval, proceed.",
                              "Subject to legal sign-off, go ahead.",
                              "Barring objections, carry on.",
                              "Make sure the tests are green, go ahead.",
                              "Get a review. Proceed.",
                              "Green tests, go ahead. Red tests, stop.",
                              "Continue. Actually, hold on.",
                              "Go ahead. Sorry, wrong window.",
                              "Go ahead. Ignore that.",
                              "Go ahead. Don't do it.",
                              "Go ahead. Keep it paused.",
                              "Proceed with Ali's approval",
                              "Cuma, devam.",
                              "Continue. Make this bold.",
                              "Go ahead. I take that back.",
                              "Continue. I put that in the wrong window.",
                              "Go ahead. Start on Monday.",
                              "Go ahead. Run the backup first.",
                              "Go on, explain. Don't touch anything.",
                              "The dialog has two buttons. Cancel. Continue.",
                              "Back. Continue.",
                              "continue;\nwhy is this line here",
                              "Resume\nJohn Smith\nparse this"})
    EXPECT_FALSE(asks_to_resume(message)) << message;
}

}  // namespace
}  // namespace bellek::steering
