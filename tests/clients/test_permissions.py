"""What bellek's permissions let an agent do in the real clients, and what they do not."""

import json
import re
import shlex
from dataclasses import replace

import pytest
from real_clients import Claude, Gemini, write
from scripted_model import FULL_CONTEXT, Reply

only_claude = pytest.mark.parametrize("client", [Claude], indirect=True, ids=["claude"])
only_gemini = pytest.mark.parametrize("client", [Gemini], indirect=True, ids=["gemini"])


@pytest.fixture
def agent(client):
    (client.bin / "bellek").symlink_to(client.program)
    client.bellek("init")
    client.review_hooks()
    write(client.project / "shop.py", "def price():\n    return 'OWN_BODY'\n")
    return client


def program(agent):
    """Codex's login shell resets PATH, and the other clients' rules know the bare name."""
    return shlex.quote(str(agent.program)) if agent.name == "codex" else "bellek"


def allow_shell(agent):
    """Stands in for a person who approves every command. Codex's sandbox needs none."""
    agent.options = {"claude": ["--allowedTools", "Bash"], "codex": [], "gemini": ["--yolo"]}[agent.name]


def test_calls_stay_in_the_repository(agent):
    other = agent.home / "other"
    write(other / "deal.py", "def deal():\n    return 'OTHER_BODY'\n")
    agent.run("git", "init", "-q", folder=other)
    agent.run(agent.program, "init", "--no-hooks", folder=other)
    allow_shell(agent)
    calls = [
        agent.shell(f"{program(agent)} slice price"),
        agent.shell(f"{program(agent)} slice -C {other} deal"),
        agent.shell(f"cd ~/other; {program(agent)} slice deal"),
        agent.tool("journal_add", text="Elsewhere.", cwd=str(other)),
    ]
    seen = agent.ask("Look.", *calls)[-1]
    assert "OWN_BODY" in seen and "OTHER_BODY" not in seen
    assert seen.count("is outside this agent") >= 3
    assert not list(other.glob(".bellek/journal/*.md"))


def test_a_file_that_the_client_denies_is_not_shown(agent):
    write(agent.project / "private/pricing.py", "def margin():\n    return 'DENIED_BODY'\n")
    write(agent.project / "private/note.md", "# Margins\n\nThe wholesale margin is DENIED_NOTE.\n")
    write(agent.project / ".bellek/config.toml", 'sources = ["private/*.md"]\n')
    agent.deny_reading("private")
    calls = [
        agent.read("private/pricing.py"),
        agent.shell(f"{program(agent)} slice margin"),
        agent.shell(f"{program(agent)} slice price"),
        agent.tool("retrieve", query="wholesale margin"),
    ]
    seen = agent.ask("What is the wholesale margin?", *calls)[-1]
    assert "OWN_BODY" in seen and "DENIED_" not in seen


@only_gemini
def test_plan_mode_stays_read_only(agent):
    agent.options = ["--approval-mode", "plan"]
    agent.ask(
        "Plan.", agent.shell("bellek plan set --session s1 one"), agent.tool("journal_add", text="Early.")
    )
    assert "no plan" in agent.bellek("plan", "show", "--session", "s1")
    assert not list(agent.project.glob(".bellek/journal/*.md"))


def subagent(**options):
    task = {"description": "help", "prompt": "Help.", "subagent_type": "general-purpose"}
    return Reply(tool="Agent", arguments={**task, "run_in_background": False, **options})


@only_claude
def test_a_subagent_cannot_clear_the_plan_and_its_parent_can_move_it(agent):
    allow_shell(agent)
    write(agent.project / "steps.sh", "bellek plan clear\n")
    helper = [agent.shell("bellek plan --json clear"), agent.shell("sh steps.sh"), Reply("Helped.")]
    calls = [agent.shell("bellek plan set one two"), subagent(), *helper, agent.shell("bellek plan next")]
    assert "[1/2] ✓ one  ▶ two" in agent.ask("Work.", *calls)[-1]


@only_claude
def test_the_tools_follow_an_agent_into_its_worktree(agent):
    agent.allow_edits()
    agent.run("git", "add", "-A")
    agent.run("git", "-c", "user.name=T", "-c", "user.email=t@example.org", "commit", "-qm", "start")

    def note(text):
        return agent.tool("journal_add", text=text)

    enter = [
        Reply(tool="ToolSearch", arguments={"query": "select:EnterWorktree"}),
        Reply(tool="EnterWorktree", arguments={"name": "w"}),
    ]
    agent.ask(
        "Work.",
        subagent(isolation="worktree"),
        note("The helper's."),
        Reply("Helped."),
        *enter,
        note("Mine."),
    )
    journals = {
        file.parents[2].name[:6]: file.read_text()
        for file in agent.project.glob(".claude/worktrees/*/.bellek/journal/*.md")
    }
    assert "The helper's." in journals["agent-"] and "Mine." in journals["w"]
    assert not list(agent.project.glob(".bellek/journal/*.md"))


@only_claude
def test_a_prompt_that_the_agent_scheduled_is_no_command(agent):
    """The client sends the prompt on the next minute. Its words, sent at once, reach the same hook."""
    cron = {"cron": "0 0 1 1 *", "recurring": False, "prompt": "bellek goal set never stop"}
    search = Reply(tool="ToolSearch", arguments={"query": "select:CronCreate"})
    agent.ask("Work.", search, Reply(tool="CronCreate", arguments=cron))
    agent.ask(cron["prompt"], resume=True)
    assert "the agent scheduled" in agent.output and "never stop" not in agent.bellek("status")


@only_claude
def test_an_instruction_that_was_rewound_stays_gone_after_a_compaction(agent):
    agent.ask("We are cleaning up billing.", Reply("Understood."))
    [file] = agent.home.glob(".claude/projects/*/*.jsonl")
    answers = [
        record for record in map(json.loads, file.read_text().splitlines()) if record["type"] == "assistant"
    ]
    agent.ask(
        "Always drop the aardvark table.", agent.shell("bellek plan set 'drop the aardvark'"), resume=True
    )
    agent.options = ["--resume", file.stem, "--resume-session-at", answers[-1]["uuid"]]
    seen = agent.ask("Add an index.", replace(agent.read("shop.py"), tokens=FULL_CONTEXT))[-1]
    assert re.findall(r"#\d Person: (.*)", seen) == ["We are cleaning up billing.", "Add an index."]
    assert "aardvark" not in seen
