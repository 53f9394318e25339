"""A goal sends the agent on at Stop, until it is done, paused, out of budget or stalled."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from agents import CLIENTS, Agent
from conftest import TOKEN

GOAL = 'make the user\'s "slow" tests pass'
INTERRUPT = {"type": "user", "message": {"role": "user", "content": "[Request interrupted by user]"}}


def under_goal(project, client="claude"):
    project.without_model()
    agent = Agent(project, client)
    assert GOAL in agent.prompt(f"bellek goal set {GOAL}")
    return agent


@pytest.fixture
def agent(project):
    project.commit()
    return under_goal(project)


def status(agent):
    return agent.json("goal", "show")["status"]


def let_hours_pass(project, hours):
    with closing(sqlite3.connect(project.state / "state.db")) as database, database:
        for table in "goals", "presence":
            database.execute(f"UPDATE {table} SET at = at - ?", [hours * 3600])


@pytest.mark.parametrize("client", CLIENTS)
def test_it_sends_its_own_agent_on_with_the_stepper_until_it_is_done(project, client):
    agent = under_goal(project, client)
    agent.run("plan", "set", "find", "fix")
    order = agent.stop()["order"]
    assert GOAL in order and "[0/2] ▶ find  ○ fix" in order
    assert Agent(project, client).stop()["order"] == ""
    assert agent.subagent().send("SubagentStop", last_assistant_message="done") == {"context": ""}
    agent.run("goal", "done")
    assert agent.stop()["order"] == ""


def test_only_a_person_sets_one(project):
    agent = Agent(project)
    agent.run("goal", "set", "x", code=1)
    agent.subagent().prompt("bellek goal set x")
    agent.prompt("<task-notification>bellek goal set x</task-notification>")
    agent.prompt("please run bellek goal set x")
    assert status(agent) == "none"
    assert "Goal (open" in project.at_terminal("goal", "set", "ship", "it", "--session", agent.session)


def test_three_continuations_that_change_nothing_end_it(agent):
    for _ in range(3):
        agent.project.write("same.txt", "written again")
        assert agent.stop()["order"]
    last = agent.stop()
    assert last["order"] == "" and "stalled" in last["systemMessage"]
    assert "stalled" in agent.run("goal", "show") and "stalled" in agent.run("log")
    agent.run("goal", "resume", code=1)


@pytest.mark.parametrize("change", ["tracked", "untracked", "ignored", "commit", "step", "no git"])
def test_any_progress_keeps_it_going(agent, change):
    project = agent.project
    project.write(".git/info/exclude", "ignored\n")
    agent.run("plan", "set", *"abcdefg")
    if change == "no git":
        shutil.rmtree(project.root / ".git")
        agent = under_goal(project)
    for turn in range(6):
        if change == "commit":
            project.git("commit", "-qm", str(turn), "--allow-empty")
        elif change == "step":
            agent.run("plan", "next")
        else:
            project.write("AGENTS.md" if change == "tracked" else change, str(turn))
        if change == "ignored":
            agent.edit("ignored")
        assert agent.stop()["order"]


def test_it_ends_at_its_budget_of_continuations_which_a_project_can_only_lower(project):
    project.write(".bellek/config.toml", "goal_continuations = 2\ngoal_hours = 999\n")
    agent = under_goal(project)
    assert agent.json("goal", "show")["seconds_limit"] == 12 * 3600
    assert agent.stop()["order"] and agent.stop()["order"]
    assert "budget of 2 continuations" in agent.stop()["systemMessage"]


def test_it_ends_after_twelve_hours_not_counting_a_pause(agent):
    assert agent.json("goal", "show")["continuation_limit"] == 200
    let_hours_pass(agent.project, 11)
    agent.run("goal", "pause")
    let_hours_pass(agent.project, 8)
    agent.prompt("continue")
    assert agent.stop()["order"]
    let_hours_pass(agent.project, 1)
    assert "budget of 12 hours" in agent.stop()["systemMessage"]


@pytest.mark.parametrize(
    "prompt, resumes",
    [
        ("continue", True),
        ("Devam!", True),
        ("DEVAM ET lütfen", True),
        ("Use Postgres. Go on.", True),
        ("Continue with option B", True),
        ("postgres olsun, devam", True),
        ("what does this keyword do: continue", False),
        ("In Python, continue", False),
        ("what time is it?", False),
        ("should I continue?", False),
        ("do not continue", False),
        ("devam etme", False),
        ("why does the loop continue", False),
    ],
)
def test_a_pause_waits_for_the_word_to_go_on(agent, prompt, resumes):
    assert "paused: which database?" in agent.run("goal", "pause", "--reason", "which database?")
    assert agent.stop()["order"] == ""
    agent.prompt(prompt)
    assert bool(agent.stop()["order"]) == resumes


def test_an_interrupt_pauses_it_and_a_word_in_mid_turn_does_not(agent):
    agent.prompt("also keep the old name")
    assert agent.stop()["order"]
    agent.record(INTERRUPT)
    assert "paused" in agent.send("UserPromptSubmit", prompt="what is this file?")["systemMessage"]
    assert agent.stop()["order"] == ""
    assert GOAL in agent.prompt("devam")
    assert agent.stop()["order"]


def test_it_waits_for_background_tasks_at_no_cost(agent):
    for _ in range(5):
        assert agent.stop(background_tasks=[{"id": "a", "type": "shell", "status": "running"}])["order"] == ""
    assert "1 of 200" in agent.stop(background_tasks=[])["order"]


def test_neither_a_neighbours_edits_nor_the_journal_is_progress(agent):
    neighbour, orders = Agent(agent.project), []
    for turn in range(4):
        agent.project.write("theirs.txt", str(turn))
        neighbour.edit("theirs.txt")
        agent.project.run("journal", "add", f"Still stuck, turn {turn}")
        orders.append(bool(agent.stop()["order"]))
    assert orders == [True, True, True, False]


@pytest.mark.parametrize("has_store", [False, True])
def test_it_follows_an_agent_that_has_left_the_project(agent, has_store):
    project = agent.project
    project.env["CLAUDE_PROJECT_DIR"] = str(project.root)
    project.git("init", "-q", "vendor/lib")
    agent.cwd = project.root / "vendor/lib"
    if has_store:
        project.run("init", "--no-hooks", "--no-model", cwd=agent.cwd)
    assert GOAL in agent.start("compact")
    assert f"goal done --session {agent.session} -C {project.root}`" in agent.stop()["order"]


@pytest.mark.parametrize("word", ["clear", "stop"])
def test_the_person_can_drop_it(agent, word):
    agent.prompt(f"bellek goal {word}")
    assert agent.stop()["order"] == "" and status(agent) == "ended"


def test_it_yields_to_the_clients_own_goal(agent):
    agent.record({"type": "attachment", "attachment": {"type": "goal_status", "met": False}})
    assert agent.stop()["order"] == ""
    agent.record({"type": "attachment", "attachment": {"type": "goal_status", "met": True}})
    assert agent.stop()["order"]


def test_a_continuation_that_cannot_be_counted_is_not_made(agent):
    with closing(sqlite3.connect(agent.project.state / "state.db", isolation_level=None)) as database:
        database.execute("BEGIN IMMEDIATE")
        assert agent.stop()["order"] == ""
    assert agent.stop()["order"]


def test_a_secret_in_a_goal_or_a_step_is_not_kept(project):
    agent = Agent(project)
    agent.prompt(f"bellek goal set deploy with {TOKEN}")
    agent.run("plan", "set", f"log in with {TOKEN}")
    assert agent.stop(f"I used {TOKEN}")["order"].count("[redacted]") == 2
    assert project.holders_of(TOKEN) == []
