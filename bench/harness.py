"""Scratch projects and whole-process timing."""

import functools
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PASSED_ON = ("PATH", "BELLEK_SIMD")
Argument = str | Path


@dataclass
class Run:
    ms: float
    output: str
    code: int
    mb: float = 0


Caller = Callable[..., Run]


def request(method: str, **params: object) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}) + "\n"


def answer_in(reply: str) -> str:
    result = json.loads(reply).get("result")
    if not result or result.get("isError"):
        raise SystemExit(f"a tool failed: {reply}")
    return str(result["content"][0]["text"])


HANDSHAKE = request(
    "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench", "version": "1"}
)


class Scratch:
    """A git project under a HOME of its own. Only the model's cache is shared with the user."""

    def __init__(self, program: Path) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="bellek-bench-")
        self.program = program
        self.weighs = False  # whether `run` also takes the peak memory, which adds to its time
        self.home = Path(self._folder.name).resolve() / "home"
        self.root = self.home.parent / "project"
        self.home.mkdir()
        self.root.mkdir()
        cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
        self.env = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        self.env.update(
            HOME=str(self.home), BELLEK_NO_INDEX="1", ATL_NO_RETRIEVE_INDEX="1", ATL_NO_SELF_UPDATE="1"
        )
        self.env["BELLEK_MODEL_DIR"] = os.environ.get("BELLEK_MODEL_DIR", str(cache / "bellek/models"))
        self.call("git", "init", "-q")

    def call(self, *argv: Argument, stdin: str = "", check: bool = True) -> Run:
        data = stdin.encode()
        start = time.perf_counter()
        done = subprocess.run(argv, input=data, capture_output=True, cwd=self.root, env=self.env)
        ms = 1000 * (time.perf_counter() - start)
        if check and done.returncode:
            raise SystemExit(f"{argv[:3]} failed: {done.stderr.decode()}")
        return Run(ms, done.stdout.decode(), done.returncode)

    def run(self, *args: Argument, stdin: str = "", check: bool = True) -> Run:
        return (self.measure if self.weighs else self.call)(self.program, *args, stdin=stdin, check=check)

    def json(self, *args: Argument, stdin: str = "") -> Any:  # noqa: ANN401
        return json.loads(self.run(*args, "--json", stdin=stdin).output)

    def measure(self, *argv: Argument, stdin: str = "", check: bool = True) -> Run:
        """With peak memory, by GNU or BSD time, since a child of Python is charged with Python's own."""
        report = self.home / "time.txt"
        if os.uname().sysname == "Darwin":
            run = self.call("/usr/bin/time", "-l", "-o", report, *argv, stdin=stdin, check=check)
            peak = next(line for line in report.read_text().splitlines() if "maximum res" in line)
            run.mb = int(peak.split()[0]) / 2**20
        else:
            run = self.call("/usr/bin/time", "-f", "%M", "-o", report, *argv, stdin=stdin, check=check)
            run.mb = int(report.read_text().split()[-1]) / 1024
        return run

    def typical(self, call: Callable[[Caller], Run], repeats: int) -> Run:
        """The median time of a job that runs the program through `call`'s argument, and its peak memory."""
        ms = median_ms([call(self.run) for _ in range(repeats)])
        return Run(ms, "", 0, call(functools.partial(self.measure, self.program)).mb)

    def peak_mb(self, *args: Argument, stdin: str = "") -> float:
        return self.measure(self.program, *args, stdin=stdin).mb

    def tool(self, name: str, /, **arguments: object) -> Run:
        """One MCP call as a whole process: start, handshake, call and exit."""
        run = self.run("mcp", stdin=HANDSHAKE + request("tools/call", name=name, arguments=arguments))
        run.output = answer_in(run.output.splitlines()[-1])
        return run

    def payload(self, event: str, **fields: object) -> str:
        """A Claude Code event, by default from a new conversation."""
        common = {"session_id": str(uuid.uuid4()), "transcript_path": str(self.home / "absent.jsonl")}
        return json.dumps({"hook_event_name": event, "cwd": str(self.root), **common, **fields})

    def hook(self, payload: str) -> Run:
        return self.run("hook", "--client", "claude", stdin=payload)

    def start_hook(self, payload: str) -> subprocess.Popen[bytes]:
        """The payload must fit in a pipe."""
        reading, writing = os.pipe()
        os.write(writing, payload.encode())
        os.close(writing)
        argv = self.program, "hook", "--client", "claude"
        with os.fdopen(reading, "rb") as stdin:
            return subprocess.Popen(argv, stdin=stdin, stdout=subprocess.PIPE, cwd=self.root, env=self.env)

    def commit(self) -> None:
        self.call("git", "add", "-A")
        self.call("git", "-c", "user.name=dev", "-c", "user.email=dev@example.org", "commit", "-qm", "notes")

    def add_pages(self, pages: Path, store: str = ".bellek") -> None:
        shutil.copytree(pages, self.root / store / "wiki", dirs_exist_ok=True, copy_function=shutil.copyfile)


class Server:
    """A running `bellek mcp`, for use in a `with` statement."""

    def __init__(self, scratch: Scratch) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [scratch.program, "mcp"], stdin=pipe, stdout=pipe, cwd=scratch.root, env=scratch.env
        )
        self._ask(HANDSHAKE)

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def tool(self, name: str, /, **arguments: object) -> Run:
        start = time.perf_counter()
        line = self._ask(request("tools/call", name=name, arguments=arguments))
        ms = 1000 * (time.perf_counter() - start)
        return Run(ms, answer_in(line), 0)

    def _ask(self, message: str) -> str:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        requests.write(message.encode())
        requests.flush()
        return replies.readline().decode()


def disk_mb(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 2**20


def median_ms(runs: Sequence[Run]) -> float:
    return statistics.median(run.ms for run in runs)


def timing(runs: Sequence[Run]) -> str:
    slow = sorted(run.ms for run in runs)[int(0.95 * len(runs))]
    return f"{median_ms(runs):.1f} ms (95th percentile {slow:.1f})"


def row(label: str, figure: str) -> None:
    print(f"  {label:<52} {figure}", flush=True)


def compare(label: str, ours: Run, theirs: dict[str, Run]) -> None:
    figures = [f"{ours.ms:7.1f} ms {ours.mb:4.0f} MB"]
    for name, run in theirs.items():
        figures.append(f"{name} {run.ms / ours.ms:.1f}x the time, {run.mb / ours.mb:.1f}x the memory")
    row(label, "; ".join(figures))


def compare_jobs(ours: dict[str, Run], peer: str, theirs: dict[str, Run]) -> None:
    for job, run in ours.items():
        compare(job, run, {peer: theirs[job]} if theirs else {})
