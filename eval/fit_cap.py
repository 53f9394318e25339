"""Fits the cap's shares, which are in src/conversations/cap.hpp.

The aim is the mean of the scorer's measures. Each share in turn is halved and raised by half, and a change
stays if it gains. To say what that is worth, each half of the transcripts is scored with shares fitted to the
other half.
"""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from score_cap import Compaction, pooled

Shares = dict[str, int]
LEAST_GAIN = 0.2  # points


def fit(shares: Shares, worth: Callable[[Shares], float]) -> Shares:
    best = worth(shares)
    for name in list(shares):
        for share in shares[name] // 2, min(100, shares[name] * 3 // 2):
            tried = {**shares, name: share}
            if (points := worth(tried)) >= best + LEAST_GAIN:
                shares, best = tried, points
    return shares


class CapMaker:
    """A running tools/cap_with_shares.cpp, which reads the transcripts only once."""

    def __init__(self, tool: Path, compactions: list[Compaction], budget: int) -> None:
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{number}.jsonl") for number in range(len(compactions))]
            for file, compaction in zip(files, compactions, strict=True):
                file.write_bytes(compaction.transcript)
            pipe = subprocess.PIPE
            self.process = subprocess.Popen([tool, str(budget), *files], stdin=pipe, stdout=pipe, text=True)
            assert self.process.stdout
            self.built_in: Shares = json.loads(self.process.stdout.readline())

    def caps(self, shares: Shares) -> list[str]:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(shares), file=self.process.stdin, flush=True)
        return list(json.loads(self.process.stdout.readline()))


def mean_score(pairs: list[tuple[Compaction, str]]) -> float:
    return statistics.mean(pooled(pairs).values())


def run(tool: Path, compactions: list[Compaction], budget: int) -> None:
    maker = CapMaker(tool, compactions, budget)
    # The compactions of one transcript share their start, and stay together.
    starts = list(dict.fromkeys(one.transcript[:1000] for one in compactions))
    halves = [starts.index(one.transcript[:1000]) % 2 for one in compactions]

    def made(shares: Shares, wanted: set[int]) -> list[tuple[Compaction, str]]:
        caps = zip(compactions, maker.caps(shares), halves, strict=True)
        return [(compaction, cap) for compaction, cap, half in caps if half in wanted]

    def fitted_to(wanted: set[int]) -> Shares:
        return fit(maker.built_in, lambda shares: mean_score(made(shares, wanted)))

    with maker.process:
        print(f"built in:           {mean_score(made(maker.built_in, {0, 1})):.1f}")
        held_out = made(fitted_to({0}), {1}) + made(fitted_to({1}), {0})
        print(f"refitted, held out: {mean_score(held_out):.1f}")
        for name, share in fitted_to({0, 1}).items():
            if share != maker.built_in[name]:
                print(f"  {name}: {share}, not {maker.built_in[name]}")
