"""Scores `bellek cap` at each compaction of some transcripts, beside the client's own summary.

The cap may use only what came before the compaction. Some measures ask what it kept of that. The others ask
what it kept of all that the agent used again before the next compaction; the agent had read the client's
summary by then, so those favour the summary.
"""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from conversation import Event, events_of
from scoring import Scores, empty_store, percentages

CODE_NAME = re.compile(r"\b(?:[A-Za-z][a-z0-9]+(?:[A-Z][a-z0-9]+)+|[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+)\b")
RUN = 6  # words in a row that count as a quotation


@dataclass
class Compaction:
    transcript: bytes  # up to the compaction
    before: list[Event]
    after: list[Event]  # up to the next one
    scored: dict[str, dict[str, list[float]]] = field(default_factory=dict)  # a fit tries many texts twice


def transcripts_in(clones: Path, table: Path) -> Iterator[bytes]:
    """Each row is `owner/name, commit, path` with tabs. `clones` holds each repository as `owner+name`."""
    for row in table.read_text().splitlines():
        repository, commit, path = row.split("\t")
        folder = clones / repository.replace("/", "+")
        folder = folder / "repo" if (folder / "repo").is_dir() else folder
        yield subprocess.run(
            ["git", "-C", folder, "show", f"{commit}:{path}"], capture_output=True, check=True
        ).stdout


def compactions_in(transcript: bytes) -> Iterator[Compaction]:
    events = events_of(transcript)
    cuts = [event.offset for event in events if event.kind == "compaction"]
    for cut, end in zip(cuts, [*cuts[1:], len(transcript)], strict=False):
        before = [event for event in events if event.offset < cut]
        yield Compaction(transcript[:cut], before, [event for event in events if cut <= event.offset < end])


def texts(events: list[Event], *kinds: str) -> list[str]:
    return [event.text for event in events if event.kind in kinds]


def plain(text: str) -> str:
    return " ".join(text.lower().split())


def runs_of(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[start : start + RUN]) for start in range(len(words) - RUN + 1)}


def answered_by_short_replies(events: list[Event]) -> Iterator[str]:
    said = ""
    for event in events:
        if event.kind == "person" and said and len(event.text) < 80:
            yield said[-300:]
        if event.kind in ("person", "agent"):
            said = event.text if event.kind == "agent" else ""


def last_failure(events: list[Event]) -> list[str]:
    """The last command that failed, unless it passed later."""
    failures: list[str] = []
    for event in events:
        if event.kind == "failed":
            failures = [event.text]
        elif event.kind == "passed" and [event.text] == failures:
            failures = []
    return failures


def one_line_commands(events: list[Event]) -> set[str]:
    return {text.strip() for text in texts(events, "passed", "failed") if "\n" not in text.strip()}


class Kept:
    """What one text holds of a conversation."""

    def __init__(self, text: str) -> None:
        self.text, self.plain, self.runs = text, plain(text), runs_of(text)

    def whole(self, parts: Iterable[str]) -> list[float]:
        return [plain(part) in self.plain for part in parts]

    def quotes(self, part: str) -> bool:
        if runs := runs_of(part):
            return not runs.isdisjoint(self.runs)
        return bool(re.search(rf"(?<!\w){re.escape(plain(part))}(?!\w)", self.plain))

    def files(self, paths: set[str]) -> list[float]:
        """A file counts as named by the last two parts of its path."""
        endings = ("/".join(path.split("/")[-2:]) for path in paths)
        return [bool(re.search(rf"(?<![\w-]){re.escape(ending)}(?!\w)", self.text)) for ending in endings]

    def of_the_past(self, before: list[Event]) -> dict[str, list[float]]:
        earlier_cut = max((event.offset for event in before if event.kind == "compaction"), default=0)
        messages = texts(before, "person")
        old = texts([event for event in before if event.offset < earlier_cut], "person")
        todo_lists = [event.todos for event in before if event.kind == "todos"]
        return {
            "messages, whole": self.whole({text for text in messages if len(text) >= 20}),
            "messages from before an earlier compaction": self.whole(
                {text for text in old if len(text) >= 20}
            ),
            "the last message": [plain(text) in self.plain and self.quotes(text) for text in messages[-1:]],
            "what a short reply answered": [self.quotes(text) for text in answered_by_short_replies(before)],
            "open todos": self.whole(todo_lists[-1] if todo_lists else []),
            "the last failing command": self.whole(plain(text)[:60] for text in last_failure(before)),
        }

    def of_the_future(self, before: list[Event], after: list[Event]) -> dict[str, list[float]]:
        edited, touched_again = set(texts(before, "edit")), set(texts(after, "edit", "read"))
        known_names = set(CODE_NAME.findall(" ".join(texts(before, "call", "agent", "person"))))
        next_names = set(CODE_NAME.findall(" ".join(texts(after, "call")[:20])))
        kept_names = set(CODE_NAME.findall(self.text))
        return {
            "edited files touched again": self.files(edited & touched_again),
            "read files touched again": self.files((set(texts(before, "read")) - edited) & touched_again),
            "commands run again": self.whole(one_line_commands(before) & one_line_commands(after)),
            "code names in the next 20 calls": [name in kept_names for name in known_names & next_names],
        }


def pooled(pairs: Iterable[tuple[Compaction, str]]) -> Scores:
    """The scores of one text for each compaction."""
    outcomes: dict[str, list[float]] = defaultdict(list)
    for compaction, text in pairs:
        if text not in compaction.scored:
            kept, before = Kept(text), compaction.before
            compaction.scored[text] = kept.of_the_past(before) | kept.of_the_future(before, compaction.after)
        for name, values in compaction.scored[text].items():
            outcomes[name] += values
    return percentages(outcomes)


def whole_by_bytes(compactions: list[Compaction], caps: list[str]) -> Scores:
    """Stands apart from the measures that a fit raises, because a few large pastes decide it."""
    kept = total = 0
    for compaction, cap in zip(compactions, map(plain, caps), strict=True):
        for message in set(texts(compaction.before, "person")):
            size = len(message.encode())
            total += size
            kept += size if plain(message) in cap else 0
    return {"messages, whole, by bytes": 100 * kept / total} if total else {}


def score(program: Path, compactions: list[Compaction], budget: int) -> Scores:
    scratch = empty_store(program)
    caps = []
    for number, compaction in enumerate(compactions):
        file = scratch.home / f"{number}.jsonl"
        file.write_bytes(compaction.transcript)
        caps.append(scratch.run("cap", "--transcript", file, "--budget", str(budget)).output)
        file.unlink()
        if len(caps[-1].encode()) > budget:
            raise SystemExit(f"the cap of compaction {number + 1} is over its budget")
    return pooled(zip(compactions, caps, strict=True)) | whole_by_bytes(compactions, caps)


def score_summaries(compactions: list[Compaction]) -> Scores:
    return pooled((one, next(iter(texts(one.after, "summary")), "")) for one in compactions)
