"""What the scorers share: scratch projects, cases, and percentages."""

import json
import random
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness import Scratch

Case = dict[str, Any]
Scores = dict[str, float]


def read_cases(*paths: Path) -> list[Case]:
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").splitlines())
    return [json.loads(line) for line in lines if line.strip()]


def percent(values: Iterable[float]) -> float:
    listed = list(values)
    return round(100 * sum(listed) / len(listed), 1)


def percentages(outcomes: dict[str, list[float]]) -> Scores:
    return {name: percent(values) for name, values in outcomes.items() if values}


def empty_store(program: Path, model: str = "none") -> Scratch:
    scratch = Scratch(program)
    scratch.run("init", "--no-hooks", "--no-model")
    (scratch.root / ".bellek/config.toml").write_text(f'model = "{model}"\n')
    return scratch


def fill_store(scratch: Scratch, pages: Iterable[Path]) -> None:
    """Makes these the only pages. Vectors are kept by content, so a page is embedded only once."""
    wiki = scratch.root / ".bellek/wiki"
    shutil.rmtree(wiki)
    wiki.mkdir()
    for page in pages:
        shutil.copyfile(page, wiki / page.name)
    report = scratch.json("retrieve", "index")
    has_model = '"none"' not in (scratch.root / ".bellek/config.toml").read_text()
    if has_model and report["chunks_without_vectors"]:
        raise SystemExit("the model is not installed; run `bellek retrieve warm`")


def pages_in(folder: Path) -> list[Path]:
    if pages := sorted(folder.glob("*.md")):
        return pages
    raise SystemExit(f"{folder} holds no .md page")


def draw_store(chance: random.Random, pages: list[Path], answer: Path, size: int) -> list[Path]:
    """`answer` and random other pages. A store that was all random would seldom hold any prompt's answer."""
    return [answer, *chance.sample([page for page in pages if page != answer], size - 1)]


def clone_of(program: Path, repository: Path) -> Scratch:
    """It has all of the repository's commits, and no file until `check_out`."""
    scratch = Scratch(program)
    shutil.rmtree(scratch.root / ".git")
    scratch.call("git", "clone", "-q", "--shared", "--no-checkout", repository, ".")
    # Some copies of a repository lack their largest files.
    scratch.call("git", "sparse-checkout", "set", "--no-cone", "/*", "!*.ttf", "!*.gif", "!*.mp4")
    return scratch


def check_out(scratch: Scratch, commit: str) -> None:
    scratch.call("git", "checkout", "-q", "-f", "--detach", commit)
