"""What git, SQLite, the clients and MCP really do, where that is not the usual case."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from agents import Agent
from conftest import BELLEK
from rpc import exchange
from transcripts import Claude, Codex, Gemini

CONFIG = """
[color]
ui = always
[core]
quotepath = true
abbrev = 4
splitIndex = true
[format]
pretty = oneline
[i18n]
logOutputEncoding = UTF-16
[log]
follow = true
showRoot = false
decorate = full
showSignature = true
diffMerges = off
[diff]
noprefix = true
mnemonicPrefix = true
renames = copies
context = 9
interHunkContext = 99
relative = true
[status]
short = true
branch = true
showStash = true
showUntrackedFiles = no
[user]
name = "dev" ; at work
"""
SOURCE = "def a():\n    return 1\ndef b():\n    return 2\ndef c():\n    return 3\n"


def sha256(project):
    shutil.rmtree(project.root / ".git")
    project.git("init", "-qb", "main", "--object-format=sha256")


def reftable(project):
    shutil.rmtree(project.root / ".git")
    if project.call("git", "init", "-qb", "main", "--ref-format=reftable", code=None).returncode:
        pytest.skip("needs git 2.45")


def worktree_of_a_bare_repository(project):
    project.git("commit", "-qm", "start", "--allow-empty")
    project.git("clone", "-q", "--bare", ".", "../hub.git")
    project.git("worktree", "add", "-q", "../tree", "main", cwd=project.scratch / "hub.git")
    project.root = project.scratch / "tree"


def another_owner_trusted_by_the_environment(project):
    project.git("config", "filter.lfs.clean", "absent")
    project.env.update(GIT_TEST_ASSUME_DIFFERENT_OWNER="1", GIT_CONFIG_COUNT="1")
    project.env.update(GIT_CONFIG_KEY_0="safe.directory", GIT_CONFIG_VALUE_0="*")


def unusual_settings(project):
    project.write(project.home / ".gitconfig", project.read(project.home / ".gitconfig") + CONFIG)
    project.write(".gitattributes", "*.md -diff\n")
    project.env.update(GIT_DIFF_OPTS="-u9", GIT_GLOB_PATHSPECS="1")


@pytest.mark.parametrize(
    "arrange",
    [
        unusual_settings,
        sha256,
        reftable,
        worktree_of_a_bare_repository,
        another_owner_trusted_by_the_environment,
    ],
)
def test_any_repository_gives_the_same_answers(bare, arrange):
    bare.without_model()
    arrange(bare)
    bare.run("init", "--no-hooks", "--no-model")
    bare.write("ödeme.py", SOURCE)
    page = bare.promote("Quokkas smile.")
    assert bare.json("why", page)["approved_by"] == "dev"
    bare.commit()

    bare.write("ödeme.py", SOURCE.replace("1", "7").replace("3", "9"))
    assert "`ödeme.py` · 6 ln · 1 commit/90d · edited" in bare.run("map").stdout
    assert [symbol["name"] for symbol in bare.json("blast", "--diff")["symbols"]] == ["a", "c"]

    agent = Agent(bare)
    assert [bool(agent.edit(page)[0]) for _ in range(2)] == [True, False]
    bare.write(page, "Quokkas frown.\n")
    bare.git("add", page)
    assert bare.json("why", page)["unreviewed"]
    bare.commit()
    bare.git("update-index", "--split-index")
    assert not bare.json("why", page)["unreviewed"]

    shutil.rmtree(bare.root / ".bellek/journal")
    assert bare.check("journal") == ""  # a commit holds the entry, so it is not lost
    assert "append-only" in bare.run("check", "--base", "HEAD", code=1).stdout


def test_a_repository_that_git_distrusts_is_mapped_and_the_remedy_named(bare):
    bare.write("a.py", SOURCE)
    bare.commit()
    bare.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
    answer = bare.json("map")
    assert answer["files"][0]["path"] == "a.py" and "safe.directory" in answer["skipped"][0]
    assert "safe.directory" in bare.run("blast", "--diff", code=1).stderr


@pytest.mark.parametrize("has_log", [True, False])
def test_the_state_can_be_read_in_a_folder_that_cannot_be_written(project, has_log):
    unshare = shutil.which("unshare")
    if not unshare or subprocess.run([unshare, "-rm", "true"], check=False).returncode:
        pytest.skip("needs a mount namespace")
    project.run("learnings", "add", "Quokkas smile.")
    if not has_log:
        with closing(sqlite3.connect(project.state / "state.db")) as database:
            database.execute("PRAGMA wal_checkpoint")
    assert (project.state / "state.db-wal").exists() == has_log
    script = (
        f'{shutil.which("mount")} --bind -o ro .git .git && "$0" learnings peek && ! "$0" learnings add x'
    )
    assert "Quokkas smile." in project.call(unshare, "-rm", "/bin/sh", "-c", script, BELLEK).stdout


@pytest.mark.parametrize(
    ("output", "has_failed"),
    [
        ("Output: FAIL\nExit Code: 2\nProcess Group PGID: 7", True),
        ("Output: (empty)\nSignal: 11\nProcess Group PGID: 7", True),
        ("Command was automatically cancelled because it exceeded the timeout of 5.0 minutes.", True),
        ("Output: an old log\nExit Code: 1\nall is well now\nProcess Group PGID: 7", False),
    ],
)
def test_how_a_command_of_geminis_ended(bare, output, has_failed):
    talk = Gemini(bare)
    wrapped = f'<untrusted_context source="shell">\n{output}\n</untrusted_context>'
    talk.tool("run_shell_command", {"command": "make"}, wrapped)
    assert (f"$ make\n  {output[:12]}" in talk.cap()) == has_failed


def test_codexs_older_shell_tools(bare):
    talk = Codex(bare)
    talk.tool("shell_command", {"command": "make a"}, "Exit code: 1\nWall time: 0.1 seconds\nOutput:\nFAIL a")
    for name, code, output in ("b", 2, "FAIL b"), ("c", 0, "an old log says Exit code: 1"):
        answer = json.dumps({"output": output, "metadata": {"exit_code": code, "duration_seconds": 0.1}})
        talk.tool("shell", {"command": ["bash", "-lc", f"make {name}"]}, answer)
    cap = talk.cap()
    assert "$ make a\n  FAIL a" in cap and "$ make b\n  FAIL b" in cap and "$ make c\n  " not in cap


def test_a_note_beside_an_answer_to_codex(bare):
    talk = Codex(bare)
    talk.ask("Which queue?", "user_note: keep Redis")
    assert "answering: keep Redis\n" in talk.cap()


def test_only_the_feedback_on_claudes_plan_is_the_persons(bare):
    talk = Claude(bare)
    lead, hint = (
        "\n\nUser feedback on this plan: ",
        "\n\nIf you need specific details from before exiting plan mode",
    )
    plan = f"Step one{lead}quoted by the agent"
    for ending in f"{hint}, read x{lead}go slowly", f"{lead}test first{hint}, read x":
        talk.record("user", f"Implement the following plan:\n\n{plan}{ending}", planContent=plan)
    said = [line.partition("Person: ")[2] for line in talk.cap().splitlines() if "Person: " in line]
    assert said == ["go slowly", "test first"] and "specific details" not in talk.cap()


def test_an_mcp_requests_id_is_a_string_or_an_integer(bare):
    ids = [0, "", -1, 2**60, None, 1.5, [1], True]
    replies = exchange(bare, *({"id": each, "method": "ping"} for each in ids))
    assert [reply["id"] for reply in replies if "result" in reply] == ids[:4]
    assert [reply["error"]["code"] for reply in replies[4:]] == [-32600] * 4
