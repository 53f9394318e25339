"""Measures how a model spreads its cosines, for the rest of src/encoder/calibration.hpp.

These are thresholds that a person picks, so it prints the distributions that they must separate.
"""

import statistics
from pathlib import Path

from harness import Scratch
from scoring import Case, empty_store, fill_store, pages_in

BASELINE_SHARE = 0.3  # as in recall::Nearness


def explained(scratch: Scratch, query: str) -> dict[str, Case]:
    hits = scratch.json("retrieve", "--explain", "--limit", "1000", "--query", query)["hits"]
    return {Path(hit["path"]).name: hit["explain"] for hit in hits}


def quantiles(values: list[float]) -> str:
    cuts = statistics.quantiles(values, n=20)
    return f"5% {cuts[0]:.3f}, median {cuts[9]:.3f}, 95% {cuts[18]:.3f}"


def run(program: Path, pages: Path, cases: list[Case], model: str) -> None:
    scratch = empty_store(program, model)
    fill_store(scratch, pages_in(pages))
    deviations, right, others, restated = [], [], [], []
    for case in (case for case in cases if case["relevant"]):
        hits = explained(scratch, case["text"])
        deviations.append(
            statistics.pstdev(hit["cosine"] - BASELINE_SHARE * hit["baseline"] for hit in hits.values())
        )
        right += [hit["cosine"] for name, hit in hits.items() if name in case["relevant"]]
        others += [hit["cosine"] for name, hit in hits.items() if name not in case["relevant"]]
        if "restatement" in case:
            restated.append(explained(scratch, case["restatement"])[case["relevant"][0]]["cosine"])
    print(f"usual_deviation: {statistics.median(deviations):.3f}")
    print("same_subject lies between these cosines:")
    print("  a prompt and another page:", quantiles(others))
    print("  a prompt and its page:    ", quantiles(right))
    if len(restated) > 1:
        print("restatement lies above those, and among these:")
        print("  a page in other words:    ", quantiles(restated))
