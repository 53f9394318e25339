"""Times indexing, the prompt hook and `retrieve`."""

import argparse
import itertools
import os
import shutil
from pathlib import Path

import notes
from harness import Caller, Run, Scratch, compare_jobs, median_ms, row, timing

# The yardstick: what any hook written in Python pays before it does anything.
EMPTY_HOOK = (
    shutil.which("python3", path=os.defpath) or "python3",
    "-c",
    "import json, sys; json.load(sys.stdin)",
)


def time_indexing(project: Scratch) -> None:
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


def lexical_jobs(program: Path, store: str, hook: list[str], pages: Path) -> dict[str, Run]:
    """Without a model, since atl's is not on the hub. Its index holds only text, which each prompt parses."""
    project, prompts = Scratch(program), itertools.cycle(notes.questions(pages, 100))
    project.env["BELLEK_MODEL_DIR"] = str(project.home / "no-models")
    project.add_pages(pages, store)
    (project.root / store / "config.toml").write_text('model = "none"\n')

    def index(run: Caller) -> Run:
        for saved in project.root / ".git/bellek/cache", project.home / ".atl":
            shutil.rmtree(saved, ignore_errors=True)
        return run("retrieve", "index", "--lexical")

    def prompt(run: Caller) -> Run:
        return run(*hook, stdin=project.payload("UserPromptSubmit", prompt=next(prompts)))

    return {
        "no model: index": project.typical(index, 9),
        "no model: prompt hook": project.typical(prompt, 100),
    }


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

    with next((project.root / ".bellek/wiki").rglob("*.md")).open("a") as page:
        page.write("\nOne more sentence.\n")
    time_prompts(project, "prompt hook, one page edited since indexing", prompts[:20])
    ours = lexical_jobs(options.bellek, ".bellek", ["hook", "--client", "claude"], pages)
    compare_jobs(ours, "atl", lexical_jobs(options.atl, ".atl", ["retrieve"], pages) if options.atl else {})
