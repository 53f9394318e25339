"""The files always win over the index, and no text is embedded twice."""

import contextlib
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess

import pytest
from conftest import BELLEK, use_two_cores, wait_for

CHORES = 100  # everyday prompts, which are embedded before any page
WORDS = [
    "deploy",
    "cluster",
    "sertifika",
    "yedek",
    "token",
    "queue",
    "ingress",
    "quota",
    "rotate",
    "şifre",
    "drain",
]


def embedded(project, **options):
    return project.json("retrieve", "index", **options)["embedded_chunks"]


def stored_vectors(project):
    for path in project.state.glob("cache/vectors-*.db"):
        with contextlib.closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
            return database.execute("SELECT count(*) FROM vectors").fetchone()[0]
    return 0


def write_many_pages(project, count):
    rng = random.Random(1)
    for number in range(count):
        project.write(
            f".bellek/wiki/p{number}.md", f"# Page {number}\n\n{' '.join(rng.choices(WORDS, k=90))}\n"
        )


def test_a_write_an_edit_and_a_deletion_show_in_the_very_next_prompt(shop):
    question = "which port does the quokka exporter listen on?"
    page = shop.write(".bellek/wiki/quokka.md", "# Quokka exporter\n\nIt listens on port 9101.\n")
    assert "9101" in shop.prompt(question)
    shop.run("retrieve", "index")
    times = page.stat()
    page.write_text(page.read_text().replace("9101", "9202"))
    os.utime(page, ns=(times.st_atime_ns, times.st_mtime_ns))  # the same size and time, as rsync may leave it
    assert "9202" in shop.prompt(question)
    page.unlink()
    assert "quokka" not in shop.prompt(question)


def test_only_the_edited_chunk_is_embedded_again(shop):
    assert embedded(shop) == 0
    shop.write(
        ".bellek/wiki/release.md", shop.read(".bellek/wiki/release.md").replace("ten minutes", "an hour")
    )
    assert embedded(shop) == 1
    (shop.root / ".bellek/wiki/release.md").rename(shop.root / ".bellek/wiki/shipping.md")
    assert embedded(shop) == 0


def test_a_paragraph_that_grows_does_not_move_every_chunk_after_it(shop):
    rng = random.Random(2)
    paragraphs = [" ".join(rng.choices(WORDS, k=60))[:250] + "." for _ in range(60)]
    shop.write(".bellek/wiki/long.md", "\n\n".join(["# Long", *paragraphs]))
    assert embedded(shop) >= 20
    paragraphs[0] += " One more sentence" * 5
    shop.write(".bellek/wiki/long.md", "\n\n".join(["# Long", *paragraphs]))
    assert 1 <= embedded(shop) <= 7


def test_a_new_worktree_has_vectors_at_once(shop):
    shop.commit()
    linked = shop.scratch / "linked"
    shop.git("worktree", "add", "-q", linked)
    assert shop.hits("logged out at random", cwd=linked) == shop.hits("logged out at random")
    assert embedded(shop, cwd=linked) == 0


def test_an_index_kept_up_by_edits_ranks_as_a_fresh_one(project):
    project.without_model()
    rng = random.Random(7)
    for step in range(40):
        page = project.root / f".bellek/wiki/p{rng.randrange(8)}.md"
        if page.exists() and rng.random() < 0.3:
            page.unlink()
        else:
            page.write_text(
                "".join(
                    f"## {word}\n\n{' '.join(rng.choices(WORDS, k=20))}\n\n" for word in WORDS[: step % 4 + 1]
                )
            )
        if step % 5 == 4:
            query = " ".join([*rng.sample(WORDS, 3), "kuyruğu"])
            kept_up = project.hits(query)
            for snapshot in project.state.glob("cache/*.index"):
                snapshot.unlink()
            assert kept_up == project.hits(query) != []


def test_a_large_store_indexes_only_its_changes_and_ranks_as_a_fresh_one(project):
    project.without_model()
    write_many_pages(project, 1200)
    project.run("retrieve", "index")
    [whole] = project.state.glob("cache/pages-*.index")
    saved, rng = whole.stat().st_ino, random.Random(8)
    for step in range(6):
        project.write(f".bellek/wiki/new{step}.md", f"# Quokka {step}\n\n{rng.choice(WORDS)}\n")
        project.write(f".bellek/wiki/p{step % 3}.md", f"# Quokka\n\n{' '.join(rng.choices(WORDS, k=9))}\n")
        (project.root / f".bellek/wiki/p{100 + step}.md").unlink()
        (project.root / f".bellek/wiki/new{step - 2}.md").unlink(missing_ok=True)
        project.run("retrieve", "index")
        assert "up to date" in project.check("index", "status")
        assert f".bellek/wiki/new{step}.md" in str(project.hits(f"quokka {step}"))
    assert whole.stat().st_ino == saved
    queries = ["quokka deploy", "page 101", "page 1", "sertifika yedek"]
    kept_up = [project.hits(query) for query in queries]
    shutil.rmtree(project.state / "cache")
    assert kept_up == [project.hits(query) for query in queries]


def test_vectors_follow_in_the_background(shop):
    del shop.env["BELLEK_NO_INDEX"]
    write_many_pages(shop, 150)
    assert "without vectors" in shop.check("index", "status")
    shop.prompt("how do I restore a backup?")
    shop.wait_until_indexed()
    assert embedded(shop) == 0
    assert shop.failures() == {}


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize("is_off", [True, False])
def test_a_hook_starts_the_indexer_unless_that_is_turned_off(shop, is_off):
    if not is_off:
        del shop.env["BELLEK_NO_INDEX"]
    write_many_pages(shop, 1)
    payload = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "restore it"})
    trace = shutil.which("strace"), "-f", "-e", "trace=execve"
    started = shop.call(*trace, BELLEK, "hook", "--client", "claude", stdin=payload).stderr
    assert ('"index"' in started) != is_off


def test_a_killed_run_resumes(project):
    write_many_pages(project, 300)
    with subprocess.Popen(
        [BELLEK, "retrieve", "index"], cwd=project.root, env=project.env, preexec_fn=use_two_cores
    ) as run:
        wait_for(lambda: stored_vectors(project) > CHORES)
        run.send_signal(signal.SIGKILL)
    kept = stored_vectors(project) - CHORES
    assert project.hits("cluster")
    assert embedded(project) == 300 - kept < 300


def test_a_foreground_run_takes_over_from_the_background(project):
    write_many_pages(project, 150)
    del project.env["BELLEK_NO_INDEX"]
    project.hook("SessionStart", source="startup")
    wait_for(lambda: stored_vectors(project) > 0)
    assert project.json("retrieve", "index")["chunks_without_vectors"] == 0
    project.wait_until_indexed()
    assert project.failures() == {}


def test_a_change_of_model_says_so_once_and_rebuilds_in_the_background(shop):
    shop.write(shop.home / ".config/bellek/config.toml", 'model = "minilm"\n')
    first = shop.hook("UserPromptSubmit", session="one", prompt="how do I restore a backup?")
    assert "the model is now minilm" in first["systemMessage"]
    assert "restore.sh" in first["context"]
    assert "systemMessage" not in shop.hook("UserPromptSubmit", session="one", prompt="and the release?")
    del shop.env["BELLEK_NO_INDEX"]
    assert "in the background" in shop.hook("SessionStart", source="startup")["systemMessage"]
    shop.wait_until_indexed()
    assert (
        shop.json("retrieve", "--explain", "logged out at random")["explain"]["arms"] == "words and meaning"
    )
    assert "restore.sh" in shop.prompt("dün geceki yedeği nasıl geri yüklerim?")


def test_model_none_is_healthy(shop):
    shop.write(".bellek/config.toml", 'model = "none"\n')
    shop.without_model()
    assert "restore.sh" in shop.prompt("how do I restore a backup?")
    assert shop.json("doctor")["healthy"]
