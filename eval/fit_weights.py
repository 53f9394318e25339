"""Fits the weights of a ranking that adds up signals: that of notes, and that of files for a task.

The search changes one weight at a time, as long as that raises the mean reciprocal rank of the right items.
Its gain on the cases that it saw means little, so each group of cases is also scored with weights fitted to
the others. It can only reorder the items that the built-in weights put on the list.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import score_tasks
from numpy.typing import NDArray
from scoring import Case, clone_of, empty_store, fill_store, pages_in

Array = NDArray[np.float64]

STEPS = 0.5, 0.8, 1.25, 2.0
LEAST_GAIN = 0.002  # of the mean reciprocal rank; less is noise
FOLDS = 5


@dataclass
class RankedList:
    group: str
    parts: Array  # a row for each item: what each signal adds to its score, by the built-in weights
    is_right: NDArray[np.bool_]
    right_count: int  # also those that are not on the list


def ranks_of_right(ranked: RankedList, factors: Array) -> Array:
    order = np.argsort(-(ranked.parts @ factors), kind="stable")
    return np.asarray(np.flatnonzero(ranked.is_right[order]) + 1, dtype=np.float64)


def reciprocal_rank(lists: list[RankedList], factors: Array) -> float:
    return float(np.mean([(1 / ranks_of_right(one, factors)).sum() / one.right_count for one in lists]))


def fit(lists: list[RankedList]) -> Array:
    """Returns a factor for each built-in weight."""
    factors = np.ones(lists[0].parts.shape[1])
    while True:
        changes = [
            np.where(np.arange(len(factors)) == at, step, 1) for at in range(len(factors)) for step in STEPS
        ]
        best = max((factors * change for change in changes), key=lambda tried: reciprocal_rank(lists, tried))
        if reciprocal_rank(lists, best) < reciprocal_rank(lists, factors) + LEAST_GAIN:
            return factors
        factors = best


def describe(scored: list[tuple[RankedList, Array]]) -> str:
    def share(count: int) -> float:
        return 100 * float(
            np.mean(
                [(ranks_of_right(one, factors) <= count).sum() / one.right_count for one, factors in scored]
            )
        )

    return ", ".join(f"top {count} {share(count):.1f}%" for count in (1, 5, 10))


def report(lists: list[RankedList], names: list[str]) -> None:
    groups = {one.group for one in lists}
    if len(groups) < 2:
        raise SystemExit("there are too few cases to hold any out")
    others = {group: fit([one for one in lists if one.group != group]) for group in groups}
    print(f"{len(lists)} cases in {len(groups)} groups")
    print("built in:          ", describe([(one, np.ones(len(names))) for one in lists]))
    print("refitted, held out:", describe([(one, others[one.group]) for one in lists]))
    for name, factor in zip(names, fit(lists), strict=True):
        print(f"  {name:<12} × {factor:.2f}")


def fit_notes(program: Path, pages: Path, cases: list[Case], model: str) -> None:
    scratch = empty_store(program, model)
    fill_store(scratch, pages_in(pages))
    answered = [case for case in cases if case["relevant"]]
    subjects = sorted({min(case["relevant"]) for case in answered})
    lists = []
    for case in answered:
        hits = scratch.json("retrieve", "--explain", "--limit", "30", "--query", case["text"])["hits"]
        scores = [hit["explain"] for hit in hits]
        parts = [[one["meaning"], one["words"] - one["stand_ins"], one["stand_ins"]] for one in scores]
        is_right = [Path(hit["path"]).name in case["relevant"] for hit in hits]
        fold = str(subjects.index(min(case["relevant"])) % FOLDS)
        lists.append(
            RankedList(
                fold, np.array(parts).reshape(-1, 3), np.array(is_right, dtype=bool), len(case["relevant"])
            )
        )
    report(lists, ["meaning", "words", "stand-ins"])


def signal_weights(files: list[Case], names: list[str]) -> Array:
    """The built-in weights. Most files' scores are the plain weighted sums of their signals."""
    signals = np.array([[file["signals"][name] for name in names] for file in files])
    scores = np.array([file["score"] for file in files])
    weights = np.linalg.lstsq(signals, scores)[0]
    for _ in range(10):  # drops the files that count for less, such as examples
        errors = np.abs(signals @ weights - scores)
        plain = errors <= max(float(np.median(errors)), 1e-3)
        weights = np.linalg.lstsq(signals[plain], scores[plain])[0]
    return np.asarray(weights, dtype=np.float64)


def fit_tasks(program: Path, sets: list[tuple[Path, list[Case]]]) -> None:
    """Holds out one repository at a time, or a fifth of the cases if there is only one."""
    maps = []
    for repository, cases in sets:
        scratch = clone_of(program, repository)
        for number, case in enumerate(score_tasks.on_their_trees(scratch, cases)):
            group = str(repository if len({path for path, _ in sets}) > 1 else number % FOLDS)
            maps.append((group, case["gold"], score_tasks.ranked_files(scratch, case["query"])))
    every_file = [file for _, _, files in maps for file in files]
    names = list(every_file[0]["signals"])
    weights = signal_weights(every_file, names)
    lists = []
    for group, gold, files in maps:
        parts = (
            np.array([[file["signals"][name] for name in names] for file in files]).reshape(-1, len(names))
            * weights
        )
        parts *= (np.array([file["score"] for file in files]) / parts.sum(axis=1))[:, None]
        lists.append(
            RankedList(
                group, parts, np.array([file["path"] in gold for file in files], dtype=bool), len(gold)
            )
        )
    report(lists, [f"{name} {weight:.2f}" for name, weight in zip(names, weights, strict=True)])
