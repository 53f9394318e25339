"""Scores `map --for`: does it rank the files that a change went on to edit?

A case has "gold", those files, and either a "commit", whose message is the task and whose parent is the tree,
or a "query" with its "tree".
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness import Scratch
from scoring import Case, Scores, check_out, clone_of, percentages

SOURCE = re.compile(r"\.(py|[jt]sx?|go|rs|[ch](pp)?|java)$")
TEST = re.compile(
    r"""(^|/) (tests?|testing|__tests__|testdata|benches|fixtures|examples?|docs?|[\w-]*-test|tests-[\w-]*) /
    | _test\.go$ | \.(test|spec|bench|test-d)\.[jt]sx?$ | (^|/)(test_[^/]*|conftest)\.py$""",
    re.VERBOSE,
)
TRAILER = re.compile(r"\s*([\w-]+-by|Closes|Fixes|Refs?|Bug|Follow-up to)\b\s*:?\s", re.IGNORECASE)
BUDGET = 4000


def task_of(message: str) -> str:
    """A commit's message without its trailers, links and ticket numbers."""
    lines = [line for line in message.splitlines() if not TRAILER.match(line) or len(line.split()) > 6]
    return " ".join(re.sub(r"https?://\S+|\(?#\d+\)?", "", "\n".join(lines)).split())[:1000]


def on_their_trees(scratch: Scratch, cases: list[Case]) -> Iterator[Case]:
    """Yields each case with its query, once its tree is checked out."""
    for case in cases:
        if "commit" in case:
            message = scratch.call("git", "log", "-1", "--format=%B", case["commit"]).output
            case.update(tree=case["commit"] + "^", query=task_of(message))

    def age(case: Case) -> int:
        return int(scratch.call("git", "rev-list", "--count", case["tree"]).output)

    for case in sorted(cases, key=age):  # oldest first, so that no cache can know the future
        check_out(scratch, case["tree"])
        yield case


def ranked_files(scratch: Scratch, query: str) -> list[Case]:
    """The map's files, less the tests and what is not source."""
    files = scratch.json("map", f"--for={query}", "--limit", "200")["files"]
    return [file for file in files if SOURCE.search(file["path"]) and not TEST.search(file["path"])]


def score(program: Path, repository: Path, cases: list[Case]) -> Scores:
    scratch = clone_of(program, repository)
    shares: dict[str, list[float]] = defaultdict(list)
    for case in on_their_trees(scratch, cases):
        gold = set(case["gold"])
        paths = [file["path"] for file in ranked_files(scratch, case["query"])]
        for count in 1, 5, 10:
            shares[f"top {count}"].append(len(gold.intersection(paths[:count])) / len(gold))
        text = scratch.run("map", f"--for={case['query']}", "--budget", str(BUDGET)).output
        shares[f"in {BUDGET} bytes"].append(sum(f"`{path}`" in text for path in gold) / len(gold))
    return percentages(shares)
