"""Reads a Claude Code or Codex transcript for the cap's scorer.

It shares no code with bellek's own reader, so that a fault in that one shows as a lower score.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

Record = dict[str, Any]

MACHINE_TEXT = re.compile(
    r"""<(local-command|task-notification|system-reminder|bash-|agent-notification|teammate-message
    |environment_context|subagent_notification|turn_aborted|user_instructions|skill>|ide_)
    |\[Request\ interrupted|This\ session\ is\ being\ continued|Caveat:|Stop\ hook\ feedback|\#\ AGENTS\.md
    |Implement\ the\ following\ plan""",
    re.VERBOSE,
)
PATCHED_FILE = re.compile(r'\*\*\* (?:Update|Add) File: ([^\n\\"]+)')


@dataclass
class Event:
    """`kind` is person, agent, call, edit, read, passed, failed, todos, compaction or summary."""

    offset: int  # of its record in the transcript
    kind: str
    text: str = ""
    todos: list[str] = field(default_factory=list)  # those that are open


def text_of(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(block.get("text") or "" for block in content if isinstance(block, dict))
    return content if isinstance(content, str) else ""


def strings_in(value: object) -> str:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return " ".join(map(strings_in, value))
    return value if isinstance(value, str) else ""


def persons_words(message: str) -> str:
    """What the person typed of a user's message; empty if a machine wrote it all."""
    message = re.sub(r"<(system-reminder|ide_\w+)>.*?</\1>", "", message, flags=re.DOTALL).strip()
    if not message.startswith("<command-"):
        return "" if MACHINE_TEXT.match(message) else message
    name, words = (
        re.search(f"<command-{tag}>(.*?)</command-", message, re.DOTALL) for tag in ("name", "args")
    )
    return f"{name[1]} {words[1].strip()}" if name and words and words[1].strip() else ""


class Reader:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.offset = 0
        self.folder = ""
        self.calls: dict[str, tuple[str, Record]] = {}  # those that await their results

    def add(self, kind: str, text: str) -> None:
        if kind in ("edit", "read") and self.folder:
            text = text.removeprefix(self.folder + "/")
        if text or kind == "compaction":
            self.events.append(Event(self.offset, kind, text))

    def add_todos(self, todos: list[str]) -> None:
        self.events.append(Event(self.offset, "todos", todos=todos))


class ClaudeReader(Reader):
    def __init__(self) -> None:
        super().__init__()
        self.tasks: dict[str, str] = {}
        self.queue: list[str] = []  # what was typed while the agent worked

    def read(self, record: Record) -> None:
        content = record.get("message", {}).get("content")
        if record.get("subtype") == "compact_boundary":
            self.add("compaction", "")
        elif record.get("type") == "queue-operation":
            self.read_queue(record)
        elif record.get("type") == "assistant":
            self.read_answer(content or [])
        elif record.get("type") == "user":
            self.folder = self.folder or record.get("cwd") or ""
            if record.get("isCompactSummary"):
                self.add("summary", text_of(content))
            elif not record.get("isMeta"):
                self.read_message(
                    record, [{"type": "text", "text": content}] if isinstance(content, str) else content or []
                )

    def read_queue(self, record: Record) -> None:
        if record.get("operation") == "enqueue":
            self.queue.append(text_of(record.get("content")))
        elif record.get("operation") == "popAll":
            self.queue.clear()
        elif self.queue:
            message = self.queue.pop(0)
            if record.get("operation") == "remove":  # it is delivered with no record of its own
                self.add("person", persons_words(message))

    def read_answer(self, blocks: list[Record]) -> None:
        for block in blocks:
            if block.get("type") == "text":
                self.add("agent", block["text"].strip())
            elif block.get("type") == "tool_use":
                self.calls[block["id"]] = block["name"], block["input"]
                self.add("call", strings_in(block["input"]) or " ")

    def read_message(self, record: Record, blocks: list[Record]) -> None:
        for block in blocks:
            if block.get("type") == "text":
                self.add("person", persons_words(block["text"]))
            elif block.get("type") == "tool_result":
                self.read_result(block, record.get("toolUseResult"))

    def read_result(self, block: Record, details: object) -> None:
        tool, arguments = self.calls.pop(block.get("tool_use_id", ""), ("", {}))
        output, is_error = text_of(block.get("content")), bool(block.get("is_error"))
        if is_error and output.startswith("The user doesn't want to proceed"):
            objection = output.partition("the user said:\n")[2].split("\n\nNote: The user")[0].strip()
            self.add("person", "" if objection.startswith("The user wants to clarify") else objection)
        elif tool == "AskUserQuestion" and isinstance(details, dict):
            for question, answer in (details.get("answers") or {}).items():
                self.add("agent", question)
                self.add("person", strings_in(answer))
        elif tool == "Bash":
            self.add(
                "failed" if is_error and output.startswith("Exit code") else "passed",
                arguments.get("command", ""),
            )
        elif not is_error:
            self.read_success(tool, arguments, output)

    def read_success(self, tool: str, arguments: Record, output: str) -> None:
        if tool in ("Edit", "Write", "MultiEdit", "NotebookEdit", "Read"):
            self.add(
                "read" if tool == "Read" else "edit",
                arguments.get("file_path") or arguments.get("notebook_path") or "",
            )
        elif tool == "TodoWrite" and isinstance(arguments.get("todos"), list):
            self.add_todos(
                [todo["content"] for todo in arguments["todos"] if todo.get("status") != "completed"]
            )
        elif tool in ("TaskCreate", "TaskUpdate"):
            if tool == "TaskCreate" and (number := re.search(r"#(\d+)", output)):
                self.tasks[number[1]] = arguments.get("subject", "")
            elif arguments.get("status") in ("completed", "deleted"):
                self.tasks.pop(str(arguments.get("taskId")), None)
            self.add_todos(list(self.tasks.values()))


class CodexReader(Reader):
    def read(self, record: Record) -> None:
        payload = record["payload"]
        kind = payload.get("type")
        if record["type"] == "compacted":
            self.read_compaction(payload)
        elif record["type"] == "turn_context":
            self.folder = self.folder or payload.get("cwd") or ""
        elif kind == "user_message":
            self.add("person", persons_words(payload["message"]))
        elif kind == "agent_message":
            self.add("agent", payload["message"])
        elif kind in ("function_call", "custom_tool_call"):
            self.read_call(payload)
        elif kind == "function_call_output" and payload.get("call_id") in self.calls:
            has_failed = re.search(r"Process exited with code [1-9]", text_of(payload.get("output"))[:400])
            self.add("failed" if has_failed else "passed", self.calls.pop(payload["call_id"])[0])

    def read_compaction(self, payload: Record) -> None:
        self.add("compaction", "")
        history = payload.get("replacement_history") or []
        kept = [text_of(item.get("content")) for item in history if item.get("role") in ("user", "assistant")]
        self.add(
            "summary",
            "\n".join(
                [payload.get("message") or "", *(text for text in kept if not MACHINE_TEXT.match(text))]
            ),
        )

    def read_call(self, payload: Record) -> None:
        try:
            arguments = json.loads(payload["arguments"])
        except (KeyError, ValueError):
            arguments = {"input": payload.get("input", "")}
        self.add("call", strings_in(arguments) or " ")
        for path in PATCHED_FILE.findall(strings_in(arguments)):
            self.add("edit", path.strip())
        if payload["name"] == "update_plan":
            self.add_todos(
                [step["step"] for step in arguments.get("plan", []) if step.get("status") != "completed"]
            )
        elif isinstance(command := arguments.get("cmd"), str):
            self.calls[payload["call_id"]] = command, arguments
            if re.match(r"(sed -n|cat|nl|head|tail) ", command):
                for path in re.findall(r"(?<= )[\w./-]+\.[a-z]{1,5}\b", command):
                    self.add("read", path)


def events_of(transcript: bytes) -> list[Event]:
    claude, codex = ClaudeReader(), CodexReader()
    seen = set()
    end = 0
    for line in transcript.splitlines(keepends=True):
        offset, end = end, end + len(line)
        try:
            record = json.loads(line)
        except ValueError:
            continue
        if not isinstance(record, dict) or record.get("isSidechain") or record.get("uuid", offset) in seen:
            continue
        seen.add(record.get("uuid", offset))
        reader = codex if isinstance(record.get("payload"), dict) else claude
        reader.offset = offset
        reader.read(record)
    return codex.events or claude.events
