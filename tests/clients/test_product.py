"""The plugin, query translation, and what bellek adds to an idle conversation."""

import json
import shutil
import time
from pathlib import Path

import pytest
from real_clients import Claude, write
from scripted_model import Reply

ROOT = Path(__file__).resolve().parents[2]
BRIEFING = "bellek keeps this project's memory"
only_claude = pytest.mark.parametrize("client", [Claude], indirect=True, ids=["claude"])


@only_claude
def test_the_plugin_works_alone_and_speaks_once_beside_setup_hooks(client):
    client.run("claude", "plugin", "validate", ROOT)
    client.run("claude", "plugin", "marketplace", "add", ROOT)
    client.run("claude", "plugin", "install", "bellek@bellek")
    client.bellek("init", "--no-hooks")
    (client.bin / "bellek").symlink_to(client.program)
    [request] = client.ask("hello")
    assert request.count(BRIEFING) == 1
    assert "bellek:consult" in request and "mcp__plugin_bellek_bellek__retrieve" in request
    assert "hooks bound" in client.bellek("doctor")

    client.bellek("setup-hooks")
    [request] = client.ask("hello")
    assert request.count(BRIEFING) == request.count("__retrieve") == 1

    client.bellek("setup-hooks", "--remove")
    (client.bin / "bellek").unlink()
    assert BRIEFING not in client.ask("hello")[0] and "needs the bellek program" in client.output


@only_claude
def test_the_real_client_translates_with_no_tools_and_the_turn_gets_the_notes(ready):
    def wait_and_read():
        for _ in range(1200):
            if list(ready.project.glob(".git/bellek/cache/translations/*.query")):
                break
            time.sleep(0.05)
        return ready.read("README")

    write(ready.project / "README", "hello")
    write(ready.home / ".claude/CLAUDE.md", "my private instructions")
    write(ready.home / ".config/bellek/config.toml", 'translation = true\nmodel = "none"\n')
    ready.model.translation = "restore a database backup"
    first, second = ready.ask(
        "miten palautan tietokannan varmuuskopion eiliseltä", wait_and_read, Reply("Done.")
    )
    assert "database-backups.md:" not in first and "database-backups.md:" in second
    [asked] = ready.model.translations
    assert not asked.get("tools") and "varmuuskopion" in json.dumps(asked["messages"])
    assert BRIEFING not in json.dumps(asked) and "private instructions" not in json.dumps(asked)
    assert len(list(ready.home.glob(".claude/projects/*/*.jsonl"))) == 1


def fill_store(store):
    """60 pages, and more of everything else than a briefing holds."""
    words = "why the nightly export of orders to the warehouse must never run beside a migration"
    shutil.rmtree(store / "wiki")
    for n in range(60):
        write(store / f"wiki/order-export-{n}.md", f"---\nsummary: {words}\n---\nSee above.\n")
    write(
        store / "rules/all.md", "".join(f"## [#area:{n}] · seen · high · {words}\nNo.\n\n" for n in range(40))
    )
    write(store / "memory.md", "- Money: integer cents, never floats.\n" * 25)
    write(store / "decisions.md", f"## [2026-11-02] {words}\nBecause.\n\n" * 9)
    write(store / "journal/2026-12-01.md", f"- orders: {words}\n" * 9)
    write(store / "tasks.md", f"- {words}\n" * 20)


def test_what_an_idle_conversation_pays(client):
    def request_size():
        client.ask("hello")
        return len(json.dumps(client.model.last_body, ensure_ascii=False, separators=(",", ":")).encode())

    def add_hooks_and_server():
        client.bellek("setup-hooks")
        client.review_hooks()
        client.bellek("off")
        (client.home / client.skills).rename(client.home / "skills")

    def add_skills():
        shutil.copytree(client.home / "skills", client.home / client.skills, dirs_exist_ok=True)

    fill_store(client.project / ".bellek")
    client.run("sh", "-c", "echo '# Notes' | tee AGENTS.md GEMINI.md")
    # Headless Gemini CLI offers its shell only once some command is allowed.
    rule = 'toolName = "run_shell_command"\ncommandPrefix = "ls"\ndecision = "allow"\npriority = 1'
    write(client.home / ".gemini/policies/ls.toml", f"[[rule]]\n{rule}\n")
    # It also wraps each skill's line in tags and its file's whole path.
    wrapping = 8 * (150 + len(str(client.home))) if client.name == "gemini" else 0
    steps = {
        "index blocks": (7168, lambda: client.bellek("init", "--no-hooks", "--no-model")),
        "MCP tools": (6144, add_hooks_and_server),
        "skill listings": (1024 + wrapping, add_skills),
        "briefing": (3072, lambda: client.bellek("on")),
    }
    before, added = request_size(), {}
    for name, (_, step) in steps.items():
        step()
        added[name] = request_size() - before
        before += added[name]
    print(client.name, added)
    assert all(0 < added[name] <= limit for name, (limit, _) in steps.items()), added
