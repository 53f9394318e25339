"""Times the code map on a clone of a repository: by default, of this one."""

import argparse
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from harness import Run, Scratch, row, timing

REPEATS = 21


def repeat(action: Callable[[], Run], count: int = REPEATS) -> str:
    return timing([action() for _ in range(count)])


def run(options: argparse.Namespace) -> None:
    scratch = Scratch(options.bellek)
    shutil.rmtree(scratch.root / ".git")
    source = (options.repository or [Path(__file__).resolve().parents[1]])[0]
    scratch.call("git", "clone", "-q", "--shared", source, ".")
    # Git reads again every file that is as new as its index, as all are just after a clone.
    time.sleep(1)
    scratch.call("git", "status")

    def cold() -> Run:
        shutil.rmtree(scratch.root / ".git/bellek", ignore_errors=True)
        return scratch.run("map")

    row("first map", repeat(cold, 3))
    if ctags := shutil.which("ctags"):
        row("ctags -R", repeat(lambda: scratch.call(ctags, "-R", "-f", scratch.home / "tags"), 3))
    shutil.rmtree(scratch.root / ".git/bellek")
    row("peak memory, first map", f"{scratch.peak_mb('map'):.0f} MB")

    top = scratch.json("map", "--limit", "1")["files"][0]
    symbol = f"{top['path']}#{top['symbols'][0]['name']}"
    task = scratch.call("git", "log", "-1", "--no-merges", "--format=%B").output
    row("first map --for", f"{scratch.run('map', f'--for={task}').ms:.0f} ms")
    shutil.rmtree(scratch.root / ".git/bellek")
    row("peak memory, map --for with no cache", f"{scratch.peak_mb('map', f'--for={task}'):.0f} MB")
    row("nothing changed: map", repeat(lambda: scratch.run("map")))
    row("nothing changed: map --for", repeat(lambda: scratch.run("map", f"--for={task}")))
    row("nothing changed: blast of the first file", repeat(lambda: scratch.run("blast", top["path"])))
    row("nothing changed: blast of its first symbol", repeat(lambda: scratch.run("blast", symbol)))

    def edited(*args: str) -> Run:
        with (scratch.root / top["path"]).open("a") as file:
            file.write("\n")
        return scratch.run(*args)

    row("after an edit of that file: map", repeat(lambda: edited("map")))
    row("after an edit of that file: map --for", repeat(lambda: edited("map", f"--for={task}")))
