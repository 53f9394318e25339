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
        self.output = self.run(self.name, *self.turn(prompt, resume), folder=folder)
        assert self.model.requests, f"the prompt did not reach the model:\n{self.output}"
        return self.model.requests


class Claude(Client):
    name = "claude"
    skills = ".claude/skills"
    skill_listing = "- consult: "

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

    def open_skill(self, name):
        return Reply(tool="Skill", arguments={"skill": name})

    def tool(self, name, **arguments):
        return Reply(tool=f"mcp__bellek__{name}", arguments=arguments)


class Codex(Client):
    name = "codex"
    skills = ".codex/skills"
    skill_listing = "consult/SKILL.md"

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

    def shell(self, command):
        """The default model reaches its tools through JavaScript."""
        return Reply(tool="exec", arguments=f"text(await tools.exec_command({json.dumps({'cmd': command})}))")

    def open_skill(self, name):
        return self.shell(f"cat ~/{self.skills}/{name}/SKILL.md")

    def tool(self, name, **arguments):
        return Reply(tool="exec", arguments=f"text(await tools.mcp__bellek__{name}({json.dumps(arguments)}))")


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

    def open_skill(self, name):
        return Reply(tool="activate_skill", arguments={"name": name})

    def tool(self, name, **arguments):
        return Reply(tool=f"mcp_bellek_{name}", arguments=arguments)
