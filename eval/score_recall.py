"""Scores `retrieve` and the prompt hook on a folder of pages.

A case is {"lang", "text", "relevant": [page names], "answer"}. One with no relevant page calls for silence,
and is scored under its "kind" if that is "real".
"""

import json
import re
from collections import defaultdict
from pathlib import Path

from harness import Scratch
from scoring import Case, Scores, empty_store, fill_store, pages_in, percentages


def injected(scratch: Scratch, prompt: str) -> str:
    """What the hook adds to the first prompt of a conversation."""
    reply = json.loads(scratch.hook(scratch.payload("UserPromptSubmit", prompt=prompt)).output or "{}")
    return str(reply.get("hookSpecificOutput", {}).get("additionalContext", ""))


def one_line(text: str) -> str:
    return " ".join(text.split())


def outcomes_of(scratch: Scratch, case: Case) -> dict[str, bool]:
    text = injected(scratch, case["text"])
    named = set(re.findall(r"\.bellek/wiki/(\S+?\.md)", text))
    if not case["relevant"]:
        return {"silent on real prompts" if case.get("kind") == "real" else "silent": not named}
    hits = scratch.json("retrieve", "--limit", "5", "--query", case["text"])["hits"]
    is_right = [Path(hit["path"]).name in case["relevant"] for hit in hits]
    outcomes = {
        "right page first": any(is_right[:1]),
        "in the top 5": any(is_right),
        "hook names it": bool(named & set(case["relevant"])),
        "hook holds the answer": one_line(case["answer"]) in one_line(text),
    }
    return {f"{case['lang']}: {name}": outcome for name, outcome in outcomes.items()}


def score(program: Path, pages: Path, cases: list[Case], model: str) -> Scores:
    scratch = empty_store(program, model)
    fill_store(scratch, pages_in(pages))
    outcomes: dict[str, list[float]] = defaultdict(list)
    for case in cases:
        for name, outcome in outcomes_of(scratch, case).items():
            outcomes[name].append(outcome)
    return percentages(outcomes)
