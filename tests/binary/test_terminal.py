"""Help, mistakes, colour, pipes and the status line."""

import json
import os
import pty
import shutil
import subprocess

import pytest
from agents import Agent
from conftest import BELLEK


def on_terminal(project, *args, **variables):
    ours, theirs = pty.openpty()
    subprocess.run([BELLEK, *args], stdout=theirs, cwd=project.root, env=project.env | variables, check=True)
    text = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    return text


def test_help_is_grouped_and_has_examples(bare):
    assert "Steering:" in bare.run("--help").stdout and "Examples:" in bare.run().stdout
    assert 'bellek plan set "map callers"' in bare.run("help", "plan", "set").stdout
    assert bare.run("--version").stdout.startswith("bellek 0.")


@pytest.mark.parametrize(
    "words, message",
    [
        (["retreive", "x"], "'retreive' is not a command (did you mean 'retrieve'?)"),
        (["plan", "nxet"], "(did you mean 'next'?); see `bellek plan --help`"),
        (["map", "--bugdet", "9"], "'--bugdet' is not an option (did you mean '--budget'?)"),
        (["xylophone"], "'xylophone' is not a command; see `bellek --help`"),
        (["drain"], "it is a skill, so ask your agent"),
        (["help", "nope"], "'nope' is not a command"),
        (["goal"], "goal needs one of set, done, clear, pause, resume, show"),
    ],
)
def test_a_mistake_gets_a_suggestion_if_one_is_near(bare, words, message):
    assert message in bare.run(*words, code=2).stderr


def test_colour_is_only_for_a_terminal_that_wants_it(project):
    assert "\x1b[32mok\x1b[0m" in on_terminal(project, "status")
    assert "\x1b" not in on_terminal(project, "status", NO_COLOR="1")
    assert "\x1b" not in on_terminal(project, "status", "--json") + project.run("status").stdout


def test_a_closed_pipe_is_a_quiet_success(project):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [BELLEK, "dump"], stdout=writing, stderr=subprocess.PIPE, cwd=project.root, env=project.env
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_status_line_takes_the_conversation_that_the_client_pipes_in(project):
    agent = Agent(project)
    agent.prompt("bellek goal set ship")
    agent.run("plan", "set", "build", "ship")
    project.run("learnings", "add", "The exporter drops labels")
    piped = json.dumps({"session_id": agent.session, "cwd": str(project.root)})
    line = project.run("status", "--line", stdin=piped, cwd=project.home).stdout
    assert line == "bellek · [0/2] ▶ build · goal 0/200 · 1 queued\n"
    assert project.run("status", "--line").stdout == "bellek · 1 queued\n"
    assert project.run("status", "--line", cwd=project.home).stdout == ""


def test_an_unknown_config_key_is_named_at_session_start(project):
    project.write(".bellek/config.toml", "goal_hour = 2\n")
    notice = Agent(project).send("SessionStart", source="startup")["systemMessage"]
    assert ".bellek/config.toml:1: unknown key 'goal_hour'; the nearest is goal_hours" in notice


COMPLETERS = {
    "bash": 'source ./script; read -ra COMP_WORDS <<<"$0."; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); '
    'COMP_WORDS[COMP_CWORD]=${COMP_WORDS[COMP_CWORD]%.}; _bellek; printf "%s\\n" "${COMPREPLY[@]}"',
    # The completion system's own two functions are replaced by what they would offer.
    "zsh": "line=$0; words=(${(s: :)line}.); CURRENT=$#words; PREFIX=${words[-1]%.}; "
    "compadd() { print -l -- ${(M)offered:#$PREFIX*}; }; _files() { }; run() { source ./script; }; run",
    "fish": "source ./script; complete -C $argv[1]",
}


@pytest.mark.parametrize("shell", COMPLETERS)
@pytest.mark.parametrize(
    "line, offered",
    [
        ("bellek ret", ["retrieve"]),
        ("bellek -C . plan s", ["set", "show", "skip"]),
        ("bellek setup-hooks --remove --scope ", ["project", "user"]),
        ("bellek goal pause --r", ["--reason"]),
    ],
)
def test_completions(bare, shell, line, offered):
    bare.write("script", bare.run("completions", shell).stdout)
    bare.env["PATH"] += os.pathsep + os.defpath
    assert sorted(bare.call(shutil.which(shell), "-c", COMPLETERS[shell], line).stdout.split()) == offered
