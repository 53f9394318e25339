"""Times every command on the store, through the CLI, the hook and MCP, as one store grows."""

import argparse
import datetime
import itertools
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import learning
import notes
import recall
import steering
from harness import Run, Scratch, disk_mb, median_ms

# Pages, and days of journal.
SIZES = (20, 20), (200, 20), (1000, 1095), (10_000, 1095)
REPEATS = 7
WAITING = 10
PROPOSAL = "--type=knowledge", "--source=bench", "--evidence=AGENTS.md", "--tags=a", "--expires-when=never"
SESSION = "--session", "bench"


@dataclass
class Store:
    project: Scratch
    sources: list[Path]
    pages: int = 0
    days: int = 0
    questions: Iterator[str] = field(init=False)
    serial: Iterator[int] = field(default_factory=itertools.count)

    def grow(self, pages: int, days: int) -> None:
        """Real pages come round again, under other names, when there are too few."""
        store = self.project.root / ".bellek"
        for number in range(self.pages, pages):
            source = self.sources[number % len(self.sources)]
            (store / f"wiki/{source.stem}-{number}.md").write_bytes(source.read_bytes())
        self.questions = itertools.cycle(notes.questions(store / "wiki", 100))
        for back in range(self.days, days):
            day = datetime.date(2026, 12, 31) - datetime.timedelta(back)
            entries = "".join(f"- topic: {next(self.questions)}\n" for _ in range(3))
            (store / f"journal/{day}.md").write_text(f"# {day}\n\n{entries}")
        self.pages, self.days = pages, days
        self.project.run("doctor", "--fix", check=False)
        self.project.commit()

    def payload(self, text: str = "", **fields: object) -> str:
        """A prompt whose transcript has a new answer to read, every tenth one with a marker."""
        transcript, number = self.project.home / "transcript.jsonl", next(self.serial)
        marker = f"<!-- learning: Fact {number} -->" if number % 10 == 0 else ""
        learning.append(self.project, transcript, f"{next(self.questions)} {marker}")
        prompt = text or next(self.questions)
        return self.project.payload(
            "UserPromptSubmit", prompt=prompt, transcript_path=str(transcript), **fields
        )

    def prompt(self) -> Run:
        return self.project.hook(self.payload())

    def type(self, command: str) -> Run:
        run = self.project.hook(self.payload(f"bellek {command}", session_id="bench"))
        if "carried it out" not in run.output:
            raise SystemExit(run.output)
        return run

    def propose(self) -> Run:
        target = f"--target=new-{next(self.serial)}"
        return self.project.run("propose", target, *PROPOSAL, "--json", stdin=next(self.questions))

    def decide(self, command: str) -> Run:
        return self.type(command.format(json.loads(self.propose().output)["id"]))

    def propose_by_mcp(self) -> Run:
        fields = {"type": "knowledge", "source": "bench", "evidence": ["AGENTS.md"], "tags": ["a"]}
        target, text = f"new-{next(self.serial)}", next(self.questions)
        return self.project.tool("propose", target=target, text=text, expires_when="never", **fields)

    def import_a_memory(self) -> Run:
        self.project.root.joinpath(".mimori").mkdir(exist_ok=True)
        self.project.root.joinpath(".mimori/memory.md").write_text(f"- Fact {next(self.serial)} holds.\n")
        return self.project.run("import")

    def add(self, kind: str) -> str:
        return str(self.project.json(kind, "add", f"Fact {next(self.serial)}")["id"])

    def promoted(self) -> str:
        return max((self.project.root / ".bellek/wiki").glob("new-*")).name

    def edit_and_index(self) -> Run:
        page = min((self.project.root / ".bellek/wiki").iterdir())
        page.write_text(page.read_text().replace(".\n\n", f" {next(self.serial)}.\n\n", 1))
        time.sleep(0.03)
        run = self.project.run("retrieve", "index", "--json")
        if not json.loads(run.output)["embedded_chunks"]:
            raise SystemExit(f"{page.name} has no paragraph to edit")
        return run


def jobs(store: Store) -> dict[str, Callable[[], Run]]:
    project, page = store.project, min((store.project.root / ".bellek/wiki").iterdir()).stem
    file = {"file_path": str(project.root / "src/a.c")}
    long_command = {
        "tool_name": "Bash",
        "tool_input": {"command": "go test ./..."},
        "tool_response": {"stdout": "".join(f"ok  \texample.org/pkg/m{n}\t0.{n}s\n" for n in range(28_000))},
    }

    def command(*args: str) -> Callable[[], Run]:
        return lambda: project.run(*args, check=args[0] not in ("check", "doctor"))  # 1 is a finding there

    def after(prepare: Callable[[], Run], line: str) -> Callable[[], Run]:
        def job() -> Run:
            prepare()
            return project.run(*line.split())

        return job

    def set_goal() -> Run:
        return store.type("goal set finish")

    set_plan = command("plan", "set", "a", "b", *SESSION)

    def hook(event: str, **fields: object) -> Callable[[], Run]:
        return lambda: project.hook(project.payload(event, **fields))

    plain = (
        "status; status --line; doctor; doctor --fix; check; init --no-hooks --no-model; "
        "retrieve index; retrieve stats; last; "
        "learnings status; learnings peek; tick; agents; session-start; dump; log; report; "
        f"rule area1:1; rule --for src/a.c; why {page}; mute {page}; unmute {page}; "
        "setup-hooks --client=claude; off; on; completions bash; retrieve warm; plan show --session=bench"
    )
    return {
        "hook: prompt": store.prompt,
        "hook: session start": hook("SessionStart", source="startup"),
        "hook: after a read": hook("PostToolUse", tool_name="Read", tool_input=file),
        "hook: after a command that printed 1 MB": hook("PostToolUse", **long_command),
        "hook: before an edit": hook("PreToolUse", tool_name="Edit", tool_input=file),
        "hook: stop": hook("Stop", last_assistant_message="Done."),
        "retrieve": lambda: project.run("retrieve", "--query", next(store.questions)),
        "mcp: retrieve": lambda: project.tool("retrieve", query=next(store.questions)),
        "mcp: rule": lambda: project.tool("rule", keys=["area1:1"]),
        "mcp: plan": lambda: project.tool("plan", action="set", steps=["a", "b"], session="bench"),
        "mcp: goal": lambda: project.tool("goal", action="show", session="bench"),
        "mcp: learnings": lambda: project.tool("learnings", action="add", text=f"Fact {next(store.serial)}"),
        "mcp: why": lambda: project.tool("why", page=page),
        "mcp: dump": lambda: project.tool("dump"),
        "mcp: check": lambda: project.tool("check"),
        **{line.replace(page, "PAGE"): command(*line.split()) for line in plain.split("; ")},
        "plan set": set_plan,
        **{
            f"plan {verb}": after(set_plan, f"plan {verb} --session=bench")
            for verb in ("add c", "next", "skip", "clear")
        },
        "plan adopt": after(set_plan, "plan adopt bench --session=other"),
        **{
            f"goal {verb}": after(set_goal, f"goal {verb} --session=bench")
            for verb in ("show", "pause", "resume", "done", "clear")
        },
        "setup-hooks --remove": after(command("setup-hooks", "--client=claude"), "setup-hooks --remove"),
        "import": store.import_a_memory,
        "retrieve index, after an edit": store.edit_and_index,
        "learnings add": lambda: project.run("learnings", "add", f"Fact {next(store.serial)}"),
        "learnings ack": lambda: project.run("learnings", "ack", store.add("learnings")),
        "journal add": lambda: project.run("journal", "add", next(store.questions)),
        "mcp: journal_add": lambda: project.tool("journal_add", text=next(store.questions)),
        "hook: approve": lambda: store.decide("approve {}"),
        "hook: reject": lambda: store.decide("reject {} --reason one-off"),
        "hook: expire, restore": expire_or_restore(store, page),
        "hook: confirm": lambda: store.type(f"confirm {store.promoted()} --expires-when never again"),
        "hook: goal set": set_goal,
        "hook: journal redact": lambda: store.type(f"journal redact {store.add('journal')}"),
        "propose": store.propose,
        "mcp: propose": store.propose_by_mcp,
        "audit": lambda: project.run("audit", json.loads(store.propose().output)["id"], check=False),
    }


def expire_or_restore(store: Store, page: str) -> Callable[[], Run]:
    """In turns; the warming run and an odd number of repeats leave the page in place."""
    commands = itertools.cycle([f"expire {page} --reason old", f"restore {page}"])
    return lambda: store.type(next(commands))


def against_the_yardstick(store: Store) -> dict[str, float]:
    project = store.project
    payloads = (store.payload() for _ in range(60))
    pairs = [(project.hook(each), project.call(*recall.EMPTY_HOOK, stdin=each)) for each in payloads]
    alone = median_ms([ours for ours, _ in pairs])

    def fifteen() -> Run:
        waiting = [store.payload() for _ in range(15)]
        start = time.perf_counter()
        for hook in [project.start_hook(payload) for payload in waiting]:
            hook.communicate()
        return Run(1000 * (time.perf_counter() - start), "", 0)

    return {
        "prompt hook, 60 runs": alone,
        "  × an empty Python hook": alone / median_ms([empty for _, empty in pairs]),
        "  × that, 15 at once": median_ms([fifteen() for _ in range(5)]) / alone,
        "  × that, while indexing": while_indexing(store) / alone,
        "state and caches, MB": disk_mb(project.root / ".git/bellek"),
    }


def while_indexing(store: Store) -> float:
    """One long new page keeps the detached indexer at work."""
    project = store.project
    page = project.root / ".bellek/wiki/long.md"
    page.write_text("\n\n".join(f"{next(store.serial)} {next(store.questions) * 9}" for _ in range(250)))
    argv = project.program, "background", "index"
    with subprocess.Popen(argv, cwd=project.root, env=project.env, start_new_session=True) as indexer:
        time.sleep(0.5)
        runs = [store.prompt() for _ in range(30)]
        if indexer.poll() is not None:
            raise SystemExit("the indexer ended too soon")
        indexer.kill()
    page.unlink()
    project.run("retrieve", "index")
    return median_ms(runs)


def time_and_memory(project: Scratch, job: Callable[[], Run]) -> str:
    """The run that warms the caches gives the memory."""
    project.weighs = True
    mb = job().mb
    project.weighs = False
    return f"{median_ms([job() for _ in range(REPEATS)]):.1f} ({mb:.0f})"


def reject_all(store: Store) -> None:
    for candidate in store.project.json("candidates"):
        store.type(f"reject {candidate['id']} --reason one-off")


def measure(store: Store) -> dict[str, str]:
    figures = {name: f"{figure:.2f}" for name, figure in against_the_yardstick(store).items()}
    for name, job in jobs(store).items():
        figures[name] = time_and_memory(store.project, job)
        store.project.run("retrieve", "index")
    reject_all(store)
    for _ in range(WAITING):
        store.propose()
    for name, job in {
        "candidates": lambda: store.project.run("candidates"),
        "mcp: candidates": lambda: store.project.tool("candidates"),
        "hook: review": lambda: store.type("review"),
    }.items():
        figures[f"{name}, {WAITING} waiting"] = time_and_memory(store.project, job)
    reject_all(store)
    return figures


def run(options: argparse.Namespace) -> None:
    project = Scratch(options.bellek)
    pages = options.pages or notes.write_pages(project.home / "pages", options.page_count)
    project.run("init", "--no-hooks", "--no-model")
    steering.write_rules(project)
    store, columns = Store(project, sorted(pages.rglob("*.md"))), []
    for size in SIZES:
        store.grow(*size)
        columns.append(measure(store))
    print(f"  {'median ms (peak MB), at this many pages':<46}", *(f"{count:>12,}" for count, _ in SIZES))
    for name in columns[0]:
        print(f"  {name:<46}", *(f"{column[name]:>12}" for column in columns))
