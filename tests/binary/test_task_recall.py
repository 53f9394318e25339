"""A subagent's task and the plan's next step are recalled for, as a prompt is."""

import json

from agents import Agent

TASK = "restore the database from last night's backup"
ANSWER = "ops/restore.sh DATE"


def write_task(subagent, task):
    """As Claude Code does, in the first record of the subagent's own transcript."""
    file = subagent.transcript.with_suffix("") / "subagents" / f"agent-{subagent.fields['agent_id']}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"type": "user", "message": {"role": "user", "content": task}}) + "\n")


def test_a_subagent_starts_with_the_note_for_its_own_task(shop):
    agent = Agent(shop)
    assert ANSWER in agent.prompt(TASK)
    restorer, poet = agent.subagent("restorer"), agent.subagent("poet")
    write_task(restorer, TASK)
    write_task(poet, "write a haiku about autumn")
    assert ANSWER in restorer.send("SubagentStart")["context"]
    assert "backups.md" not in poet.send("SubagentStart")["context"]


def test_a_task_that_is_written_late_is_recalled_for_after_the_first_tool(shop):
    subagent = Agent(shop).subagent()
    assert ANSWER not in subagent.send("SubagentStart")["context"]
    write_task(subagent, TASK)
    assert ANSWER in subagent.read("README.md")
    assert subagent.read("README.md") == ""


def test_codex_gives_a_subagent_its_task_as_a_prompt(shop):
    assert ANSWER in Agent(shop, "codex").subagent().prompt(TASK)


def test_a_step_gets_its_note_when_the_plan_reaches_it(shop):
    agent = Agent(shop)
    agent.run("plan", "set", "write a haiku about autumn", TASK)
    assert agent.use("Bash", {"command": "bellek plan set"})["context"] == ""
    agent.run("plan", "next")
    assert ANSWER in agent.use("Bash", {"command": "bellek plan next"})["context"]
    assert "the plan's step" in shop.run("last").stdout
