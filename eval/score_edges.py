"""Scores `graph --json` against the edges that a language's own tools report.

The oracle is a table with tabs, which may be gzipped. For imports a row is `from, to`. For calls it is `from,
to, name, kind`, where the kind is `func` or `method`. Precision counts only what the oracle could know of:
edges between the files that it mentions, and proven calls of the functions that it mentions.
"""

import gzip
from pathlib import Path

from scoring import Case, Scores, check_out, clone_of, percentages

Edge = tuple[str, ...]


def read_oracle(path: Path) -> list[Edge]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [tuple(line.split("\t")) for line in data.decode().splitlines()]


def agreement(truth: set[Edge], found: set[Edge], judged: set[Edge]) -> dict[str, list[float]]:
    return {"recall": [edge in found for edge in truth], "precision": [edge in truth for edge in judged]}


def score_imports(graph: Case, rows: list[Edge]) -> Scores:
    files = {path for row in rows for path in row}
    found: set[Edge] = {(edge["from"], edge["to"]) for edge in graph["imports"]}
    return percentages(agreement(set(rows), found, {edge for edge in found if files.issuperset(edge)}))


def score_calls(graph: Case, rows: list[Edge]) -> Scores:
    files = {path for row in rows for path in row[:2]}
    functions, methods = ({row[:3] for row in rows if row[3] == kind} for kind in ("func", "method"))
    calls = [call for call in graph["calls"] if call["from"] in files and call["from"] != call["to"]]
    every: set[Edge] = {(call["from"], call["to"], call["symbol"]) for call in calls}
    proven: set[Edge] = {(call["from"], call["to"], call["symbol"]) for call in calls if call["proven"]}
    names = {edge[2] for edge in functions}
    outcomes = agreement(functions, proven, {edge for edge in proven - methods if edge[2] in names})
    return percentages({**outcomes, "recall of methods": [edge in every for edge in methods]})


def score(program: Path, repository: Path, commit: str, oracle: Path) -> Scores:
    scratch = clone_of(program, repository)
    check_out(scratch, commit)
    rows = read_oracle(oracle)
    return (score_imports if len(rows[0]) == 2 else score_calls)(scratch.json("graph"), rows)
