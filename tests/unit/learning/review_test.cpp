#include <gmock/gmock.h>

#include "learning/origins.hpp"
#include "learning/proposals.hpp"
#include "learning/queue.hpp"
#include "learning/retirement.hpp"
#include "support/project.hpp"

namespace bellek::learning {
namespace {

using test::must;
using testing::Contains;
using testing::StartsWith;

constexpr const char* k_page = ".bellek/wiki/refunds.md";

Proposal about_refunds(const std::string& target = "refunds") {
  return {.type = "knowledge",
          .target = target,
          .text = "# Refunds\n\nRefunds round down to whole cents before tax is added.\n",
          .source = "a review",
          .evidence = {"refund.py"},
          .tags = {"billing"},
          .expires_when = "changed refund.py"};
}

class Review : public testing::Test {
 protected:
  Review() { project.write("refund.py", "def refund(): pass\n"); }

  std::string proposed(const Proposal& proposal) const {
    return must(propose(workspace, proposal)).audited.candidate.id();
  }

  test::ScratchProject project;
  Workspace workspace = project.workspace();
};

TEST_F(Review, WritesAPageOnlyOnApprovalAndRecordsWhereItCameFrom) {
  const Proposed waiting = must(propose(workspace, about_refunds()));
  EXPECT_THAT(waiting.audited.findings, testing::IsEmpty());
  EXPECT_FALSE(waiting.approved);
  EXPECT_FALSE(fs::exists(project.root() / k_page));

  EXPECT_EQ(must(approve(workspace, waiting.audited.candidate.id())).changed.path, k_page);
  EXPECT_THAT(must(list_candidates(workspace)), testing::IsEmpty());
  const PageOrigin origin = must(origin_of(workspace, "refunds"));
  EXPECT_THAT(origin.claims.at(0).fields, Contains(testing::Pair("source", "a review")));
  EXPECT_EQ(origin.events.at(0).outcome, "promoted");
}

TEST_F(Review, FindsThatAProposalIsCoveredOrWasRejectedBefore) {
  must(reject(workspace, proposed(about_refunds()), "one-off"));
  const auto again = must(propose(workspace, about_refunds("rounding"))).audited;
  EXPECT_THAT(again.findings, Contains(StartsWith("rejected before")));

  must(approve(workspace, again.candidate.id()));
  EXPECT_THAT(must(propose(workspace, about_refunds("cents"))).audited.findings,
              Contains(StartsWith("covered")));
}

TEST_F(Review, RefusesToOverwriteAPageThatAppearedAfterTheProposal) {
  const std::string id = proposed(about_refunds());
  project.write(k_page, "# Written by hand\n");
  EXPECT_FALSE(approve(workspace, id));
  EXPECT_EQ(project.read(k_page), "# Written by hand\n");
  EXPECT_THAT(must(audit(workspace, id)).at(0).findings, Contains(StartsWith("conflict")));
}

TEST_F(Review, RestoresARetiredPageByteForByte) {
  must(approve(workspace, proposed(about_refunds())));
  const std::string approved = project.read(k_page);
  const std::string retired = must(expire(workspace, {"refunds", "no more refunds"})).path;
  EXPECT_FALSE(fs::exists(project.root() / k_page));
  EXPECT_EQ(must(restore(workspace, retired)).path, k_page);
  EXPECT_EQ(project.read(k_page), approved);
}

TEST_F(Review, HoldsALearningForOneClaimantUntilItIsAcknowledged) {
  const std::string id = must(add_learning(workspace, "The sandbox is slow on Mondays", "")).id;
  EXPECT_FALSE(must(add_learning(workspace, "The sandbox is slow on Mondays", "")).is_new);
  EXPECT_EQ(must(peek_queue(workspace, "one", std::nullopt)).learnings.size(), 1);
  EXPECT_EQ(must(peek_queue(workspace, "another", std::nullopt)).learnings.size(), 0);
  EXPECT_THAT(must(acknowledge(workspace, {id.substr(0, 6)})), testing::ElementsAre(id));
  EXPECT_EQ(must(count_queued(workspace)), 0);
}

}  // namespace
}  // namespace bellek::learning
