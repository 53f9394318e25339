"""What the person rewound past is gone from the cap, the history, the plan and the goal."""

import re

import pytest
from agents import Agent
from conftest import wait_for
from transcripts import CLIENTS, Claude, Codex

every_client = pytest.mark.parametrize("client", CLIENTS)


def say(talk, *messages):
    for message in messages:
        talk.person(message)
        talk.agent("Understood.")


def messages(talk):
    return re.findall(r"^#\d+ Person: (.*)", talk.cap(), re.M)


def found(project, query):
    return [hit["turn"] for hit in project.json("history", query)["hits"]]


@every_client
def test_each_rewind_takes_back_its_turns_and_no_others(project, client):
    talk = client(project)
    say(talk, "one", "two", "three")
    talk.rewind(2)
    say(talk, "four", "five")
    assert messages(talk) == ["one", "four", "five"]
    talk.rewind(1)
    say(talk, "six")
    assert messages(talk) == ["one", "four", "six"]
    assert "six" in talk.cap("--turn", "3")
    talk.rewind(3)
    say(talk, "seven")
    assert messages(talk) == ["seven"]


@every_client
def test_the_abandoned_work_goes_too_and_what_it_had_undone_returns(project, client):
    talk = client(project)
    talk.person("Tidy the invoices.")
    talk.todos({"round the totals": "pending"})
    talk.agent("Begun.")
    talk.person("Cancel the plan.")
    talk.todos({"drop the aardvark table": "pending"})
    talk.edit("aardvark.sql")
    talk.run("make aardvark", "no such target", 2)
    talk.agent("I decided on the aardvark.")
    talk.rewind(1)
    say(talk, "Add a test.")
    assert "aardvark" not in talk.cap() and "round the totals" in talk.cap()


@every_client
def test_a_saved_cap_and_an_index_from_before_the_rewind_are_made_again(project, client):
    talk = client(project)
    say(talk, "Tidy the invoices.", "Always drop the aardvark table.")
    talk.pad()
    assert "aardvark" in talk.cap() and found(project, "aardvark") == [2]
    wait_for(lambda: list(project.state.glob("cache/cap/*.cap")))
    talk.rewind(1)
    say(talk, "Mind the rounding.")
    for _ in range(2):
        assert messages(talk) == ["Tidy the invoices.", "Mind the rounding."]
        assert [found(project, word) for word in ("invoices", "aardvark", "rounding")] == [[1], [], [2]]


@every_client
def test_a_rewind_may_cross_a_compaction(project, client):
    talk = client(project)
    say(talk, "one", "two")
    talk.compact("A summary.")
    say(talk, "three")
    talk.rewind(2)
    say(talk, "four")
    assert messages(talk) == ["one", "four"]


def test_a_compaction_that_the_person_asks_for_may_be_the_first_sign_of_a_rewind(project):
    talk = Claude(project)
    say(talk, "one", "two")
    talk.rewind(1)
    talk.compact("A summary.", "manual")
    assert messages(talk) == ["one"]


@pytest.mark.parametrize("old", [0, 1])
def test_a_message_that_hangs_on_an_old_attachment_after_a_compaction_is_no_rewind(project, old):
    talk, attachments = Claude(project), []

    def attach():
        talk.link(type="attachment", attachment={"type": "environment"})
        attachments.append(talk.parent)

    talk.person("one")
    attach()
    talk.agent("Done.")
    talk.compact("A summary.")
    attach()
    say(talk, "two")
    talk.compact("Another.")
    talk.parent = attachments[old]
    say(talk, "three")
    assert messages(talk) == ["one", "two", "three"]
    talk.rewind(1)
    say(talk, "four")
    assert messages(talk) == ["one", "two", "four"]


def test_the_person_may_return_to_a_branch_that_they_had_left(project):
    talk = Claude(project)
    say(talk, "one", "two")
    left = talk.parent
    talk.rewind(1)
    say(talk, "three")
    talk.parent = left
    say(talk, "four")
    assert messages(talk) == ["one", "two", "four"]


def test_codex_may_go_on_in_a_new_file(project):
    talk = Codex(project)
    say(talk, "Tidy the invoices.")
    base = {"thread_id": talk.session, "end_byte_offset": talk.path.stat().st_size}
    say(talk, "Always drop the aardvark table.")
    assert found(project, "aardvark") == [2]
    talk.path = talk.path.with_name(f"{talk.path.stem}_01a2d72a-f954-7313-8aa4-74d7dab54fe8.jsonl")
    meta = {"id": talk.session, "cwd": str(project.root), "history_base": base}
    talk.write(type="session_meta", payload=meta)
    say(talk, "Mind the rounding.")
    assert messages(talk) == ["Tidy the invoices.", "Mind the rounding."]
    assert [found(project, word) for word in ("invoices", "aardvark", "rounding")] == [[1], [], [2]]


@pytest.fixture
def talk(project):
    project.without_model()
    project.commit()
    return Claude(project)


@pytest.fixture
def agent(talk):
    return Agent(talk.project, session=talk.session, transcript_path=str(talk.path))


def test_the_steps_that_only_an_abandoned_turn_made_leave_the_plan(talk, agent):
    def add(*steps):
        talk.run("bellek plan add " + " ".join(f"'{step}'" for step in steps))
        agent.run("plan", "add", *steps)

    talk.person("Tidy the invoices.")
    add("round the totals")
    talk.person("Drop the old table too.")
    add("drop the aardvark table", "write a test")
    talk.rewind(1)
    talk.person("Only add a test.")
    talk.todos({"write a test": "pending"})
    assert "aardvark" not in agent.start("compact")
    assert agent.json("plan", "show")["stepper"] == "[0/2] ▶ round the totals  ○ write a test"


@pytest.mark.parametrize("turns, status", [(1, "open"), (2, "ended")])
def test_a_goal_ends_if_the_person_rewound_past_it(talk, agent, turns, status):
    say(talk, "Hello.", "bellek goal set drop every table", "Start with the aardvark.")
    agent.prompt("bellek goal set drop every table")
    talk.rewind(turns)
    say(talk, "Add a test.")
    assert bool(agent.stop()["order"]) == (status == "open")
    assert agent.json("goal", "show")["status"] == status
