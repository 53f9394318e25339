"""Scores `retrieve` and the prompt hook on a folder of pages, or the hook on small stores drawn from it.

A case is {"lang", "text", "relevant": [page names], "answer"}. One with no relevant page calls for silence.
A case with a "kind" is counted in its total, and again under that kind. The exception is the kind "real":
prompts that people wrote are never pooled with those that a model wrote.
"""

import json
import random
import re
import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from harness import Scratch
from scoring import Case, Scores, draw_store, empty_store, fill_store, pages_in, percentages

SILENCE_SAMPLE = 6  # prompts of each sort that calls for silence, for each small store
PASSAGE_WITHOUT_PAGE = "a passage, right page not in the store"
FOLDS = 10  # the whole store loses the right pages of one fold of the cases at a time


def injected(scratch: Scratch, prompt: str) -> str:
    """What the hook adds to the first prompt of a conversation."""
    reply = json.loads(scratch.hook(scratch.payload("UserPromptSubmit", prompt=prompt)).output or "{}")
    return str(reply.get("hookSpecificOutput", {}).get("additionalContext", ""))


def pages_named(text: str) -> set[str]:
    return set(re.findall(r"\.bellek/wiki/(\S+?\.md)", text))


def has_passage(text: str) -> bool:
    """A pointer is one line; a passage has its text on the line below its page's name."""
    return bool(re.search(r"^\.bellek/wiki/\S+:\d+.*\n(?!\.bellek/wiki/|</project-notes>).", text, re.M))


def one_line(text: str) -> str:
    return " ".join(text.split())


def with_kind(label: str, case: Case) -> str:
    return f"{label}, {case['kind']}" if "kind" in case else label


def outcomes_of(scratch: Scratch, case: Case, text: str) -> dict[str, bool]:
    """`text` is what the hook said to the case's prompt."""
    named = pages_named(text)
    if not case["relevant"]:
        total = [] if case.get("kind") == "real" else ["silent"]
        return dict.fromkeys([*total, with_kind("silent", case)], not named)
    hits = scratch.json("retrieve", "--limit", "5", "--query", case["text"])["hits"]
    is_right = [Path(hit["path"]).name in case["relevant"] for hit in hits]
    outcomes = {
        "right page first": any(is_right[:1]),
        "in the top 5": any(is_right),
        "hook names it": bool(named & set(case["relevant"])),
        "hook holds the answer": one_line(case["answer"]) in one_line(text),
    }
    groups = case["lang"], with_kind(case["lang"], case)
    return {f"{group}: {name}": outcome for group in groups for name, outcome in outcomes.items()}


def passages_without_page(scratch: Scratch, pages: list[Path], cases: list[Case]) -> list[float]:
    """Whether each answerable prompt still gets a passage once all of its right pages are removed."""
    firsts = sorted({case["relevant"][0] for case in cases if case["relevant"]})
    outcomes: list[float] = []
    for fold in range(min(FOLDS, len(firsts))):
        names = set(firsts[fold::FOLDS])
        asked = [case for case in cases if names.intersection(case["relevant"][:1])]
        removed = {name for case in asked for name in case["relevant"]}
        fill_store(scratch, (page for page in pages if page.name not in removed))
        outcomes += [has_passage(injected(scratch, case["text"])) for case in asked]
    return outcomes


def score(program: Path, pages: Path, cases: list[Case], model: str) -> Scores:
    scratch = empty_store(program, model)
    fill_store(scratch, pages_in(pages))
    outcomes: dict[str, list[float]] = defaultdict(list)
    sizes = []
    for case in cases:
        text = injected(scratch, case["text"])
        if pages_named(text):
            sizes.append(len(text.encode()))
        for name, outcome in outcomes_of(scratch, case, text).items():
            outcomes[name].append(outcome)
    outcomes[PASSAGE_WITHOUT_PAGE] = passages_without_page(scratch, pages_in(pages), cases)
    return percentages(outcomes) | {"median KB when the hook speaks": statistics.median(sizes or [0]) / 1000}


def calling_for_silence(cases: list[Case], store: list[Path]) -> dict[str, list[Case]]:
    """The cases that no page of this store answers, by the name of their score."""
    names = {page.name for page in store}
    sorts = defaultdict(list)
    for case in cases:
        if not case["relevant"]:
            sorts[with_kind("silent", case)].append(case)
        elif names.isdisjoint(case["relevant"]):
            sorts["silent, right page not in the store"].append(case)
    return sorts


def score_small_stores(
    program: Path, pages: Path, cases: list[Case], model: str, sizes: list[int]
) -> Iterator[tuple[int, Scores]]:
    """For each size, draws one store around each page that a case lists first.

    So every size is scored on the same answerable prompts, each asked once. Each size starts from the same
    seed, so that its scores do not depend on which other sizes were asked for.
    """
    everything = pages_in(pages)
    if not all(1 <= size <= len(everything) for size in sizes):
        raise SystemExit(f"a store must have 1 to {len(everything)} pages")
    asked = {page: [case for case in cases if case["relevant"][:1] == [page.name]] for page in everything}
    if not any(asked.values()):
        raise SystemExit(f"no case is answered by a page of {pages}")
    scratch = empty_store(program, model)
    for size in sizes:
        chance = random.Random(1)
        outcomes: dict[str, list[float]] = defaultdict(list)
        for answer in (page for page in everything if asked[page]):
            store = draw_store(chance, everything, answer, size)
            fill_store(scratch, store)
            for case in asked[answer]:
                named = pages_named(injected(scratch, case["text"]))
                outcomes["hook names the right page"].append(not named.isdisjoint(case["relevant"]))
            for name, sort in calling_for_silence(cases, store).items():
                for case in chance.sample(sort, min(len(sort), SILENCE_SAMPLE)):
                    text = injected(scratch, case["text"])
                    outcomes[name].append(not pages_named(text))
                    if case["relevant"]:
                        outcomes[PASSAGE_WITHOUT_PAGE].append(has_passage(text))
        yield size, percentages(outcomes)
