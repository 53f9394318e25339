"""The plan and its stepper."""

import pytest
from agents import Agent

STEPS = ["map callers", "add the new API", "migrate callers", "remove the old API"]
HALF_DONE = "[2/4] ✓ map callers  ✓ add the new API  ▶ migrate callers  ○ remove the old API"


@pytest.fixture
def agent(project):
    project.without_model()
    agent = Agent(project)
    agent.run("plan", "set", *STEPS)
    agent.run("plan", "next")
    agent.run("plan", "next")
    return agent


def stepper(agent):
    return agent.json("plan", "show")["stepper"]


def test_steps_are_advanced_skipped_added_and_cleared(agent):
    assert agent.run("plan", "show") == HALF_DONE + "\n"
    assert "⊘ migrate callers  ▶ remove the old API" in agent.run("plan", "skip")
    assert agent.run("plan", "next").startswith("[4/4]")
    agent.run("plan", "next", code=1)
    assert agent.run("plan", "add", "say so").endswith("✓ remove the old API  ▶ say so\n")
    assert "no plan" in agent.run("plan", "clear")


def test_the_conversation_is_the_shells_own_and_never_guessed(agent):
    project = agent.project
    assert "--session" in project.run("plan", "show", code=2).stderr
    project.env["CLAUDE_CODE_SESSION_ID"] = agent.session
    assert project.run("plan", "show").stdout == HALF_DONE + "\n"


@pytest.mark.parametrize("steps, cause", [([" "], "empty"), (["x" * 501], "500 bytes"), (["x"] * 201, "200")])
def test_a_bad_plan_is_refused_and_the_old_one_stays(agent, steps, cause):
    done = agent.project.run("plan", "set", *steps, "--session", agent.session, code=2)
    assert cause in done.stderr
    assert stepper(agent) == HALF_DONE


@pytest.mark.parametrize("source", ["resume", "compact"])
def test_a_plan_survives_and_no_other_agent_sees_it(agent, source):
    assert HALF_DONE in agent.start(source)
    assert "callers" not in Agent(agent.project).start(source)
    assert "callers" not in agent.subagent().send("SubagentStart")["context"]


def test_a_new_conversation_adopts_a_plan_but_does_not_guess_whose(agent):
    heir, third = Agent(agent.project), Agent(agent.project)
    assert heir.run("plan", "adopt") == HALF_DONE + "\n"
    heir.run("plan", "next")
    assert stepper(agent) == HALF_DONE
    done = agent.project.run("plan", "adopt", "--session", third.session, code=1)
    assert agent.session in done.stderr and heir.session in done.stderr
    assert third.run("plan", "adopt", heir.session).startswith("[3/4]")


@pytest.mark.parametrize(
    "client, tool, items, text",
    [
        ("claude", "TodoWrite", "todos", "content"),
        ("codex", "update_plan", "plan", "step"),
        ("gemini", "write_todos", "todos", "description"),
    ],
)
def test_the_agents_own_list_feeds_the_stepper_and_the_person_sees_it_move(
    project, client, tool, items, text
):
    agent = Agent(project, client)
    states = ["completed", "completed", "in_progress", "pending"]
    todos = {items: [{text: step, "status": state} for step, state in zip(STEPS, states, strict=True)]}
    assert agent.use(tool, todos)["systemMessage"] == HALF_DONE
    assert "systemMessage" not in agent.use(tool, todos)
    assert stepper(agent) == HALF_DONE


def test_tasks_made_one_at_a_time_feed_it_too(project):
    agent = Agent(project)
    for number, subject in enumerate(["a", "b", "c"], 1):
        agent.use("TaskCreate", {"subject": subject}, {"task": {"id": str(number), "subject": subject}})
    agent.use("TaskUpdate", {"taskId": "2", "status": "in_progress"}, {"success": True})
    assert stepper(agent) == "[0/3] ○ a  ▶ b  ○ c"
    agent.use("TaskUpdate", {"taskId": "2", "status": "completed"}, {"success": True})
    assert stepper(agent) == "[1/3] ▶ a  ✓ b  ○ c"


def test_a_subagents_list_does_not_overwrite_the_plan(agent):
    agent.subagent().use("TodoWrite", {"todos": [{"content": "mine", "status": "pending"}]})
    assert stepper(agent) == HALF_DONE


@pytest.mark.parametrize(
    "tool, call, denied",
    [
        ("Bash", {"command": "cd src && /opt/bin/bellek -C . plan set mine"}, True),
        ("Bash", {"command": "bellek goal done"}, True),
        ("Bash", {"command": "env X=1 bash -c 'timeout 5 bellek plan clear'"}, True),
        ("Bash", {"command": "echo bellek plan set"}, False),
        ("mcp__bellek__plan", {"action": "clear", "session": "the parent's"}, True),
        ("Bash", {"command": "bellek plan show; echo 'bellek plan set x'"}, False),
        ("mcp__bellek__goal", {"action": "show"}, False),
    ],
)
def test_a_subagent_may_not_run_a_command_that_changes_the_plan(agent, tool, call, denied):
    assert agent.send("PreToolUse", tool_name=tool, tool_input=call) == {"context": ""}
    reply = agent.subagent().send("PreToolUse", tool_name=tool, tool_input=call)
    assert ("permissionDecision" in reply.get("hookSpecificOutput", {})) == denied


@pytest.mark.parametrize("step", ["clean up [#db:locks]", "drop the old index"])
def test_moving_to_a_step_gives_the_rules_that_it_cites_or_matches_once(agent, step):
    rule = "## [#db:locks] · measured · high · before dropping an index\nTake no lock.\n"
    agent.project.write(".bellek/rules/db.md", rule)
    agent.project.env["CLAUDE_CODE_SESSION_ID"] = agent.session
    assert "Take no lock." not in agent.run("plan", "set", "look", step)
    assert "Take no lock." in agent.run("plan", "next")
    reply = agent.use("Bash", {"command": "bellek plan next"})
    assert (reply["systemMessage"], reply["context"]) == (f"[1/2] ✓ look  ▶ {step}", "")


def test_when_the_person_moves_the_plan_the_next_hook_gives_the_agent_its_rules(agent):
    agent.project.write(".bellek/rules/db.md", "## [#db:locks] · measured · high · never\nTake no lock.\n")
    agent.run("plan", "set", "clean up [#db:locks]")
    assert "Take no lock." in agent.prompt("hello")


def test_a_plan_that_the_person_cancelled_is_not_shown_as_open(agent):
    agent.prompt("why would we cancel the plan?")
    assert stepper(agent) == HALF_DONE
    agent.prompt("Cancel the plan.")
    assert "callers" not in agent.start("compact")


def test_a_piece_of_an_id_starts_no_conversation_of_its_own(agent):
    agent.start()
    done = agent.project.run("plan", "set", "x", "--session", agent.session[:8], code=2)
    assert agent.session in done.stderr
