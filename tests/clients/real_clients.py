"""Runs one real client, in its default permission mode, with a scratch home and a scratch project."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from scripted_model import Reply, ScriptedModel

DUMMY_KEY = "not-a-key"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2))


class Client:
    """The client is on PATH and bellek is not, as after a download."""

    name = ""
    halt_delay = 0  # requests after a compaction, before a hook can stop it
    compacts_at_stop = True  # before a continuation, and not only after a tool call

    def __init__(self, root):
        self.home = root / "home"
        self.project = root / "my proje ğ"
        self.program = root / "down loads" / "bellek"
        self.bin = root / "bin"
        for folder in self.home, self.project, self.program.parent, self.bin, root / "tmp":
            folder.mkdir()
        shutil.copy(os.environ["BELLEK"], self.program)
        (self.bin / "node").symlink_to(os.environ["NODE"])
        (self.bin / self.name).symlink_to(self.locate(Path(os.environ["BELLEK_CLIENTS_DIR"], "node_modules")))

        self.model = ScriptedModel()
        self.options = []
        self.environment = {
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "HOME": str(self.home),
            "TMPDIR": str(root / "tmp"),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "BELLEK_MODEL_DIR": os.environ["BELLEK_MODEL_DIR"],
        }
        self.configure()
        self.run("git", "init", "--quiet")

    def locate(self, modules):
        return modules / ".bin" / self.name

    def review_hooks(self):
        """Only Codex asks for this."""

    def allow_edits(self):
        """Stands in for the person who approves each edit. Codex's sandbox needs none."""

    def allow_commands(self):
        """The same for each shell command."""

    def run(self, *command, folder=None, check=True):
        done = subprocess.run(
            command,
            cwd=folder or self.project,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=180,
        )
        assert done.returncode == 0 or not check, done.stdout
        return done.stdout

    def bellek(self, *arguments, check=True):
        return self.run(self.program, *arguments, check=check)

    def ask(self, prompt, *replies, resume=False, folder=None):
        """Runs one turn. Returns the text of each request that the model got; see also `output`."""
        self.model.script = list(replies)
        self.model.requests = []
        self.output = self.run(self.name, *self.turn(prompt, resume), *self.options, folder=folder)
        assert self.model.requests, f"the prompt did not reach the model:\n{self.output}"
        return self.model.requests

    def ask_meanwhile(self, prompt, *replies):
        """Runs a second conversation, from a script's function, while the first waits for its reply."""
        waiting = self.model.script, self.model.requests, self.model.summaries
        try:
            return self.ask(prompt, *replies)
        finally:
            self.model.script, self.model.requests, self.model.summaries = waiting


class Claude(Client):
    name = "claude"
    skills = ".claude/skills"
    skill_listing = "- consult: "
    halt_delay = 1

    def locate(self, modules):
        """The package's install script, which would link this, is not run."""
        return next(modules.glob("@anthropic-ai/claude-code-linux-*/claude"))

    def configure(self):
        self.environment |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def turn(self, prompt, resume):
        events = ["--output-format", "stream-json", "--verbose", "--include-hook-events"]
        return ["-p", prompt, *events, *(["--continue"] if resume else [])]

    def shell(self, command):
        return Reply(tool="Bash", arguments={"command": command})

    def read(self, path):
        return Reply(tool="Read", arguments={"file_path": str(self.project / path)})

    def allow_edits(self):
        self.options = ["--permission-mode", "acceptEdits"]

    def allow_commands(self):
        self.options = ["--allowedTools", "Bash"]

    def create(self, path, text):
        return Reply(tool="Write", arguments={"file_path": str(self.project / path), "content": text})

    def deny_reading(self, folder):
        write(self.project / ".claude/settings.json", {"permissions": {"deny": [f"Read(./{folder}/**)"]}})

    def allow_todos(self):
        self.environment["CLAUDE_CODE_ENABLE_TODO_TOOLS"] = "1"

    def todos(self, statuses):
        calls = [("ToolSearch", {"query": "select:TaskCreate,TaskUpdate"})]
        calls += [("TaskCreate", {"subject": text, "description": text}) for text in statuses]
        for number, status in enumerate(statuses.values(), 1):
            calls.append(("TaskUpdate", {"taskId": str(number), "status": status}))
        return [Reply(tool=tool, arguments=arguments) for tool, arguments in calls]

    def open_skill(self, name):
        return Reply(tool="Skill", arguments={"skill": name})

    def tool(self, name, **arguments):
        return Reply(tool=f"mcp__bellek__{name}", arguments=arguments)


class Codex(Client):
    name = "codex"
    skills = ".codex/skills"
    skill_listing = "consult/SKILL.md"
    compacts_at_stop = False

    def configure(self):
        self.environment["SCRIPTED_KEY"] = DUMMY_KEY
        self.config = self.home / ".codex/config.toml"
        write(
            self.config,
            f"""model_provider = "scripted"
check_for_update_on_startup = false
features = {{ plugins = false, remote_plugin = false, apps = false, daemon_updates = false }}
analytics.enabled = false
sandbox_workspace_write.exclude_slash_tmp = true  # or the scratch home would be writable

[model_providers.scripted]
name = "scripted"
base_url = "{self.model.url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects."{self.project}"]
trust_level = "trusted"
""",
        )

    def review_hooks(self):
        """Stores what Codex's dialog does when a person trusts every hook, with Codex's own hashes."""
        requests = [
            {"id": 0, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "0"}}},
            {"method": "initialized"},
            {"id": 1, "method": "hooks/list", "params": {"cwds": [str(self.project)]}},
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(["codex", "app-server"], env=self.environment, **pipes) as server:
            print(*map(json.dumps, requests), sep="\n", file=server.stdin, flush=True)
            listing = next(answer for answer in map(json.loads, server.stdout) if answer.get("id") == 1)
        with self.config.open("a") as config:
            for hook in listing["result"]["data"][0]["hooks"]:
                config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def turn(self, prompt, resume):
        return ["exec", *(["resume", "--last"] if resume else []), prompt]

    def call(self, tool, argument):
        """The default model reaches its tools through JavaScript."""
        return Reply(tool="exec", arguments=f"text(await tools.{tool}({json.dumps(argument)}))")

    def shell(self, command):
        return self.call("exec_command", {"cmd": command})

    def read(self, path):
        return self.shell(f"cat {path}")

    def create(self, path, text):
        return self.call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\n")

    def deny_reading(self, folder):
        profile = (
            f'[permissions.mine]\nextends = ":workspace"\nfilesystem.":workspace_roots"."{folder}" = "deny"\n'
        )
        settings = self.config.read_text().replace("sandbox_workspace_write", "# sandbox_workspace_write")
        write(self.config, f'default_permissions = "mine"\n{settings}\n{profile}')

    def allow_todos(self):
        self.options = ["--config", "tools.update_plan.enabled=true"]

    def todos(self, statuses):
        plan = [{"step": text, "status": status} for text, status in statuses.items()]
        return [self.call("update_plan", {"plan": plan})]

    def open_skill(self, name):
        return self.shell(f"cat ~/{self.skills}/{name}/SKILL.md")

    def tool(self, name, **arguments):
        return self.call(f"mcp__bellek__{name}", arguments)


class Gemini(Client):
    name = "gemini"
    skills = ".gemini/skills"
    skill_listing = "<name>consult</name>"

    def configure(self):
        self.environment |= {
            "GEMINI_API_KEY": DUMMY_KEY,
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_CLI_NO_RELAUNCH": "true",  # or it starts twice, to enlarge its heap
        }
        write(self.home / ".gemini/trustedFolders.json", {str(self.project): "TRUST_FOLDER"})
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"name": "gemini-2.5-pro"},
        }
        write(self.home / ".gemini/settings.json", settings)

    def turn(self, prompt, resume):
        return ["-p", prompt, *(["--resume", "latest"] if resume else [])]

    def shell(self, command):
        return Reply(tool="run_shell_command", arguments={"command": command})

    def read(self, path):
        return Reply(tool="read_file", arguments={"file_path": path})

    def allow_edits(self):
        self.options = ["--approval-mode", "auto_edit"]

    def allow_commands(self):
        policy = '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\npriority = 1\n'
        write(self.home / ".gemini/policies/shell.toml", policy)

    def create(self, path, text):
        return Reply(tool="write_file", arguments={"file_path": path, "content": text})

    def deny_reading(self, folder):
        write(self.project / ".geminiignore", f"{folder}/\n")

    def allow_todos(self):
        policy = '[[rule]]\ntoolName = "write_todos"\ndecision = "allow"\npriority = 1\n'
        write(self.home / ".gemini/policies/todos.toml", policy)

    def todos(self, statuses):
        todos = [{"description": text, "status": status} for text, status in statuses.items()]
        return [Reply(tool="write_todos", arguments={"todos": todos})]

    def open_skill(self, name):
        return Reply(tool="activate_skill", arguments={"name": name})

    def tool(self, name, **arguments):
        return Reply(tool=f"mcp_bellek_{name}", arguments=arguments)
