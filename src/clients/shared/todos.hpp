#pragma once

#include "clients/event.hpp"
#include "clients/shared/record.hpp"

// Reads what the clients' todo and plan tools say.
namespace bellek::clients {

// The clients' words for a status agree. One that is absent or unknown is Status::unchanged.
TodoUpdate::Status todo_status(Record::Value word);

// `list` holds objects that each have a "status", and their text under `text_key`.
TodoUpdate whole_todo_list(Record::Value list, std::string_view text_key);

// The steps of a plan in Markdown: its numbered headings, or else the numbered list that a heading calls the
// steps, or else its only numbered list. A plan with fewer than two such steps gives nothing.
std::optional<TodoUpdate> steps_of_plan(std::string_view plan);

}  // namespace bellek::clients
