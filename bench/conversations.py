"""Times the conversation cap and the history, on 100 MB of Claude Code transcripts."""

import argparse
import itertools
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import notes
from harness import Caller, Run, Scratch, compare_jobs, disk_mb, row, timing

SIZE = 100 << 20
# Hooks leave less than this for the one after a compaction to read.
UNREAD = 190_000
QUERIES = ("why does the test fail", "index cache", "hook timeout after a compaction", "dosya neden silindi")

Record = dict[str, Any]


def message(role: str, content: object) -> Record:
    return {"type": role, "message": {"role": role, "content": content}}


def invented(rng: random.Random, words: list[str]) -> Iterator[Record]:
    """About 3 MB, of which 3% is prose and 8% tool input, much as in real ones."""

    def prose(count: int) -> str:
        return " ".join(rng.choices(words, k=count))

    for number in range(300):
        if number % 20 == 0:
            yield message("user", prose(rng.choice((3, 12, 60))))
        code = " ".join("_".join(rng.choices(words, k=2)) for _ in range(120))
        edit = {"file_path": f"src/{rng.choice(words)}.py", "new_string": code}
        name, given = ("Edit", edit) if number % 2 else ("Bash", {"command": f"make {prose(2)}"})
        yield message("assistant", [{"type": "text", "text": prose(50)}])
        yield message("assistant", [{"type": "tool_use", "id": str(number), "name": name, "input": given}])
        yield message("user", [{"type": "tool_result", "tool_use_id": str(number), "content": prose(1500)}])


def conversations(folder: Path | None) -> Iterator[list[Record]]:
    """Without end: real ones come round again."""
    if folder:
        for file in itertools.cycle(sorted(folder.glob("*.jsonl"))):
            yield [json.loads(line) for line in file.read_bytes().splitlines()]
    rng, words = random.Random(4), notes.vocabulary()
    while True:
        yield list(invented(rng, words))


def write_transcripts(project: Scratch, source: Path | None, size: int = SIZE) -> list[Path]:
    folder = project.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(project.root))
    folder.mkdir(parents=True)
    files: list[Path] = []
    for records in conversations(source):
        session = f"00000000-0000-4000-8000-{len(files):012}"
        own = {"sessionId": session, "cwd": str(project.root), "timestamp": "2027-01-02T09:00:00.000Z"}
        lines = (json.dumps(r | own | {"uuid": f"{session}-{n}"}) + "\n" for n, r in enumerate(records))
        files.append(folder / f"{session}.jsonl")
        files[-1].write_text("".join(lines))
        if sum(file.stat().st_size for file in files) >= size:
            break
    return files


def add_line(project: Scratch, file: Path, text: str) -> None:
    with file.open("a") as transcript:
        own = {"sessionId": file.stem, "cwd": str(project.root)}
        transcript.write(json.dumps(message("user", text) | own) + "\n")


def time_cap(project: Scratch, label: str, data: bytes) -> None:
    file = project.home / f"{len(data)}.jsonl"
    cut = data.index(b"\n", len(data) - UNREAD) + 1
    file.write_bytes(data[:cut])
    row(f"{label}: cap, nothing saved", f"{project.run('cap', '--transcript', file).ms:.0f} ms")
    with file.open("ab") as transcript:
        transcript.write(data[cut:])
    row(f"{label}: cap, mostly read", timing([project.run("cap", "--transcript", file) for _ in range(40)]))
    project.run("tick", "--file", file)
    payload = project.payload("SessionStart", source="compact", transcript_path=str(file))
    runs = [project.hook(payload) for _ in range(40)]
    if "past-conversation" not in runs[-1].output:
        raise SystemExit(f"the hook gave no cap: {runs[-1].output}")
    row(f"{label}: hook after a compaction", timing(runs))


def search_jobs(project: Scratch, index: str, search: list[str], file: Path) -> dict[str, Run]:
    queries, serial = itertools.cycle(QUERIES), itertools.count()

    def answer(run: Caller) -> Run:
        return run(*search, next(queries), check=False)

    def after_a_message(run: Caller) -> Run:
        add_line(project, file, f"One more question, number {next(serial)}.")
        return answer(run)

    return {
        "history: first index of 100 MB": project.measure(project.program, index),
        "history: answer": project.typical(answer, 40),
        "history: answer after one new message": project.typical(after_a_message, 20),
    }


def run(options: argparse.Namespace) -> None:
    project = Scratch(options.bellek)
    project.run("init", "--no-hooks", "--no-model")
    files = write_transcripts(project, options.transcripts)
    ours, theirs = search_jobs(project, "history", ["history"], files[0]), {}
    row("history: index size", f"{disk_mb(project.root / '.git/bellek/cache/history'):.1f} MB")
    if options.deja:
        project.program = options.deja
        theirs = search_jobs(project, "index", [], files[0])
        project.program = options.bellek
    compare_jobs(ours, "deja-vu", theirs)
    time_cap(project, "one conversation", files[1].read_bytes())
    time_cap(project, "100 MB", b"".join(file.read_bytes() for file in files))
