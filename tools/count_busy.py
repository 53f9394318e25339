"""Sends prompts to the hook back to back on a loaded machine, and prints how often it gave up on state.db.

    python3 tools/count_busy.py build/bellek 600

One process for each core keeps the processors busy, and one more keeps the disk syncing.
"""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def spin(_: Path) -> None:
    while True:
        pass


def sync(folder: Path) -> None:
    with (folder / "load").open("wb") as file:
        while True:
            file.seek(0)
            file.write(bytes(32 << 20))
            file.flush()
            os.fsync(file.fileno())


def send_prompts(bellek: Path, folder: Path, count: int) -> None:
    def run(*arguments: str, text: str = "") -> str:
        environment = {"HOME": str(folder), "PATH": os.defpath, "BELLEK_NO_INDEX": "1"}
        return subprocess.check_output([bellek, *arguments], input=text, text=True, cwd=root, env=environment)

    root, transcript = folder / "project", folder / "talk.jsonl"
    root.mkdir()
    run("init", "--no-hooks", "--no-model")
    (root / ".bellek/config.toml").write_text('model = "none"\n')
    output = {"type": "user", "sessionId": "a", "message": {"role": "user", "content": "noise " * 7000}}
    prompt = {"hook_event_name": "UserPromptSubmit", "session_id": "a", "transcript_path": str(transcript)}
    times = []
    for number in range(count):
        with transcript.open("a") as file:  # so that the job that follows a conversation runs too
            file.write(json.dumps(output) + "\n")
        start = time.monotonic()
        run("hook", "--client", "claude", text=json.dumps({**prompt, "prompt": f"step {number}"}))
        times.append(1000 * (time.monotonic() - start))
    times.sort()
    print(json.loads(run("status", "--json"))["failures"] or "no failures")
    print(
        f"median {times[count // 2]:.0f} ms, 99% {times[count * 99 // 100]:.0f} ms, worst {times[-1]:.0f} ms"
    )


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        jobs = [sync, *[spin] * (os.cpu_count() or 1)]
        load = [multiprocessing.Process(target=job, args=(Path(name),)) for job in jobs]
        for process in load:
            process.start()
        try:
            send_prompts(Path(sys.argv[1]).resolve(), Path(name), int(sys.argv[2]))
        finally:
            for process in load:
                process.terminate()


if __name__ == "__main__":
    main()
