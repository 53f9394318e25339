#pragma once

#include "app/conversation/course.hpp"
#include "app/events/hook_call.hpp"

namespace bellek::app {

// The conversation's course, less the steps and the goal that came only from turns that the person has since
// taken back. No client tells a hook of a rewind, so this reads the transcript, and is for the moments when
// bellek is about to give the course to the agent again: after a compaction, and at a stop under a goal.
Course course_after_rewinds(HookCall& hook);

}  // namespace bellek::app
