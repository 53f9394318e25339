"""Hooks fail open and count it; `doctor` names the cause and the remedy."""

import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from conftest import fill_the_disk

QUESTION = "how do I restore the database from last night's backup?"
ANSWER = "ops/restore.sh"


@pytest.mark.parametrize("payload", ["", '{"hook_event_name": "UserPro', "[]", "\x00\x01", "[" * 100_000])
def test_a_broken_payload_is_counted(project, payload):
    done = project.run("hook", "--client", "claude", stdin=payload)
    assert (done.stdout, done.stderr) == ("", "")
    assert project.failures() == {"payload": 1}
    project.run("doctor", code=1)
    project.run("doctor", "--fix")
    assert project.failures() == {}


@pytest.mark.parametrize("args", [[], ["--client", "emacs"], ["--client"], ["--client=claude", "--new-flag"]])
def test_a_hook_never_exits_with_2(project, args):
    assert project.run("hook", *args, stdin="{}").stdout == ""


def test_a_missing_model_is_counted_and_words_still_work(shop):
    shop.without_model()
    assert ANSWER in shop.prompt(QUESTION)
    assert ANSWER in shop.prompt("dün geceki yedeği nasıl geri yüklerim?")
    assert shop.failures() == {"model": 2}
    assert "bellek retrieve warm" in shop.check("model")


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_index_is_counted_and_rebuilds_itself(shop, seed):
    clean = shop.hits(QUESTION)
    [snapshot] = shop.state.glob("cache/pages-*.index")
    data, rng = bytearray(snapshot.read_bytes()), random.Random(seed)
    data[rng.randrange(len(data))] ^= 0x10
    snapshot.write_bytes(data[: rng.randrange(len(data))] if seed % 2 else data)
    for _ in range(2):
        assert ANSWER in shop.prompt(QUESTION)
    assert shop.failures() == {"index": 1}
    assert shop.hits(QUESTION) == clean


def test_a_cache_full_of_rubbish_is_rebuilt_in_the_background(shop):
    clean = shop.hits(QUESTION)
    for file in shop.state.glob("cache/*"):
        file.write_bytes(b"rubbish" * 999)
    del shop.env["BELLEK_NO_INDEX"]
    assert ANSWER in shop.prompt(QUESTION)
    shop.wait_until_indexed()
    assert shop.hits(QUESTION) == clean


def test_a_damaged_database_is_set_aside_only_when_asked(shop):
    shop.write(shop.state / "state.db", "rubbish" * 999)
    assert ANSWER in shop.prompt(QUESTION)
    assert shop.failures() == {"state": 1}
    assert "doctor --fix" in shop.check("state")
    shop.run("doctor", "--fix")
    assert [file.read_text() for file in shop.state.glob("damaged-*.db")] == ["rubbish" * 999]


def test_a_newer_database_is_refused_and_left_untouched(shop):
    with closing(sqlite3.connect(shop.state / "state.db")) as database:
        database.execute("PRAGMA user_version = 99")
    before = (shop.state / "state.db").read_bytes()
    assert ANSWER in shop.prompt(QUESTION)
    assert "has format 99" in shop.run("doctor", "--fix", code=1).stdout
    assert (shop.state / "state.db").read_bytes() == before


def test_when_no_file_can_grow_it_still_answers_and_counts(shop):
    shop.prompt("commit this")
    payload = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": QUESTION})
    assert ANSWER in shop.run("hook", "--client", "claude", stdin=payload, preexec_fn=fill_the_disk).stdout
    assert shop.failures() == {"state": 1}


def test_when_the_state_cannot_be_written_it_still_answers_and_counts(shop):
    shutil.rmtree(shop.state)
    shop.state.write_text("a file in the folder's place, which stops even root")
    assert ANSWER in shop.prompt(QUESTION)
    assert shop.hits(QUESTION)
    assert shop.failures() == {"state": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\x00\x01", "binary or not UTF-8"),
        ("# Yedekleme şifresi\n".encode("utf-16"), "save it as UTF-8"),
        ("# Yedek\n\nşifre\n".encode("cp1254"), "line 3"),
        (b"word " * 300_000, "larger than the limit"),
    ],
    ids=["binary", "utf-16", "latin-5", "huge"],
)
def test_a_bad_page_is_skipped_and_named_and_the_rest_work(shop, content, cause):
    shop.write(".bellek/wiki/bad.md", content)
    for _ in range(2):
        assert ANSWER in shop.prompt(QUESTION)
        assert "skipped: .bellek/wiki/bad.md" in shop.check("page")
        assert cause in shop.check("page")
        shop.run("retrieve", "index")
    assert "up to date" in shop.check("index")


def test_broken_front_matter_is_named_and_the_page_still_found(project):
    project.write(".bellek/wiki/x.md", "---\ntags: [a]\nsummary: quokka: a: b\n---\nOn the island.\n")
    assert project.paths("quokka") == [".bellek/wiki/x.md"]
    assert ".bellek/wiki/x.md:3: front matter" in project.check("page")


def test_links_and_globs_reach_nothing_outside_the_project(project):
    outside = project.write(project.scratch / "private/diary.md", "The quokka lives here.\n")
    wiki = project.root / ".bellek/wiki"
    (wiki / "file.md").symlink_to(outside)
    (wiki / "folder").symlink_to(outside.parent)
    (wiki / "env.md").symlink_to(project.write(".env", "quokka"))
    (wiki / "loop").symlink_to(wiki)
    (wiki / "inside.md").symlink_to(project.write("README.md", "A quokka.\n"))
    project.write(
        ".bellek/config.toml", f'sources = ["../private/*.md", "{outside}"]\nmodel = "{outside.parent}"\n'
    )
    assert project.paths("quokka") == [".bellek/wiki/inside.md"]
    assert project.check("page").count("is a link to") == 3
    assert project.check("config").count("problem") == 3


@pytest.mark.parametrize(
    ("config", "message"),
    [("\nmodel = ", "config.toml:2"), ("modle = 1", "unknown key 'modle'"), ('model = "gpt"', "granite")],
)
def test_a_bad_config_is_named_and_recall_goes_on(shop, config, message):
    shop.write(".bellek/config.toml", config)
    assert ANSWER in shop.prompt(QUESTION)
    assert message in shop.check("config")
