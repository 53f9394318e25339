"""Writes the 205 pages that eval/data/manual-prompts.jsonl asks about, from a clone of their repository.

The repository is alphagov/govuk-developer-docs. A page's title becomes its first heading, and the rest of its
front matter is dropped.
"""

import argparse
import re
import subprocess
from pathlib import Path

MANUAL = "972d1b4:source/manual"


def git(clone: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", clone, *arguments], encoding="utf-8")


def as_note(source: str) -> str:
    _, front_matter, body = source.split("---", 2)
    title = re.findall(r"^title:(.*)", front_matter, re.MULTILINE)[0].strip(" \"'")
    return f"# {title}\n\n{body.strip()}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("folder", type=Path, help="where to write the pages")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for path in git(options.clone, "ls-tree", "-r", "--name-only", MANUAL).splitlines():
        if path.endswith(".md"):
            name = path.replace(".html", "").replace("/", "-").lower()
            note = as_note(git(options.clone, "show", f"{MANUAL}/{path}"))
            (options.folder / name).write_text(note, encoding="utf-8")


if __name__ == "__main__":
    main()
