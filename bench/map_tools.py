"""How bellek and its peers are asked for each job of the code map."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from harness import Argument


@dataclass
class Subject:
    """What the jobs ask about in one repository."""

    task: str
    file: str
    name: str  # of something that the file defines
    line: int

    @property
    def symbol(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass
class Tool:
    name: str
    cache: Path  # its TMPDIR, where the peers keep theirs
    jobs: dict[str, list[Argument]]  # command lines
    keeps_cache: bool = True


def bellek(program: Path, root: Path, subject: Subject) -> Tool:
    jobs = {
        "map": ["map"],
        "map --for": ["map", f"--for={subject.task}"],
        "find": ["find", subject.name],
        "slice": ["slice", subject.symbol],
        "blast SYMBOL": ["blast", subject.symbol],
        "blast FILE": ["blast", subject.file],
        "blast --diff": ["blast", "--diff"],
        "graph": ["graph", "--budget=6000"],
    }
    return Tool("bellek", root / ".git/bellek", {job: [program, *words] for job, words in jobs.items()})


def mcp_calls(subject: Subject) -> dict[str, tuple[str, dict[str, str]]]:
    return {
        "map": ("map", {}),
        "map --for": ("map", {"task": subject.task}),
        "find": ("find", {"name": subject.name}),
        "slice": ("slice", {"symbol": subject.symbol}),
        "blast SYMBOL": ("blast", {"target": subject.symbol}),
        "blast FILE": ("blast", {"target": subject.file}),
        "graph": ("graph", {}),
    }


def ripwire(program: Path, cache: Path, subject: Subject) -> Tool:
    jobs = {
        "map": [],
        "map --for": [f"--for={subject.task}"],
        "slice": [f"--expand={subject.name}", "--top-k=0"],
        "blast SYMBOL": [f"--impact={subject.name}"],
        "graph": ["--deps"],
    }
    return Tool("ripwire", cache, {job: [program, ".", *words] for job, words in jobs.items()})


def aider(environment: Path, cache: Path, subject: Subject) -> Tool:
    script = Path(__file__).with_name("aider_map.py")
    start: list[Argument] = [environment / "bin/python", script]
    return Tool("Aider", cache, {"map": start, "map --for": [*start, subject.task]})


def ctags(program: Path, cache: Path) -> Tool:
    # Left to itself it also reads data and prose, which bellek does not.
    languages = "C,C++,C#,Go,Java,JavaScript,Kotlin,PHP,Python,Ruby,Rust,Sh,TypeScript"
    command: list[Argument] = [program, "-R", f"--languages={languages}", "-f", cache / "tags"]
    return Tool("ctags", cache, {"map": command}, keeps_cache=False)


def peers(options: argparse.Namespace, home: Path, subject: Subject, files: int) -> list[Tool]:
    found = []
    if options.ripwire and files <= options.peer_files:
        found.append(ripwire(options.ripwire, home / "ripwire", subject))
    if options.aider and files <= options.peer_files:
        found.append(aider(options.aider, home / "aider", subject))
    if options.ctags:
        found.append(ctags(options.ctags, home / "ctags"))
    return found
