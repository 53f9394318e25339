"""Times indexing, the prompt hook and `retrieve`."""

import argparse
import os
import shutil
from pathlib import Path

import notes
from harness import Scratch, median_ms, row, timing

# The yardstick: what any hook written in Python pays before it does anything.
EMPTY_HOOK = (
    shutil.which("python3", path=os.defpath) or "python3",
    "-c",
    "import json, sys; json.load(sys.stdin)",
)


def time_indexing(project: Scratch) -> None:
    row("index, words only", f"{project.run('retrieve', 'index', '--lexical').ms:.0f} ms")
    done = project.json("retrieve", "index")
    speed = done["embedded_tokens"] / done["embedding_seconds"]
    row(
        f"index, {done['pages']} pages in {done['chunks']} passages",
        f"{done['embedding_seconds']:.1f} s, {speed:,.0f} tokens/s",
    )
    row("index again", f"{project.run('retrieve', 'index').ms:.0f} ms")


def time_prompts(project: Scratch, label: str, prompts: list[str]) -> None:
    payloads = [project.payload("UserPromptSubmit", prompt=prompt) for prompt in prompts]
    runs, empty = [], []
    for payload in payloads:  # in turns, so that both meet the same noise
        runs.append(project.hook(payload))
        empty.append(project.call(*EMPTY_HOOK, stdin=payload))
    ratio = median_ms(runs) / median_ms(empty)
    row(label, f"{timing(runs)}, {ratio:.2f} × empty Python hook ({median_ms(empty):.1f})")


def time_atl(program: Path, pages: Path, prompts: list[str]) -> None:
    """Lexical only: its model is not on the hub."""
    peer = Scratch(program)
    peer.add_pages(pages, ".atl")
    row("atl: index, words only", f"{peer.run('retrieve', 'index', '--lexical').ms:.0f} ms")
    row(
        "atl: prompt hook, words only",
        timing([peer.run("retrieve", stdin=peer.payload("UserPromptSubmit", prompt=p)) for p in prompts]),
    )


def run(options: argparse.Namespace) -> None:
    project = Scratch(options.bellek)
    pages = options.pages or notes.write_pages(project.home / "pages", options.page_count)
    project.run("init", "--no-hooks", "--no-model")
    project.add_pages(pages)
    print(project.run("retrieve", "warm").output.split()[-1].rstrip("."), f"on {os.cpu_count()} cores")
    time_indexing(project)

    prompts = notes.questions(pages, 100)
    time_prompts(project, "prompt hook", prompts)
    long_prompts = {size: notes.pasted_log(size) + "\n" + prompts[0] for size in (1_500, 100_000, 1_000_000)}
    for size, prompt in long_prompts.items():
        time_prompts(project, f"prompt hook, {size:,} characters", [prompt] * 20)
    largest = project.payload("UserPromptSubmit", prompt=long_prompts[1_000_000])
    row(
        "prompt hook, peak memory at 1,000,000 characters",
        f"{project.peak_mb('hook', '--client', 'claude', stdin=largest):.0f} MB",
    )
    row("retrieve", timing([project.run("retrieve", "--query", prompt) for prompt in prompts]))
    read = project.payload(
        "PostToolUse", tool_name="Read", tool_input={"file_path": str(project.root / "main.c")}
    )
    row("read hook", timing([project.hook(read) for _ in range(50)]))
    row("status", timing([project.run("status") for _ in range(20)]))

    with next((project.root / ".bellek/wiki").rglob("*.md")).open("a") as page:
        page.write("\nOne more sentence.\n")
    time_prompts(project, "prompt hook, one page edited since indexing", prompts[:20])
    (project.root / ".bellek/config.toml").write_text('model = "none"\n')
    project.run("retrieve", "index")
    time_prompts(project, "prompt hook, words only", prompts)
    if options.atl:
        time_atl(options.atl, pages, prompts)
