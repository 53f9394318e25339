"""What an older detector of secrets let through does not outlive an upgrade.

The older program is a copy of this one with two strings changed: a token's prefix, and the digest of the
source files, as an edit to the detector would change it.
"""

import json
import re
import sqlite3
import sys
from contextlib import closing

import pytest
from agents import Agent
from conftest import BELLEK, proposal_flags
from transcripts import Claude

BODY = "q7zk2mw9vb4xn8rt5lp3hd6gj1fc0syua2ei"
SECRET = "lin_api_" + BODY
pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="a changed program loses its signature")


def source_digest():
    [digest] = re.findall(rb"build-[0-9a-f]{32}", BELLEK.read_bytes())
    return digest


@pytest.fixture
def older(tmp_path):
    program = BELLEK.read_bytes().replace(source_digest(), b"build-" + b"0" * 32)
    path = tmp_path / "older"
    path.write_bytes(program.replace(b"lin_api_", b"lin_old_"))
    path.chmod(0o755)
    return path


def fill_caches(project, program):
    """Returns all that was printed."""
    talk = next(project.home.glob(".claude/projects/*/*.jsonl"))
    commands = [
        ["retrieve", "index"],
        ["retrieve", "--lexical", "ledger"],
        ["map", "--for", "ledger"],
        ["find", "ledger"],
        ["rule", "a:b"],
        ["history", "ledger"],
        ["cap", "--transcript", talk],
    ]
    return "".join(project.call(program, *command).stdout for command in commands)


def plant(project):
    project.write(
        ".bellek/wiki/ledger.md", f"---\npaths: a.py\n---\n# Ledger\n\nIt takes {SECRET} as it is.\n"
    )
    project.write(
        ".bellek/rules/r.md", f"## [#a:b] · proven · high · when {SECRET} is used\nMind the ledger.\n"
    )
    project.write("a.py", f"def ledger(a='{SECRET}'): pass\n")
    talk = Claude(project)
    talk.person(f"rotate the ledger with {SECRET}")
    talk.pad()


def cached_copies(project):
    return [path for path in project.holders_of(BODY) if project.state in path.parents]


def test_no_cache_of_an_older_detector_is_read(project, older):
    project.without_model()
    plant(project)
    assert BODY in fill_caches(project, older)
    # This detector has run here before, so only the caches' keys stand in the way.
    assert {path.parent.name for path in cached_copies(project)} >= {"cache", "cap", "history"}
    printed = fill_caches(project, BELLEK)
    assert BODY not in printed and "[redacted]" in printed
    assert project.failures() == {}


def test_a_new_detector_removes_old_caches_and_keeps_the_vectors_that_are_still_right(shop, older):
    def vectors():
        with closing(sqlite3.connect(next(shop.state.glob("cache/vectors-*.db")))) as database:
            return {key for (key,) in database.execute("SELECT key FROM vectors")}

    before = vectors()
    plant(shop)
    fill_caches(shop, older)
    shop.call(older, "report")
    planted = vectors() - before
    (shop.state / "cache" / source_digest().decode()).unlink()

    Agent(shop).prompt("hello")
    assert cached_copies(shop) == [] and not (shop.state / "report.html").exists()
    assert 0 < shop.json("retrieve", "index")["embedded_chunks"] <= len(planted)
    assert planted - vectors()


def test_text_that_an_older_detector_stored_is_redacted_when_it_is_printed(project, older):
    def hook(event, **fields):
        payload = {"hook_event_name": event, "session_id": "s1", "cwd": str(project.root), **fields}
        project.call(older, "hook", "--client", "claude", stdin=json.dumps(payload))

    project.without_model()
    project.write(
        ".bellek/wiki/wombat.md", f"# Wombat queue\nTo flush the wombat queue send {SECRET} to it.\n"
    )
    hook("UserPromptSubmit", prompt="how do I flush the wombat queue?")
    hook("Stop", last_assistant_message=f"I sent {SECRET} there.")
    project.call(older, "learnings", "add", f"The queue takes {SECRET} only.")
    hook("UserPromptSubmit", prompt=f"bellek goal set Retire {SECRET}")
    project.call(older, "plan", "set", f"Find {SECRET}", "--session", "s1")
    flags = proposal_flags(source=f"a talk about {SECRET}", type="prompt", target=".claude/commands/flush.md")
    project.call(older, "propose", *flags, stdin=f"Flush it with {SECRET}.\n")

    for command in [
        ["last"],
        ["log"],
        ["learnings", "peek"],
        ["goal", "show", "--session", "s1"],
        ["plan", "show", "--session", "s1"],
        ["audit"],
    ]:
        assert BODY in project.call(older, *command, code=None).stdout, command
        for form in [], ["--json"]:
            assert BODY not in project.run(*command, *form, code=None).stdout, command
    assert "problem" not in project.check("state")
