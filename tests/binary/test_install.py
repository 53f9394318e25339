"""An installation and the archive work away from the checkout, and the plugin matches setup-hooks."""

import json
import shutil
import subprocess
import tarfile

import pytest
from conftest import BELLEK, ROOT

BUILD = BELLEK.parent


def install(scratch):
    subprocess.run(
        ["cmake", "--install", BUILD, "--prefix", scratch / "prefix"], check=True, capture_output=True
    )
    return scratch / "prefix"


def unpack(scratch):
    command = ["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", scratch]
    subprocess.run(command, check=True, capture_output=True)
    [archive] = scratch.glob("bellek-*.tar.gz")
    with tarfile.open(archive) as contents:
        assert {name.split("/")[0] for name in contents.getnames()} == {archive.name.removesuffix(".tar.gz")}
    subprocess.run(["tar", "-xf", archive, "-C", scratch], check=True)
    return scratch / archive.name.removesuffix(".tar.gz")


def test_an_installation_and_the_archive_hold_the_same_and_run_after_a_move(bare):
    installed, unpacked = install(bare.scratch), unpack(bare.scratch)
    names = [{str(path.relative_to(top)) for path in top.rglob("*")} for top in (installed, unpacked)]
    assert names[0] == names[1]
    shipped = "man/man1/bellek.1", "zsh/site-functions/_bellek", "doc/bellek/licenses/tree-sitter-go.txt"
    assert {f"share/{name}" for name in shipped} <= names[0]

    program = unpacked.rename(bare.scratch / "başka yer") / "bin/bellek"
    shutil.copytree(ROOT / "examples/shop", bare.root, dirs_exist_ok=True)
    (bare.home / ".claude").mkdir()
    bare.call(program, "init")
    assert "payment-webhooks.md" in bare.call(program, "retrieve", "müşteriden iki kez ödeme alınmış").stdout
    skills = {path.name for path in (bare.home / ".claude/skills").iterdir()}
    assert skills == {path.name for path in (ROOT / "plugin/skills").iterdir()}


def test_the_manual_page_names_every_command_and_formats_cleanly(bare):
    page = bare.run("man").stdout
    done = subprocess.run(["mandoc", "-Wwarning", "-Tascii"], input=page, capture_output=True, text=True)
    assert [line for line in done.stderr.splitlines() if "<stdin>" in line and "date" not in line] == []
    listed = bare.run("--help").stdout.partition("Set-up:")[2].partition("Examples:")[0]
    names = [line.split()[0] for line in listed.splitlines() if line[:2] == "  " and line[2] != " "]
    assert "retrieve" in names
    for name in names:
        assert f"bellek \\&{name}".replace("-", "\\-") in page


def test_the_plugin_hooks_what_setup_hooks_does_and_is_of_this_version(bare):
    bare.run("setup-hooks", "--client", "claude", "--scope", "project")

    def entries(file):
        return [
            (event, group.get("matcher"), hook["timeout"], hook["command"].partition(" 2>")[0])
            for event, groups in json.loads(file.read_text())["hooks"].items()
            for group in groups
            for hook in group["hooks"]
        ]

    wanted = [
        (*rest, f"{command} --plugin") for *rest, command in entries(bare.root / ".claude/settings.json")
    ]
    assert entries(ROOT / "plugin/hooks/hooks.json") == wanted
    manifest = json.loads((ROOT / "plugin/.claude-plugin/plugin.json").read_text())
    assert bare.run("--version").stdout == f"bellek {manifest['version']}\n"


@pytest.mark.parametrize("scope", ["user", "project"])
def test_the_plugin_stands_down_beside_setup_hooks(project, scope):
    def speaks():
        event = json.dumps({"hook_event_name": "SessionStart", "session_id": "a", "source": "startup"})
        reply = project.run("hook", "--client", "claude", "--plugin", stdin=event).stdout
        listing = project.run("mcp", "--plugin", stdin='{"id": 1, "method": "tools/list"}').stdout
        return bool(reply), bool(json.loads(listing)["result"]["tools"])

    (project.bin / "bellek").symlink_to(BELLEK)
    assert speaks() == (True, True)
    project.run("setup-hooks", "--client", "claude", "--scope", scope)
    assert speaks() == (False, False)
