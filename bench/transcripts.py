"""Times the commands that read transcripts, at three sizes."""

import argparse
import shutil

import conversations
from harness import Scratch, disk_mb, median_ms, row

SIZES = 1 << 20, 100 << 20, 1 << 30


def run(options: argparse.Namespace) -> None:
    for size in SIZES:
        project = Scratch(options.bellek)
        project.run("init", "--no-hooks", "--no-model")
        files = conversations.write_transcripts(project, options.transcripts, size)
        whole = project.home / "whole.jsonl"
        with whole.open("wb") as joined:
            for file in files:
                with file.open("rb") as part:
                    shutil.copyfileobj(part, joined)
        print(f"{whole.stat().st_size / 2**20:,.0f} MB: the first time; again")
        commands = {
            "tick": ["tick", "--file", str(whole)],
            "cap": ["cap", "--transcript", str(whole)],
            "history": ["history", conversations.QUERIES[0]],
        }
        for name, args in commands.items():
            first = project.measure(project.program, *args)
            again = median_ms([project.run(*args) for _ in range(9)])
            row(name, f"{first.ms:,.0f} ms in {first.mb:.0f} MB; {again:.1f} ms")
        asked = median_ms([project.tool("history", query=query) for query in conversations.QUERIES * 2])
        row("mcp: history", f"{asked:.1f} ms")
        row("caches", f"{disk_mb(project.root / '.git/bellek/cache'):.1f} MB")
        for verb, id_ in ("show", f"{files[0].stem}:1"), ("forget", files[0].stem):
            once = project.measure(project.program, "history", verb, id_)
            row(f"history {verb}", f"{once.ms:.1f} ms in {once.mb:.0f} MB")
