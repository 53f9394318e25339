"""Briefings, and what agents know of each other."""

import random

import pytest
from agents import CLIENTS, Agent
from conftest import wait_for


def size(text):
    return len(text.encode())


@pytest.fixture
def busy(project):
    """A store with much of everything."""
    project.without_model()
    project.write(".bellek/memory.md", "".join(f"- Invariant {n}: never çöz twice.\n" for n in range(12)))
    decision = "## [2026-11-{0:02}] Choice {0}\n- **Context**: slow\n- **Decision**: cache {0}\n\n"
    project.write(".bellek/decisions.md", "".join(decision.format(day) for day in range(1, 29)))
    for day in range(1, 4):
        entries = "".join(f"- topic: entry {day}.{n} {'söz ' * 40}\n" for n in range(200 if day < 3 else 2))
        project.write(f".bellek/journal/2026-12-0{day}.md", f"# 2026-12-0{day}\n\n{entries}")
    project.write(
        ".bellek/tasks.md", "# Tasks\n- [x] shipped\n" + "".join(f"- [ ] task {n}\n" for n in range(90))
    )
    project.write(".bellek/backlog.md", "# Backlog\n- a\n  - detail\n- [x] b\n- c\n- d\n")
    project.write("src/core.py", "def engine():\n    pass\n")
    project.write("src/main.py", "from core import engine\n")
    return project


def test_the_session_briefing_holds_some_of_everything_within_3000_bytes(busy):
    assert "src/core.py" not in busy.run("session-start").stdout
    busy.run("map")
    agent = Agent(busy)
    text = agent.start()
    assert size(text) <= 3000 and agent.run("session-start") == text + "\n"
    wanted = [
        "Invariant 11",
        "Choice 28",
        "entry 3.1",
        "entry 3.0",
        "entry 2.199",
        "task 0",
        "Backlog: 3 items",
    ]
    for part in *wanted, "rest is in .bellek/tasks.md", "`src/core.py`", "slice", agent.session:
        assert part in text
    assert "shipped" not in text and "Choice 1\n" not in text


def test_session_start_has_the_map_made_for_the_next_one(busy):
    del busy.env["BELLEK_NO_INDEX"]
    wait_for(lambda: "src/core.py" in Agent(busy).start())
    busy.wait_until_indexed()


def test_an_invariant_is_cut_only_with_a_word_and_after_all_else(busy):
    rng = random.Random(6)
    for count in [*rng.sample(range(20, 90), 8), 400]:
        busy.write(
            ".bellek/memory.md", "".join(f"- Kural {n}: {'ğ' * rng.randrange(30)}.\n" for n in range(count))
        )
        budget = rng.randrange(100, 4000)
        for text, limit in [
            (Agent(busy).start(), 3000),
            (Agent(busy).subagent().send("SubagentStart")["context"], 1200),
            (busy.run("dump", "--budget", str(budget)).stdout, budget),
        ]:
            assert size(text) <= limit
            assert (f"Kural {count - 1}:" in text) != ("rest is in .bellek/memory.md" in text)


def test_a_rejected_journal_entry_is_not_briefed(project):
    entry = project.json("journal", "add", "The quokka exporter drops labels")
    assert "quokka" in Agent(project).start()
    candidate = project.propose("The quokka exporter drops labels.\n", source=f"journal {entry['id']}")
    project.type(f"reject {candidate['id']} --reason one-off")
    assert "drops labels" not in Agent(project).start()


def test_dump_adds_bodies_activity_and_a_fresh_map(busy):
    agent = Agent(busy)
    agent.edit("src/main.py")
    agent.stop("Renamed the engine.")
    text = busy.run("dump").stdout
    for part in "Invariant 11", "Decision: cache 28", "task 89", "Renamed the engine.", "def engine()":
        assert part in text
    assert "Renamed" not in Agent(busy).start()


def test_the_log_says_who_did_what_where_and_with_what_outcome(project):
    project.commit()
    project.git("worktree", "add", "-q", "../side")
    one, two = Agent(project), Agent(project, "codex", project.scratch / "side")
    one.edit("a.py")
    one.subagent().edit("b.py")
    one.stop("Fixed both. <!-- learning: private -->")
    two.edit("c.py")
    assert [(t["client"], t["worktree"], t["files"], t["outcome"]) for t in project.json("log")] == [
        ("codex", str(two.cwd), ["c.py"], ""),
        ("claude", str(project.root), ["a.py", "b.py"], "Fixed both."),
    ]
    assert len(one.json("log")) == len(project.json("log", "--limit", "1")) == 1


def test_status_shows_each_live_agent(project):
    one, two = Agent(project), Agent(project, "gemini")
    one.prompt("bellek goal set ship it")
    one.run("plan", "set", "build", "ship")
    one.edit("a.py")
    two.stop("Nothing to do.")
    text = project.run("status").stdout
    for part in one.session, "ship it", "▶ build", "editing a.py", two.session, "Nothing to do.":
        assert part in text
    assert {agent["state"] for agent in project.json("status")["agents"]} == {"working", "waiting"}


@pytest.mark.parametrize("client", CLIENTS)
def test_an_agent_is_told_once_that_another_just_edited_a_file(project, client):
    project.commit()
    project.git("worktree", "add", "-q", "../side")
    first, second = Agent(project), Agent(project, client)
    first.edit("a.py")
    assert first.edit("a.py") == first.subagent().edit("a.py") == ("", "")
    assert Agent(project, client, project.scratch / "side").edit("a.py") == second.edit("b.py") == ("", "")
    denial, context = second.edit("a.py")
    assert denial == "" and context.count("another agent in this worktree edited a.py") == 1
    assert second.edit("a.py") == ("", "")
