"""Input past a stated limit is refused or skipped in bounded memory; and what is old is pruned."""

import json
import os
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from agents import Agent
from conftest import BELLEK, use_two_cores

MB = 1 << 20
YEAR = 366 * 24 * 3600


def confined(project, *args, stdin="", code=0):
    """In 400 MB of address space, as `ulimit -v` would have it."""

    def confine():
        use_two_cores()
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_AS, (400 * MB, 400 * MB))

    return project.run(*args, stdin=stdin, code=code, preexec_fn=confine)


def confined_hook(project, event, **fields):
    payload = json.dumps({"hook_event_name": event, "session_id": "s", **fields})
    return confined(project, "hook", "--client", "claude", stdin=payload).stdout


def write_sparse(project, path, size):
    file = project.write(path, "start\n")
    os.truncate(file, size)
    return file


@pytest.fixture
def small(project):
    project.without_model()
    project.write(".bellek/wiki/quokka.md", "# Quokka\nThe quokka exporter listens on port 9101.\n")
    project.write("src/a.py", "def alive():\n    pass\n")
    return project


@pytest.mark.parametrize("path", ["wiki/huge.md", "rules/huge.md", "memory.md", "journal/2027-01-01.md"])
def test_a_page_of_gigabytes_is_skipped_and_named(small, path):
    write_sparse(small, f".bellek/{path}", 5000 * MB)
    assert "9101" in confined_hook(small, "UserPromptSubmit", prompt="quokka exporter port")
    assert "bellek keeps" in confined_hook(small, "SessionStart", source="startup")
    assert f"{path} is larger than the limit" in confined(small, "doctor", code=1).stdout


@pytest.mark.parametrize(
    "text",
    [
        "> " * 200_000,
        "[" * 400_000,
        "- " * 200_000,
        "---\na: " + "[" * 30_000 + "\n---\n",
        "---\na0: &a0 [x, x]\n"
        + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 99))
        + "---\n",
        "## [#a] · x · low · y\npaths: " + "{a,b}" * 150 + ", " + "**/*a" * 150 + "\n",
        "".join(f"## [#r{n}] · x · low · y\n[#r{n + 1}]\n" for n in range(20_000)),
        "<!-- provenance {a: b} -->\n" * 30_000,
        "password " * 100_000,
    ],
    ids=["quotes", "brackets", "lists", "yaml", "aliases", "globs", "chain", "provenances", "keywords"],
)
def test_a_page_that_nests_or_multiplies_stops_nothing(small, text):
    small.write(".bellek/rules/odd.md", text)
    assert "9101" in confined_hook(small, "UserPromptSubmit", prompt="quokka exporter port [#r0]")
    confined_hook(
        small, "PostToolUse", tool_name="Read", tool_input={"file_path": f"{small.root}/{'a' * 99}"}
    )
    assert confined(small, "check", code=None).returncode in (0, 1)


def test_folders_nested_past_the_limit_are_named(small):
    small.write(".bellek/wiki/" + "d/" * 70 + "deep.md", "Deep.\n")
    assert "limit of 64 nested folders" in small.check("page")


def test_a_store_past_the_limit_is_named(small):
    for number in range(50_001):
        os.close(os.open(f"{small.root}/.bellek/wiki/{number}.md", os.O_CREAT))
    assert "limit of 50000 pages" in confined(small, "status").stdout


@pytest.mark.parametrize("size, failures", [(60 * MB, {}), (70 * MB, {"payload": 1})])
def test_a_prompt_is_taken_up_to_the_limit(small, size, failures):
    small.write(".bellek/config.toml", 'model = "none"\n')
    payload = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "word " * (size // 5)})
    confined(small, "hook", "--client", "claude", stdin=payload)
    assert small.failures() == failures


@pytest.mark.parametrize("command", [["learnings", "add"], ["journal", "add"], ["propose"], ["import", "-"]])
def test_endless_input_is_refused(small, command):
    with subprocess.Popen(["yes"], stdout=subprocess.PIPE) as source:
        options = {"capture_output": True, "text": True, "cwd": small.root, "env": small.env, "timeout": 60}
        done = subprocess.run([BELLEK, *command], stdin=source.stdout, **options)
        source.kill()
    assert done.returncode == 1 and "larger than the limit" in done.stderr


def test_a_transcript_line_of_a_gigabyte_or_nested_without_end_is_skipped(small):
    file = write_sparse(small, small.scratch / "t.jsonl", 1000 * MB)
    said = {"type": "assistant", "message": {"content": "<!-- learning: It was read. -->"}}
    asked = {"type": "user", "message": {"content": "Keep the old API."}, "sessionId": "s", "cwd": "/"}
    with file.open("a") as end:
        end.write("\n" + '{"a":' * 1_000_000 + f"\n{json.dumps(asked)}\n{json.dumps(said)}\n")
    confined(small, "tick", "--file", file)
    assert small.queued() == ["It was read."]
    assert "Keep the old API." in confined(small, "cap", "--transcript", file).stdout


def test_a_source_file_that_is_huge_or_nested_without_end_stops_no_map(small):
    write_sparse(small, "src/huge.py", 5000 * MB)
    small.write("src/deep.js", "x = " + "[\n" * 200_000)
    small.write("package.json", "[" * 500_000)
    text = confined(small, "map").stdout
    assert "def alive" in text and "skipped src/huge.py" in text


def test_a_year_of_use_is_pruned_and_what_waits_for_a_person_is_not(small):
    old, transcript = Agent(small), small.write(small.scratch / "gone.jsonl", "{}\n")
    old.transcript = transcript
    old.prompt("bellek goal set ship it")
    old.prompt("quokka exporter port")
    old.run("plan", "set", "a")
    old.edit("src/a.py")
    old.stop("<!-- learning: Still queued. -->")
    pending = small.propose("Still pending.\n", target="pending")["id"]
    small.promote("Decided long ago.\n", target="decided")
    small.commit()
    transcript.unlink()
    stale = small.write(small.state / "cache/pages-0123.index", "of a worktree that is gone")
    os.utime(stale, (time.time() - YEAR,) * 2)
    tables = "shown presence plans goals edits page_usage candidates"
    with closing(sqlite3.connect(small.state / "state.db")) as database, database:
        for table in tables.split():
            assert database.execute(f"UPDATE {table} SET at = at - ?", [YEAR]).rowcount > 0, table
    small.run("background", "tidy")
    with closing(sqlite3.connect(small.state / "state.db")) as database:
        names = [*tables.split(), "transcripts", "entries"]
        left = {name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in names}
    assert {name: count for name, count in left.items() if count} == {"candidates": 1}
    assert small.json("candidates")[0]["id"] == pending and small.queued() == ["Still queued."]
    assert not stale.exists()


def test_vectors_that_no_page_uses_are_pruned(shop):
    [file] = shop.state.glob("cache/vectors-*.db")
    with closing(sqlite3.connect(file)) as database, database:
        database.executemany("INSERT INTO vectors VALUES (?, zeroblob(392), 0)", [[n] for n in range(3000)])
    shop.run("background", "tidy")
    assert file.stat().st_size < MB / 10
    shop.write(".bellek/wiki/new.md", "One more page.\n")
    assert shop.json("retrieve", "index")["embedded_chunks"] == 1
