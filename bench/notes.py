"""Seeded notes and prompts, for when no real ones are given. They serve for timing, not for ranking."""

import random
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def vocabulary() -> list[str]:
    """The words of this project's own documents, repeats included, so that their frequencies are real."""
    files = sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("examples/**/*.md")])
    return [word for file in files for word in re.findall(r"[A-Za-z]{2,}", file.read_text())]


def write_pages(folder: Path, count: int, sections: int = 6) -> Path:
    """About 600 bytes a section. A page keeps returning to a few words of its own."""
    rng, words = random.Random(1), vocabulary()
    folder.mkdir()
    for number in range(count):
        own = ["".join(rng.choices("aeioubdklmnprst", k=8)) for _ in range(12)]
        text = f"# {' '.join(own[:2])} {rng.choice(words)}\n"
        for _ in range(sections):
            sentences = (" ".join([*rng.choices(words, k=14), rng.choice(own)]) + "." for _ in range(6))
            text += f"\n## {' '.join(rng.choices(words, k=3))}\n\n{' '.join(sentences)}\n"
        (folder / f"page-{number}.md").write_text(text)
    return folder


def questions(pages: Path, count: int) -> list[str]:
    """Half English and half Turkish, of the length of usual prompts, each with words from one page."""
    rng, files = random.Random(2), sorted(pages.rglob("*.md"))
    forms = (
        "why does {} {} fail when the {} {} is {} and what should I do",
        "{} {} için {} ayarını değiştirince {} {} neden bozuluyor",
    )
    return [
        forms[n % 2].format(*rng.choices(rng.choice(files).read_text().split(), k=5)) for n in range(count)
    ]


def pasted_log(size: int) -> str:
    rng, words, lines, length = random.Random(3), vocabulary(), [], 0
    while length < size:
        lines.append(
            f"10:{rng.randrange(60):02}:00 id={rng.getrandbits(48):x} {' '.join(rng.choices(words, k=8))}"
        )
        length += len(lines[-1]) + 1
    return "\n".join(lines)[:size]
