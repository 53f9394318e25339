"""Runs clang-tidy on every compiled file, or on those named, on all cores.

usage: tidy.py CLANG_TIDY BUILD_DIR [FILE...]

A full run takes many minutes, so a file that passed is skipped until the text that the compiler
sees, its flags or the checks change.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "bellek-tidy"


def compiler_command(entry: dict[str, str]) -> list[str]:
    """Leaves out the precompiled header, which is GCC's own, and would hide a missing include."""
    left_out = r" -[oc] \S+| -Winvalid-pch| (-Xclang )?-include(-pch)? (-Xclang )?\S*cmake_pch\S*"
    return shlex.split(re.sub(left_out, "", entry["command"]))


def fingerprint(entry: dict[str, str], tool: str) -> str:
    """Covers comments too, since they may hold a NOLINT."""
    command = compiler_command(entry)
    text = subprocess.run([*command, "-E", "-C", "-P", entry["file"]], capture_output=True).stdout
    checks = b"".join(path.read_bytes() for path in sorted(configs(Path(entry["file"]))))
    flags = " ".join(word for word in command if word.startswith(("-W", "-m", "-std")))
    return hashlib.sha256(text.replace(bytes(ROOT), b"") + checks + f"{tool} {flags}".encode()).hexdigest()


def configs(file: Path) -> list[Path]:
    return [folder / ".clang-tidy" for folder in file.parents if (folder / ".clang-tidy").exists()]


def check(entry: dict[str, str], tool: str) -> bool:
    mark = PASSED / fingerprint(entry, tool)
    if mark.exists():
        return True
    # Clang blames us for what std::stable_sort calls inside libstdc++ 12.
    flags = [*compiler_command(entry)[1:], "-Wno-deprecated-declarations"]
    done = subprocess.run([tool, "--quiet", entry["file"], "--", *flags], capture_output=True, text=True)
    if done.returncode == 0:
        mark.touch()
    else:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main(tool: str, build: str, *named: str) -> int:
    wanted = [Path(name).resolve() for name in named] or [ROOT / "src", ROOT / "tests", ROOT / "tools"]
    entries = json.loads((Path(build) / "compile_commands.json").read_text())
    by_file = {e["file"]: e for e in entries if any(Path(e["file"]).is_relative_to(path) for path in wanted)}
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda entry: check(entry, tool), by_file.values()))
    print(f"clang-tidy: {results.count(False)} of {len(results)} files have findings")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
