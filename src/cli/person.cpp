#include "cli/person.hpp"

#include <array>
#include <cstdio>

#include "cli/review.hpp"
#include "clients/client.hpp"
#include "learning/approval.hpp"
#include "learning/retirement.hpp"
#include "util/console.hpp"

namespace bellek::cli {

Result<> require_person() {
  if (util::is_terminal(util::Stream::input) && !clients::inside_agent_shell()) return {};
  return fail(Fault::invalid,
              "only a person can run this command: at a terminal, or by typing it as the whole of a prompt. "
              "An agent should ask them to");
}

CommandGroup person_commands() {
  using enum Option::Type;
  const Option page{"PAGE", text, "Its path or topic", {}, true};
  return {"A person's decisions, at a terminal or as a whole prompt",
          {{"review",
            "Step through candidates and stale pages",
            {},
            for_person(
                [](const Workspace& workspace, const Arguments&) { return review_at_terminal(workspace); })},
           {"approve",
            "Promote candidates",
            {{"ID", words, "Each id, or its first four characters", {}, true}},
            for_person([](const Workspace& workspace, const Arguments& given) {
              return learning::approve_all(workspace, given.list("ID"));
            })},
           {"reject",
            "Turn a candidate down",
            {{"ID", text, "Its id, or the first four characters", {}, true},
             {"--reason", text, "one-off, covered, speculative, or your own words", {}, true}},
            for_person([](const Workspace& workspace, const Arguments& given) {
              return learning::reject(workspace, given.text("ID"), given.text("--reason"));
            })},
           {"expire",
            "Retire a page",
            {page,
             {"--reason", text, "Why", {}, true},
             {"--superseded-by", text, "The page that takes its place"}},
            for_person([](const Workspace& workspace, const Arguments& given) {
              return learning::expire(
                  workspace, {given.text("PAGE"), given.text("--reason"), given.text("--superseded-by")});
            })},
           {"restore",
            "Bring a retired page back",
            {page},
            for_person([](const Workspace& workspace, const Arguments& given) {
              return learning::restore(workspace, given.text("PAGE"));
            })},
           {"confirm",
            "Say that a stale page still holds",
            {page, {"--expires-when", text, "Its condition from now on"}},
            for_person([](const Workspace& workspace, const Arguments& given) {
              return learning::confirm(workspace, given.text("PAGE"), given.text("--expires-when"));
            })}}};
}

}  // namespace bellek::cli
