#pragma once

#include <string_view>

// Orders that a person gives in plain English or Turkish.
//
// Missing an order costs little, because the agent reads the same words and can run the command. Taking a
// mere mention for one destroys a plan or restarts unwanted work. So a message counts only if a whole clause
// of it is the order, and nothing around that clause makes it a condition, a question, a denial, a quotation
// or one step of a list.
namespace bellek::steering {

// To give up the plan as a whole: "Cancel the plan.", "planı iptal et".
bool cancels_plan(std::string_view message);

// To go on with a paused goal: "continue", "Use Postgres. Go on.", "devam".
bool asks_to_resume(std::string_view message);

}  // namespace bellek::steering
