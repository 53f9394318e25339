"""Times the hooks that run at every tool call and Stop, and the briefings."""

import argparse
from collections.abc import Callable

import notes
from harness import Run, Scratch, compare, row, timing

RULES = 500
SESSION = "bench"


def write_rules(project: Scratch) -> None:
    words = sorted(set(notes.vocabulary()))
    folder = project.root / ".bellek/rules"
    for area in range(RULES // 10):
        rules = (
            f"## [#area{area}:{n}] · proven · high · before changing the {words[area]} {words[n + 100]}\n"
            f"paths: src/area{area}/part{n}/**\n{' '.join(words[n : n + 40])}\n\n"
            for n in range(10)
        )
        (folder / f"area{area}.md").write_text("".join(rules))


def timed(label: str, call: Callable[[int], Run]) -> None:
    row(label, timing([call(number) for number in range(100)]))


def time_hooks(project: Scratch) -> None:
    def hook(event: str, **fields: object) -> Run:
        return project.hook(project.payload(event, **{"session_id": SESSION, **fields}))

    def tool(event: str, name: str, path: str, **fields: object) -> Run:
        return hook(event, tool_name=name, tool_input={"file_path": str(project.root / path)}, **fields)

    shell = {"tool_name": "Bash", "tool_input": {"command": "make test"}}
    timed("before a command", lambda _: hook("PreToolUse", **shell))
    timed("after a command", lambda _: hook("PostToolUse", **shell))
    timed("after a read, nothing to say", lambda _: tool("PostToolUse", "Read", "src/a.c"))
    timed("before an edit, nothing to say", lambda _: tool("PreToolUse", "Edit", "src/a.c"))
    timed("after an edit, nothing to say", lambda _: tool("PostToolUse", "Edit", "src/a.c"))
    timed(
        "after a read that opens a rule",
        lambda n: tool("PostToolUse", "Read", "src/area1/part1/a.c", session_id=f"reader {n}"),
    )
    timed("Stop, no goal", lambda _: hook("Stop", last_assistant_message="All tests pass."))

    timed("subagent start", lambda _: hook("SubagentStart", agent_id="a", agent_type="helper"))
    hook("UserPromptSubmit", prompt="bellek goal set finish")

    def continuation(number: int) -> Run:
        (project.root / "work.txt").write_text(str(number))
        return hook("Stop", last_assistant_message="Not yet.")

    timed("Stop under a goal", continuation)


def session_start(project: Scratch, *hook: str) -> Run:
    return project.typical(
        lambda run: run(*hook, stdin=project.payload("SessionStart", source="startup")), 50
    )


def run(options: argparse.Namespace) -> None:
    project = Scratch(options.bellek)
    pages = options.pages or notes.write_pages(project.home / "pages", options.page_count)
    project.run("init", "--no-hooks", "--no-model")
    project.add_pages(pages)
    write_rules(project)
    for day in range(10, 29):
        entries = "".join(f"- topic: {question}\n" for question in notes.questions(pages, 10))
        (project.root / f".bellek/journal/2026-12-{day}.md").write_text(f"# 2026-12-{day}\n\n{entries}")
    project.commit()
    project.run("retrieve", "index")
    project.run("map")
    print(f"{RULES} rules and {len(list(pages.rglob('*.md')))} pages")
    time_hooks(project)
    peers = {}
    if options.atl:
        peer = Scratch(options.atl)
        peer.add_pages(pages, ".atl")
        peers["atl"] = session_start(peer, "session-start")
    compare("session start", session_start(project, "hook", "--client", "claude"), peers)
