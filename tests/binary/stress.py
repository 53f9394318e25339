"""How much of each test of faults to run: a seeded sample, or under `./dev stress` all of it."""

import os
import random

IS_LONG = bool(os.environ.get("BELLEK_STRESS"))


def sample(cases, count):
    cases = list(cases)
    return cases if IS_LONG else random.Random(8).sample(cases, min(count, len(cases)))
