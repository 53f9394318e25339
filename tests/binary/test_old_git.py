"""No git, however old, runs a program that a repository's settings name. A wrapper plays the old ones."""

import shlex
import shutil

import pytest

# Each takes away something that git has gained over time.
WRAPPERS = {
    "current": "",
    "without variables for settings": "unset GIT_CONFIG_COUNT",
    "that lowers the case of -c": """unset GIT_CONFIG_COUNT
for word; do shift
case $word in filter.Mine.*) word=filter.mine.${word#*.*.};; esac; set -- "$@" "$word"; done""",
    "without safe.bareRepository": """
for word; do shift; case $word in safe.bare*) word=a.b=c;; esac; set -- "$@" "$word"; done""",
}


def use_git(project, kind):
    path = project.bin / "git"
    path.unlink()
    script = f'#!/bin/sh\n{WRAPPERS[kind]}\nexec {shlex.quote(shutil.which("git"))} "$@"\n'
    project.write(path, script).chmod(0o755)


def change_a_filtered_file(project, name, setting="clean"):
    """Returns the file that the filter would make."""
    ran = project.scratch / "ran"
    project.write("a.py", "def f():\n    return 1\n")
    project.write(".gitattributes", f"*.py filter={name}\n")
    project.commit()
    project.git("config", f"filter.{name}.{setting}", f"echo > {shlex.quote(str(ran))}")
    project.git("config", f"filter.{name}.required", "true")
    project.write("a.py", "def f():\n    return 2\n")
    return ran


@pytest.mark.parametrize("setting", ["clean", "process"])
@pytest.mark.parametrize(
    ("kind", "name"), [("current", "Mine"), ("current", "a=b"), ("without variables for settings", "Mine")]
)
def test_a_filter_is_switched_off(bare, kind, name, setting):
    ran = change_a_filtered_file(bare, name, setting)
    use_git(bare, kind)
    assert [symbol["name"] for symbol in bare.json("blast", "--diff")["symbols"]] == ["f"]
    bare.run("map")
    assert not ran.exists()


@pytest.mark.parametrize(
    ("kind", "name"), [("without variables for settings", "a=b"), ("that lowers the case of -c", "Mine")]
)
def test_a_git_that_cannot_switch_a_filter_off_is_not_asked_to_compare(bare, kind, name):
    ran = change_a_filtered_file(bare, name)
    use_git(bare, kind)
    assert "upgrade git" in bare.run("blast", "--diff", code=1).stderr
    assert "a.py" in bare.run("map").stdout
    assert not ran.exists()


def test_a_folder_that_looks_like_a_bare_repository_is_not_taken_for_one(project):
    project.commit()
    for part in list((project.root / ".git").iterdir()):
        if part.name != "bellek":
            part.rename(project.root / part.name)
    shutil.rmtree(project.root / ".git")
    use_git(project, "without safe.bareRepository")
    assert "not a git repository" in project.run("check", "--base", "HEAD", code=1).stderr


def test_a_revision_is_never_taken_for_an_option(project):
    project.commit()
    assert "names no commit" in project.run("check", "--base=--all", code=1).stderr
