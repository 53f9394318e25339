"""Plays a client's part in a conversation."""

import json
import uuid

CLIENTS = ["claude", "codex", "gemini"]
GEMINI_EVENTS = {
    "UserPromptSubmit": "BeforeAgent",
    "PreToolUse": "BeforeTool",
    "PostToolUse": "AfterTool",
    "Stop": "AfterAgent",
}


class Agent:
    """One conversation, or a subagent of it, as its client's hooks report it."""

    def __init__(self, project, client="claude", cwd=None, session=None, **fields):
        self.project, self.client, self.fields = project, client, fields
        self.cwd, self.session = cwd or project.root, session or str(uuid.uuid4())
        self.transcript = project.scratch / f"{self.session}.jsonl"

    def subagent(self, name="helper"):
        return Agent(self.project, self.client, self.cwd, self.session, agent_id=name, agent_type=name)

    def send(self, event, **fields):
        name = GEMINI_EVENTS.get(event, event) if self.client == "gemini" else event
        fields = {"transcript_path": str(self.transcript), **self.fields, **fields}
        return self.project.hook(name, self.client, self.session, self.cwd, **fields)

    def run(self, *args, **options):
        return self.project.run(*args, "--session", self.session, **options).stdout

    def json(self, *args):
        return self.project.json(*args, "--session", self.session)

    def record(self, *records):
        with self.transcript.open("a") as file:
            file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)

    def start(self, source="startup", **options):
        return self.send("SessionStart", source=source, **options)["context"]

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)["context"]

    def stop(self, answer="Done for now.", **fields):
        """The reply, with what the agent is sent on with under "order"."""
        field = "prompt_response" if self.client == "gemini" else "last_assistant_message"
        reply = self.send("Stop", **{field: answer}, **fields)
        return {**reply, "order": reply["reason"] if reply.get("decision") == "block" else reply["context"]}

    def use(self, tool, tool_input, response=None):
        return self.send("PostToolUse", tool_name=tool, tool_input=tool_input, tool_response=response or {})

    def shell(self, command, output="", fails=False):
        """What the model is told after a command that printed `output`."""
        call = {"command": command}
        if self.client == "gemini":
            content = f"Output: {output}" + ("\nExit Code: 1" if fails else "")
            return self.use("run_shell_command", call, {"llmContent": content})["context"]
        if self.client == "codex":
            return self.use("Bash", call, output)["context"]
        if fails:
            error = f"Exit code 1\n{output}"
            return self.send("PostToolUseFailure", tool_name="Bash", tool_input=call, error=error)["context"]
        return self.use("Bash", call, {"stdout": output, "stderr": ""})["context"]

    def read(self, path):
        if self.client == "codex":
            return self.use("Bash", {"command": f"sed -n 1,80p '{path}'"})["context"]
        tool = "Read" if self.client == "claude" else "read_file"
        return self.use(tool, {"file_path": str(self.cwd / path)})["context"]

    def edit(self, path):
        """Returns why it was denied, and what else the model was told."""
        if self.client == "codex":
            call = "apply_patch", {"command": f"*** Begin Patch\n*** Update File: {path}\n+x\n*** End Patch"}
        else:
            call = "Edit" if self.client == "claude" else "replace", {"file_path": str(self.cwd / path)}
        before = self.send("PreToolUse", tool_name=call[0], tool_input=call[1])
        denial = before.get("reason") or before.get("hookSpecificOutput", {}).get("permissionDecisionReason")
        if denial:
            return denial, ""
        response = "Success. Updated the following files:" if self.client == "codex" else {}
        return "", before["context"] + self.use(*call, response)["context"]
