"""A hook waits for bellek's own jobs, however slowly a loaded machine lets them run."""

import fcntl
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from agents import Agent

QUESTION = "how do I flush the wombat queue?"
# Ten times what a hook waits for another program.
DELAY = 0.5

# Holds the locks that SQLite takes while it indexes the log: bytes 120 to 122 of the index, and a share of
# byte 128, which says that the index is in use.
INDEXING = """
import fcntl, sys
index = open(sys.argv[1], "r+b")
fcntl.lockf(index, fcntl.LOCK_SH, 1, 128)
fcntl.lockf(index, fcntl.LOCK_EX, 3, 120)
index.write(bytes(96))
index.flush()
print(flush=True)
sys.stdin.read()
"""


def start(project):
    project.without_model()
    project.write(".bellek/wiki/wombat.md", "# Wombat queue\nTo flush the wombat queue, run the drain job.\n")
    agent = Agent(project)
    agent.start()
    return agent


def assert_it_waited(project, agent, answer):
    assert "drain job" in answer.result()
    assert "drain job" not in agent.prompt(QUESTION)
    assert "busy" not in project.failures()


def test_a_hook_waits_for_a_job_that_is_writing(project):
    agent = start(project)
    with ThreadPoolExecutor() as pool:
        with (project.state / "state.db-lock").open("a") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            with closing(sqlite3.connect(project.state / "state.db")) as database:
                database.execute("BEGIN IMMEDIATE")
                answer = pool.submit(agent.prompt, QUESTION)
                time.sleep(DELAY)
        assert_it_waited(project, agent, answer)


def test_a_hook_waits_for_a_job_that_is_indexing_the_log(project):
    agent = start(project)
    command = [sys.executable, "-c", INDEXING, project.state / "state.db-shm"]
    with ThreadPoolExecutor() as pool:
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as job:
            job.stdout.readline()
            answer = pool.submit(agent.prompt, QUESTION)
            time.sleep(DELAY)
        assert_it_waited(project, agent, answer)


def test_a_job_that_was_stopped_in_its_turn_does_not_stop_a_prompt(project):
    agent = start(project)
    with (project.state / "state.db-lock").open("a") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        assert "drain job" in agent.prompt(QUESTION)
    assert project.failures()["busy"] > 0
