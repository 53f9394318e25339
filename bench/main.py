"""Times bellek as whole processes. Run it through `./dev bench`, on a machine that is otherwise idle."""

import argparse
from pathlib import Path

import code_map
import conversations
import learning
import recall
import sizes
import steering
import transcripts

SUITES = {
    "recall": recall.run,
    "learning": learning.run,
    "map": code_map.run,
    "steering": steering.run,
    "sizes": sizes.run,
    "transcripts": transcripts.run,
    "conversations": conversations.run,
}


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)}; all by default")
    parser.add_argument("--bellek", type=absolute, required=True, help="the binary to time")
    parser.add_argument("--pages", type=absolute, help="a folder of real Markdown pages")
    parser.add_argument("--page-count", type=int, default=200, help="how many to generate otherwise")
    parser.add_argument("--atl", type=absolute, help="atl's binary, to time on the same work")
    parser.add_argument("--repository", type=absolute, action="append", help="one to map; may be repeated")
    parser.add_argument("--ripwire", type=absolute, help="ripwire's binary, to time on the same work")
    parser.add_argument("--aider", type=absolute, help="a virtual environment that has aider-chat, likewise")
    parser.add_argument("--ctags", type=absolute, help="Universal Ctags' binary, as a yardstick")
    parser.add_argument("--peer-files", type=int, default=5000, help="the most files for ripwire and Aider")
    parser.add_argument("--transcripts", type=absolute, help="a folder of real Claude Code transcripts")
    parser.add_argument("--deja", type=absolute, help="deja-vu's binary, to time on the same work")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"no suite is named {', '.join(unknown)}")
    for name in options.suites or SUITES:
        print(f"\n{name}")
        SUITES[name](options)


if __name__ == "__main__":
    main()
