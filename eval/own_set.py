"""The small set in eval/data, whose scores CI keeps from falling. It is model-written and model-labelled."""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import score_cap
import score_recall
import score_tasks
from scoring import Scores, read_cases

DATA = Path(__file__).resolve().parent / "data"
CAP_BUDGET = 4000  # less than the conversation's own words, so that the cap must choose


class Transcript:
    """A conversation as Claude Code records it."""

    def __init__(self) -> None:
        self.records: list[dict[str, Any]] = []

    def add(self, role: str, content: object, **fields: object) -> None:
        place = {"uuid": str(len(self.records)), "parentUuid": str(len(self.records) - 1), "cwd": "/shop"}
        self.records.append(
            {"type": role, "sessionId": "s", "message": {"content": content}, **place, **fields}
        )

    def call(self, tool: str, fails: bool = False, **arguments: object) -> None:
        call = f"call-{len(self.records)}"
        self.add("assistant", [{"type": "tool_use", "id": call, "name": tool, "input": arguments}])
        output = "Exit code 1\nAssertionError" if fails else "ok"
        self.add("user", [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": fails}])

    def work_on(self, topic: str, fails: bool) -> None:
        self.call("Read", file_path=f"/shop/docs/{topic}.md")
        self.call("Write", file_path=f"/shop/src/{topic}.py", content=f"def check_{topic}(): ...")
        self.call("Bash", fails, command=f"pytest tests/test_{topic}.py")

    def compact(self) -> None:
        self.add("system", "", subtype="compact_boundary")
        self.add("user", "This session is being continued.", isCompactSummary=True)


def conversation(seed: int) -> bytes:
    """Three stretches of work on the set's prompts, each of which goes back to some earlier files."""
    chance = random.Random(seed)
    cases = [case for case in read_cases(DATA / "prompts.jsonl") if case["relevant"]]
    chance.shuffle(cases)
    transcript = Transcript()
    topics: list[str] = []
    for number, case in enumerate(cases[:45]):
        if number in (15, 30):
            transcript.call(
                "TodoWrite",
                todos=[{"content": f"Finish {topic}", "status": "pending"} for topic in topics[-3:]],
            )
            transcript.compact()
        transcript.add("user", case["text"], origin={"kind": "human"})
        topics.append(Path(case["relevant"][0]).stem.replace("-", "_"))
        for topic in topics[-1], chance.choice(topics[-8:]):
            transcript.work_on(topic, fails=chance.random() < 0.2)
        page = (DATA / "pages" / case["relevant"][0]).read_text(encoding="utf-8")
        transcript.add("assistant", [{"type": "text", "text": f"{page.split(chr(10), 2)[2]} Shall I go on?"}])
        if chance.random() < 0.3:
            transcript.add("user", "yes", origin={"kind": "human"})
    return "".join(json.dumps(record) + "\n" for record in transcript.records).encode()


def compactions() -> list[score_cap.Compaction]:
    return [one for seed in range(4) for one in score_cap.compactions_in(conversation(seed))]


def scores(program: Path) -> Iterator[tuple[str, Scores]]:
    prompts = read_cases(DATA / "prompts.jsonl")
    for model in "granite", "minilm", "none":
        yield f"recall, model {model}", score_recall.score(program, DATA / "pages", prompts, model)
    yield "tasks", score_tasks.score(program, DATA.parents[1], read_cases(DATA / "tasks.jsonl"))
    yield "cap", score_cap.score(program, compactions(), CAP_BUDGET)


def check(program: Path) -> bool:
    """Prints each score beside its floor. A floor whose score is missing fails too."""
    floors = json.loads((DATA / "floors.json").read_text())
    measured = dict(scores(program))
    failed = 0
    for job, job_floors in floors.items():
        print(job)
        for name, floor in job_floors.items():
            score = measured[job].get(name, 0)
            failed += score < floor
            print(f"  {name:<44} {score:5.1f}  floor {floor:5.1f}{'  FELL' if score < floor else ''}")
    print(f"{sum(map(len, floors.values())) - failed} passed, {failed} failed")
    return failed == 0
