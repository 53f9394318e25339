"""Fits the gate's weights, which are in src/encoder/calibration.hpp.

Each prompt is put to random stores of several sizes. A logistic regression then tells the prompts whose right
page came first from those that call for silence, and the threshold is set so that the wanted share of those
get it. Cross-validation holds out whole cases, with their translations.
"""

import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scoring import Case, draw_store, empty_store, fill_store, pages_in, percent

Array = NDArray[np.float64]

STORE_SIZES = 1, 3, 10, 30, 100
DRAWS = 4  # of each size
SILENCE_SAMPLE = 60  # prompts for each small store
FOLDS = 5
WEIGHED = "nearness", "words", "topicality", "unknown_name", "store_size"


@dataclass
class Trial:
    subject: str  # the same for all trials that must be held out together
    should_speak: bool
    inputs: dict[str, float]
    margin: float  # by the weights that are built in


def run_trials(program: Path, pages: Path, cases: list[Case], model: str) -> list[Trial]:
    chance = random.Random(1)
    scratch = empty_store(program, model)
    everything = pages_in(pages)
    silent = [case for case in cases if not case["relevant"]]
    answers = [page for page in everything if any(page.name in case["relevant"] for case in cases)]
    stores = [everything]
    for size in (size for size in STORE_SIZES for _ in range(DRAWS) if size < len(everything)):
        stores.append(draw_store(chance, everything, chance.choice(answers), size))
    trials = []
    for store in stores:
        fill_store(scratch, store)
        names = {page.name for page in store}
        count = len(silent) if store is everything else min(len(silent), SILENCE_SAMPLE)
        for case in [
            *(case for case in cases if names.intersection(case["relevant"])),
            *chance.sample(silent, count),
        ]:
            found = scratch.json("retrieve", "--explain", "--limit", "1", "--query", case["text"])
            if found["hits"] and (
                not case["relevant"] or Path(found["hits"][0]["path"]).name in case["relevant"]
            ):
                gate = found["explain"]["gate"]
                subject = min(case["relevant"], default=case["text"])
                trials.append(Trial(subject, bool(case["relevant"]), gate["inputs"], gate["margin"]))
    return trials


def inputs_of(trials: list[Trial]) -> Array:
    return np.array([[*(trial.inputs[name] for name in WEIGHED), 1.0] for trial in trials])


def margins(weights: Array, trials: list[Trial]) -> Array:
    return np.asarray(inputs_of(trials) @ weights + [trial.inputs["brevity"] for trial in trials])


def fit(trials: list[Trial], silence: float) -> Array:
    """Newton's method. A slight ridge keeps an input that never varies at 0."""
    inputs, wanted = inputs_of(trials), np.array([trial.should_speak for trial in trials])
    ridge = 1e-3 * np.eye(inputs.shape[1])
    weights = np.zeros(inputs.shape[1])
    for _ in range(50):
        odds = 1 / (1 + np.exp(-np.clip(margins(weights, trials), -30, 30)))
        curvature = inputs.T @ (inputs * (odds * (1 - odds))[:, None]) + ridge
        weights -= np.linalg.solve(curvature, inputs.T @ (odds - wanted) + ridge @ weights)
    weights[-1] -= np.quantile(margins(weights, trials)[~wanted], silence / 100)
    return weights


def held_out_margins(trials: list[Trial], silence: float) -> list[float]:
    subjects = sorted({trial.subject for trial in trials})
    fold_of = {subject: place % FOLDS for place, subject in enumerate(subjects)}
    weights = [
        fit([trial for trial in trials if fold_of[trial.subject] != fold], silence) for fold in range(FOLDS)
    ]
    return [float(margins(weights[fold_of[trial.subject]], [trial])[0]) for trial in trials]


def describe(trials: list[Trial], trial_margins: list[float]) -> str:
    pairs = list(zip(trials, trial_margins, strict=True))
    speaks = percent(margin > 0 for trial, margin in pairs if trial.should_speak)
    silent = percent(margin <= 0 for trial, margin in pairs if not trial.should_speak)
    return f"speaks for {speaks}% of right first hits; silent on {silent}% of the rest"


def run(program: Path, pages: Path, cases: list[Case], model: str, silence: float) -> None:
    trials = run_trials(program, pages, cases, model)
    if len({trial.should_speak for trial in trials}) < 2:
        raise SystemExit("the cases must have both prompts with a relevant page and prompts with none")
    weights = fit(trials, silence) * [1, 1, 1, -1, -1, -1]  # the gate subtracts the last three
    print(f"{len(trials)} trials")
    print("built in:          ", describe(trials, [trial.margin for trial in trials]))
    print("refitted, held out:", describe(trials, held_out_margins(trials, silence)))
    print("GateWeights{" + ", ".join(f"{weight + 0:.3f}F" for weight in weights) + "}")
