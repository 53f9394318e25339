"""The guide's commands do what it shows."""

import re
import shutil

from agents import Agent
from conftest import BELLEK, ROOT

# A command runs on past a backslash, and to the end of a here-document.
STEP = re.compile(
    r"^([$>]) ((?:.*\\\n)*(?:.*<<'(\w+)'\n(?:.*\n)*?\3|.*))\n((?:(?![$>] ).*\n)*)", re.MULTILINE
)


def steps(guide):
    for block in re.findall(r"```console\n(.*?)```", guide, re.DOTALL):
        yield from ((sign, command, shown) for sign, command, _, shown in STEP.findall(block))


def pattern_for(shown):
    """Dates and the random ids of journal entries differ from run to run."""
    lines = ("(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
    return re.sub(r"2027\\-01\\-02|(?<=Added\\ )\w+", r"\\S+", "".join(lines))


def test_every_command(bare):
    shutil.copytree(ROOT / "examples/shop", bare.root, dirs_exist_ok=True)
    bare.commit()
    for name, program in ("bellek", BELLEK), ("cat", shutil.which("cat")):
        (bare.bin / name).symlink_to(program)
    agent, ran = Agent(bare), 0
    for sign, command, shown in steps((ROOT / "docs/guide.md").read_text()):
        if sign == ">":
            output = agent.send("UserPromptSubmit", prompt=command)["systemMessage"] + "\n"
        else:
            done = bare.call("/bin/sh", "-ec", f"{command}\npwd", cwd=agent.cwd)
            output, _, agent.cwd = ("\n" + done.stdout).rstrip("\n").rpartition("\n")
            output = (output + "\n")[1:]
        assert re.fullmatch(pattern_for(shown), output), f"{command}\n{output}"
        ran += 1
    assert ran > 15
