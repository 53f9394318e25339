"""Times capture, the queue, and approval."""

import argparse
import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import notes
from harness import Run, Scratch, median_ms, row, timing

WRITERS, LEARNINGS_EACH = 15, 100


def record(project: Scratch, role: str, text: str) -> str:
    """A line of a Claude Code transcript."""
    message = {"role": role, "content": [{"type": "text", "text": text}]}
    return (
        json.dumps({"type": role, "sessionId": "bench", "cwd": str(project.root), "message": message}) + "\n"
    )


def write_transcript(project: Scratch, size: int) -> Path:
    """Mostly pasted output, with one marker for every 500 turns."""
    turn = record(project, "user", notes.pasted_log(8000)) + record(
        project, "assistant", notes.pasted_log(1500)
    )
    path = project.home / "transcript.jsonl"
    with path.open("w") as file:
        for number in range(size // len(turn) + 1):
            file.write(
                turn
                + (
                    record(project, "assistant", f"<!-- learning: old {number} -->")
                    if number % 500 == 0
                    else ""
                )
            )
    return path


def append(project: Scratch, transcript: Path, text: str) -> None:
    with transcript.open("a") as file:
        file.write(record(project, "assistant", text))


def new_project(program: Path) -> Scratch:
    project = Scratch(program)
    project.run("init", "--no-hooks", "--no-model")
    return project


def time_capture(program: Path) -> None:
    project = new_project(program)
    transcript = write_transcript(project, 100 << 20)
    with_transcript = project.payload("UserPromptSubmit", prompt="go on", transcript_path=str(transcript))
    without = project.payload("UserPromptSubmit", prompt="go on")
    row("first read of 100 MB, by tick", f"{project.run('tick', '--file', transcript).ms:.0f} ms")
    row("its peak memory", f"{new_project(program).peak_mb('tick', '--file', transcript):.0f} MB")
    for label, text in (
        ("one new line", "Line {}."),
        ("one new line with a marker", "<!-- learning: new {} -->"),
    ):
        runs, plain = [], []
        for number in range(40):
            append(project, transcript, text.format(number))
            runs.append(project.hook(with_transcript))
            plain.append(project.hook(without))
        row(f"{label} adds to a prompt hook", f"{median_ms(runs) - median_ms(plain):.1f} ms")
    fresh = new_project(program)
    unread = fresh.payload("UserPromptSubmit", prompt="go on", transcript_path=str(transcript))
    row("prompt hook that meets the 100 MB unread", f"{fresh.hook(unread).ms:.1f} ms")
    fresh.run("tick", "--file", transcript)


def time_writers(project: Scratch, label: str) -> None:
    """Through `tick --file`, the one way into the queue that both tools have."""

    def write(writer: int) -> list[Run]:
        runs = []
        for number in range(LEARNINGS_EACH):
            file = project.home / f"{writer}-{number}.jsonl"
            append(project, file, f"<!-- learning: fact {number} of writer {writer} -->")
            runs.append(project.run("tick", "--file", file, check=False))
        return runs

    start = time.perf_counter()
    with ThreadPoolExecutor(WRITERS) as pool:
        refused = sum(run.code != 0 for runs in pool.map(write, range(WRITERS)) for run in runs)
    seconds = time.perf_counter() - start
    stored = [item["payload"] for item in project.json("learnings", "peek")]
    row(
        f"{label}{WRITERS} writers × {LEARNINGS_EACH} learnings",
        f"{len(stored)} stored, {len(stored) - len(set(stored))} twice, {refused} refused, {seconds:.1f} s",
    )


def time_approval(program: Path) -> None:
    project = new_project(program)
    project.add_pages(notes.write_pages(project.home / "pages", 1000, sections=1))
    project.run("retrieve", "index")
    fields = [
        "--type=knowledge",
        "--source=bench",
        "--evidence=AGENTS.md",
        "--tags=a",
        "--expires-when=never",
    ]
    runs: dict[str, list[Run]] = {"journal add": [], "propose": [], "audit": [], "approve": []}
    for number, text in enumerate(notes.questions(project.home / "pages", 20)):
        runs["journal add"].append(project.run("journal", "add", text))
        runs["propose"].append(
            project.run("propose", f"--target=new-{number}", *fields, "--json", stdin=f"{text}. " * 4)
        )
        candidate = json.loads(runs["propose"][-1].output)["id"]
        runs["audit"].append(project.run("audit", candidate, check=False))
        runs["approve"].append(
            project.hook(project.payload("UserPromptSubmit", prompt=f"bellek approve {candidate}"))
        )
        if "Approved" not in runs["approve"][-1].output:
            raise SystemExit(runs["approve"][-1].output)
        project.run("retrieve", "index")
    runs["check"] = [project.run("check", check=False) for _ in range(5)]
    runs["session start"] = [
        project.hook(project.payload("SessionStart", source="startup")) for _ in range(20)
    ]
    for name, timed in runs.items():
        row(f"{name}, 1,000 pages", timing(timed))


def time_atl(program: Path) -> None:
    peer = Scratch(program)
    (peer.root / ".atl").mkdir()
    transcript = write_transcript(peer, 100 << 20)
    row("atl: first read of 100 MB", f"{peer.run('tick', '--file', transcript).ms:.0f} ms")
    append(peer, transcript, "<!-- learning: new -->")
    row("atl: one new line with a marker", f"{peer.run('tick', '--file', transcript).ms:.0f} ms")
    time_writers(Scratch(program), "atl: ")


def run(options: argparse.Namespace) -> None:
    time_capture(options.bellek)
    time_writers(new_project(options.bellek), "")
    time_approval(options.bellek)
    if options.atl:
        time_atl(options.atl)
