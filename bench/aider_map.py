"""Prints Aider's map of the current repository, for the task if one is given. Run by Aider's own Python.

Only the map is loaded, with no model, analytics or network, which is the quickest that Aider can be.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

from aider.repomap import RepoMap

BYTES_A_TOKEN = 4


def main() -> None:
    RepoMap.TAGS_CACHE_DIR = os.environ["TMPDIR"]
    model = SimpleNamespace(token_count=lambda text: len(text) / BYTES_A_TOKEN)
    console = SimpleNamespace(
        read_text=lambda path: Path(path).read_text(errors="replace"),
        tool_output=print,
        tool_warning=print,
        tool_error=print,
    )
    names = subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0")
    files = [str(Path.cwd() / name) for name in names if Path(name).is_file()]
    words = set(re.findall(r"\w+", " ".join(sys.argv[1:])))
    repo_map = RepoMap(map_tokens=6000 // BYTES_A_TOKEN, main_model=model, io=console)
    print(repo_map.get_repo_map([], files, mentioned_idents=words))


if __name__ == "__main__":
    main()
