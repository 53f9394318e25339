"""Faults that users of similar tools reported, each with its test. A bare name is in this file.

A cut-off or empty payload            bad_input: a_broken_payload_is_counted
One conversation, two repositories    each_repository_below_the_start_keeps_its_own_memory
                                      capture: a_conversation_that_visits_two_projects_teaches_each_its_own
A lone surrogate                      prompt_hook: a_lone_surrogate_does_not_spoil_the_prompt
An emoji at the edge of a budget      an_emoji_at_the_edge_of_a_budget_is_not_cut
The client exits during indexing      nothing_lingers_once_the_work_is_done
Pages with look-alike names           retrieve: pages_keep_their_true_names
More pages than the block holds       init: pages_past_the_blocks_limit_are_counted_and_still_found
Updating a page with broken YAML      candidates: a_page_with_broken_yaml_is_not_updated
                                      a_page_whose_yaml_broke_meanwhile_is_left_untouched
A pull, and then a write              pulled_files_win_over_every_cache
15 promotions at once                 approval: fifteen_promotions_at_once_give_fifteen_lines
Indexing again and again              init: a_second_run_changes_nothing
Codex's injected AGENTS.md            cap: what_codex_injects_is_not_the_persons
An order, and then a compaction       cap: the_persons_words_outlast_any_number_of_compactions
A cancelled plan                      cap: a_cancelled_plan_is_not_shown_as_open
A huge or pathological source file    map_cache: a_huge_file_is_skipped_and_named
Any budget, long signatures           map: no_budget_is_exceeded
                                      the_map_shows_no_function_body
A very large repository               a_large_repository_takes_little_memory_and_is_read_once
Calls that could not be resolved      map: unresolved_calls_are_shown_in_place_of_no_callers
A workspace package, by its name      a_workspace_package_has_all_of_its_importers
A new worktree                        map_cache: a_new_worktree_parses_nothing
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from agents import Agent
from conftest import BELLEK, use_two_cores, wait_for

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, or runs strace")


@pytest.fixture
def project(project):
    project.without_model()
    return project


def test_the_table_names_tests_that_exist():
    for row in __doc__.splitlines()[2:]:
        file, name = re.search(r"(?:(\w+): )?(\w+)$", row).groups("user_reports")
        assert f"def test_{name}(" in Path(__file__).with_name(f"test_{file}.py").read_text(), row


def test_each_repository_below_the_start_keeps_its_own_memory(bare):
    bare.without_model()
    code = bare.scratch / "code"
    for name in "a", "b":
        bare.write(code / name / ".bellek/wiki/quokka.md", f"The quokka exporter listens on port-{name}.\n")
        bare.git("init", "-q", cwd=code / name)
    assert Agent(bare, cwd=code, session="one").start() == ""
    for name in "a", "b":
        told = Agent(bare, cwd=code / name, session="one").prompt("where does the quokka exporter listen?")
        assert re.findall("port-.", told) == [f"port-{name}"]


def test_an_emoji_at_the_edge_of_a_budget_is_not_cut(project):
    for shift in range(4):
        rule = f"## [#big] · proven · high · always\npaths: **\n{'x' * shift}{'🐘' * 3000}\n"
        project.write(".bellek/rules/big.md", rule)
        told = Agent(project).read("a.py")
        assert "🐘…" in told and "\ufffd" not in told


def processes_of(project):
    def is_ours(process):
        try:
            return str(project.root).encode() in (process / "cmdline").read_bytes()
        except OSError:
            return False

    return [process for process in Path("/proc").glob("[0-9]*") if is_ours(process)]


@on_linux
def test_nothing_lingers_once_the_work_is_done(project):
    del project.env["BELLEK_NO_INDEX"]
    for number in range(300):
        project.write(f".bellek/wiki/{number}.md", f"Quokka {number}. " * 300)
    payload = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "source": "startup"})
    script = f"echo '{payload}' | '{BELLEK}' hook --client claude; read -r line"
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(["/bin/sh", "-c", script], cwd=project.root, env=project.env, **options) as client:
        client.stdout.readline()
        os.killpg(client.pid, signal.SIGKILL)
    wait_for(lambda: not processes_of(project))
    assert "up to date" in project.check("index", "status")


def test_a_page_whose_yaml_broke_meanwhile_is_left_untouched(project):
    project.write(".bellek/wiki/quokka.md", "Old.\n")
    candidate = project.propose("New.")
    broken = "---\ntags: [a]\nsummary: a: b: c\n---\nOld.\n"
    project.write(".bellek/wiki/quokka.md", broken)
    for command in f"approve {candidate['id']}", "expire quokka --reason old":
        assert "quokka.md:3: front matter" in project.type(command)
    assert project.read(".bellek/wiki/quokka.md") == broken


def test_pulled_files_win_over_every_cache(project):
    project.promote("Quokkas live on the mainland.")
    project.promote("Dodos roam.", target="dodo")
    project.commit()
    assert project.paths("dodos")[0] == ".bellek/wiki/dodo.md"
    theirs = project.scratch / "theirs"
    project.git("clone", "-q", project.root, theirs)
    pulled = {"quokka": "Quokkas live on an island.\n", "emu": "Emus run.\n"}
    for name, text in pulled.items():
        project.write(theirs / f".bellek/wiki/{name}.md", text)
    (theirs / ".bellek/wiki/dodo.md").unlink()
    project.run("journal", "add", "Their entry.", cwd=theirs)
    project.commit(cwd=theirs)
    project.git("pull", "-q", theirs, "main")

    project.promote("Wombats dig.", target="wombat")
    assert all(project.read(f".bellek/wiki/{name}.md") == text for name, text in pulled.items())
    assert re.findall(r"^- \[(\w+)\]", project.read("AGENTS.md"), re.M) == ["emu", "quokka", "wombat"]
    assert "Their entry." in project.journal()
    assert project.paths("dodos", "--kind", "wiki") == []


def test_the_map_shows_no_function_body(bare):
    many = ", ".join(f"argument{number}" for number in range(99))
    bare.write("a.py", f"def long({many}):\n    inside()\ndef short(): inside()\n")
    bare.write("a.ts", "export function f() { inside() }\nexport const g = () => { inside() }\n")
    bare.write("a.go", "package a\nfunc F() { inside() }\n")
    text = bare.run("map", "--budget", "100000").stdout
    assert text.count("\n  :") == 5 and "inside" not in text and "argument98" not in text


@on_linux
def test_a_large_repository_takes_little_memory_and_is_read_once(bare):
    """A tree takes forty times its source, so holding those of these 3 MB at once would show."""
    for file in range(300):
        body = "".join(f"  x = x * {line} + f{file // 2}(x - 1);\n" for line in range(400))
        bare.write(f"d{file % 9}/m{file}.c", f"int f{file}(int x) {{\n{body}}}\n")
    time.sleep(0.05)  # a file that has only just changed is read again
    # A child's peak starts at its parent's size, so a small process stands between.
    peak = "import os, sys; os.spawnv(0, sys.argv[1], sys.argv[1:]); "
    peak += "import resource; print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    first = bare.call(sys.executable, "-c", peak, BELLEK, "map", preexec_fn=use_two_cores).stdout
    assert "int f0(int x)" in first and int(first.split()[-1]) < 100_000
    trace = bare.call(shutil.which("strace"), "-f", "-e", "trace=openat", BELLEK, "map")
    assert "int f0(int x)" in trace.stdout
    assert ".segment" in trace.stderr and '.c"' not in trace.stderr


def test_a_workspace_package_has_all_of_its_importers(bare):
    bare.write("pnpm-workspace.yaml", "packages: ['packages/*']\n")
    bare.write("packages/ui/package.json", '{"name": "@shop/ui", "main": "dist/index.js"}')
    bare.write("packages/ui/src/index.ts", "export function show() {}\n")
    users = {
        "packages/web/a.ts": "import { show } from '@shop/ui'",
        "packages/web/b.ts": "export * from '@shop/ui'",
        "packages/cli/c.js": "const ui = require('@shop/ui')",
        "packages/cli/d.ts": "const ui = await import('@shop/ui')",
    }
    for name, text in users.items():
        bare.write(name, text)
    assert {file["path"] for file in bare.json("blast", "packages/ui/src/index.ts")["dependants"]} == set(
        users
    )
