"""Every file of bellek's own, cut short or with bytes flipped; and the files that a release wrote."""

import json
import random
import re
import shutil
import sqlite3
import tarfile
from contextlib import closing

import pytest
from agents import Agent
from conftest import MODELS, ROOT, claude_slug
from stress import IS_LONG

QUESTION = "how do I restore the database from last night's backup?"
RULE = (
    "## [#labels:once] · proven · critical · before requesting a label\npaths: src/labels.py\nNever retry.\n"
)


def damage(file, rng):
    data = bytearray(file.read_bytes())
    how = rng.choice(["cut", "flip", "flip", "blank"]) if data else "cut"
    if how == "cut":
        del data[rng.choice([0, rng.randrange(len(data) + 1)]) :]
    elif how == "blank":
        at = rng.randrange(len(data)) // 4096 * 4096
        data[at : at + 4096] = bytes(len(data[at : at + 4096]))
    else:
        # Most of a database is empty space, where a flip would show nothing.
        used = [at for at, byte in enumerate(data) if byte] or [0]
        for at in rng.choices(used, k=rng.choice([1, 20])):
            data[at] ^= 1 << rng.randrange(8)
    file.write_bytes(data)


def checkpoint(project):
    with closing(sqlite3.connect(project.state / "state.db")) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def fill(project):
    """Something in each table and cache. Returns the agent."""
    project.write(".bellek/rules/labels.md", RULE)
    project.commit()
    agent = Agent(project, session="first")
    agent.transcript = project.home / ".claude/projects" / claude_slug(project.root) / "first.jsonl"
    agent.transcript.parent.mkdir(parents=True)
    where = {"cwd": str(project.root), "sessionId": "first"}
    agent.record({"type": "user", "message": {"content": "keep the quokka exporter running"}, **where})
    agent.prompt("bellek goal set ship the labels")
    agent.run("plan", "set", "build", "ship")
    agent.read("src/labels.py")
    agent.edit("src/labels.py")
    agent.stop(
        "".join(f"<!-- learning: Fact {n}: {'the exporter drops labels ' * 6}-->\n" for n in range(60))
    )
    project.propose("The quokka exporter listens on port 9101.\n")
    project.run("journal", "add", "Rolled back 4.2")
    project.run("mute", "release")
    project.run("retrieve", "index")
    return agent


def answers(project, agent):
    commands = [
        ["retrieve", QUESTION],
        ["rule", "--for", "src/labels.py"],
        ["map", "--for", "shipping label"],
        ["blast", "request_label"],
        ["history", "quokka"],
        ["cap", "--transcript", agent.transcript],
    ]
    project.run("map")
    return [project.run(*command).stdout for command in commands]


def test_any_cache_rebuilds(shop):
    agent, rng = fill(shop), random.Random(3)
    shop.run("background", "follow", agent.transcript)
    clean = answers(shop, agent)
    kinds = {path.name.partition("-")[0] for path in shop.state.glob("cache/*")}
    assert {"pages", "vectors", "rules", "paths", "map", "cap", "history"} <= kinds
    damaged = 0
    for _ in range(40 if IS_LONG else 3):
        for file in sorted(shop.state.glob("cache/**/*")):
            if file.is_file() and rng.random() < 0.6:
                damage(file, rng)
                damaged += 1
        assert "ops/restore.sh" in shop.prompt(QUESTION)
        shop.run("retrieve", "index")
        assert answers(shop, agent) == clean
    print(f"{damaged} cache files damaged")


def holdings(project):
    commands = ["learnings", "peek", "--all", "--limit", "999"], ["candidates"]
    done = [project.run(*command, "--json", code=None) for command in commands]
    assert all(each.returncode in (0, 1) for each in done)
    queue, candidates = (json.loads(each.stdout or "[]") for each in done)
    return {item["payload"] for item in queue} | {candidate["id"] for candidate in candidates}


def test_the_state_is_salvaged_and_doctor_tells_the_truth(shop):
    shop.write(".bellek/config.toml", 'model = "none"\n')
    agent, rng = fill(shop), random.Random(4)
    checkpoint(shop)
    file, whole, clean = shop.state / "state.db", (shop.state / "state.db").read_bytes(), holdings(shop)
    rounds, found, kept = 400 if IS_LONG else 25, 0, 0
    for round_ in range(rounds):
        for old in *shop.state.glob("state.db*"), *shop.state.glob("damaged-*"):
            old.unlink()
        file.write_bytes(whole)
        damage(file, rng)
        broken = file.read_bytes()
        verdict = shop.check("state")
        if "upgrade" in verdict:  # the flip made it a later version's
            continue
        assert "problem" in verdict or holdings(shop) == clean, round_
        assert "ops/restore.sh" in shop.prompt(QUESTION)
        agent.stop("<!-- learning: Learned meanwhile. -->")
        shop.run("doctor", "--fix", code=None)
        assert "problem" not in shop.check("state") and "Learned meanwhile." in holdings(shop), round_
        if "problem" in verdict:
            assert [copy.read_bytes() for copy in shop.state.glob("damaged-*.db")] == [broken], round_
            found, kept = found + 1, kept + len(clean & holdings(shop))
    assert kept > found * len(clean) / 2
    print(f"{rounds} damaged states, {found} noticed, {kept / found / len(clean):.0%} of their items kept")


@pytest.mark.parametrize("size", [0, 50, 5000])
def test_a_state_that_was_cut_is_not_taken_for_a_new_one_and_its_log_is_salvaged(project, size):
    project.run("learnings", "add", "The exporter drops labels")
    with (project.state / "state.db").open("r+b") as file:
        file.truncate(size)
    assert "doctor --fix" in Agent(project).send("SessionStart", source="startup")["systemMessage"]
    assert "salvaged" in project.run("doctor", "--fix").stdout
    assert project.queued() == ["The exporter drops labels"]


def test_a_garbled_record_of_a_change_is_not_carried_out(project):
    write = {"path": ".bellek/wiki/a.md", "bytes": "garbled", "removes": False, "hash_before": 0}
    change = {"writes": [write], "entries": [], "candidate": "", "status": "", "reason": ""}
    saved = {"format": 1, "root": str(project.root), "change": change, "checksum": 1}
    project.write(project.state / "change.json", json.dumps(saved))
    assert "garbled" in project.check("state")
    project.run("doctor", "--fix")
    project.run("journal", "add", "It works again")
    assert not (project.root / write["path"]).exists() and list(project.state.glob("damaged-change-*"))


@pytest.mark.parametrize("how", ["cut", "flip"])
def test_a_damaged_model_is_named_and_recall_goes_on(shop, how):
    shop.env["BELLEK_MODEL_DIR"] = str(shop.home)
    [model] = MODELS.glob("granite-*.model")
    with open(shutil.copy(model, shop.home), "r+b") as copy:  # noqa: PTH123
        copy.seek(model.stat().st_size // 2)
        copy.truncate() if how == "cut" else copy.write(b"flip")
    assert "ops/restore.sh" in shop.prompt(QUESTION)
    assert "damaged" in shop.check("model")


def test_a_page_that_git_cleaned_away_before_any_commit_returns_to_review(project):
    project.commit()
    project.promote("Kept.\n", target="kept")
    project.commit()
    project.git("rm", "-q", ".bellek/wiki/kept.md")
    page = project.promote("The exporter listens on port 9101.\n")
    project.git("clean", "-fdxq")
    assert page in project.check("learning")
    project.run("doctor", "--fix")
    assert [candidate["path"] for candidate in project.json("candidates")] == [page]


def test_approved_edits_that_went_with_their_worktree_return_to_review(project):
    project.promote("The exporter listens on port 9101.\n", target="exporter")
    project.promote("Never deploy on a Friday.\n", type="invariant")
    project.commit()
    main, project.root = project.root, project.scratch / "linked"
    project.git("worktree", "add", "-q", project.root, cwd=main)
    project.promote("The exporter listens on port 9202.\n", target="exporter")
    project.promote("Never deploy on a Monday.\n", type="invariant")
    linked, project.root = project.root, main
    assert "gone" not in project.check("learning")
    project.git("worktree", "remove", "--force", linked)
    project.run("doctor", "--fix")
    assert [candidate["type"] for candidate in project.json("candidates")] == ["knowledge", "invariant"]


def test_what_was_reworded_or_committed_and_reverted_is_not_lost(project):
    project.promote("The exporter listens on port 9101.\n", target="exporter")
    project.commit()
    project.promote("The exporter listens on port 9202.\n", target="exporter")
    project.commit()
    project.git("checkout", "HEAD~", "--", ".bellek/wiki")
    project.promote("Never deploy on a Friday.\n", type="invariant")
    project.write(".bellek/memory.md", project.read(".bellek/memory.md").replace("Never", "Do not"))
    assert "gone" not in project.check("learning")


def test_entries_that_a_union_merge_doubled_are_kept_once(project):
    for text in "First", "Second\n\nIn two parts", "Third":
        project.run("journal", "add", text)
    [file] = project.root.glob(".bellek/journal/*.md")
    clean = file.read_text() + "- By hand\n- By hand\n"
    file.write_text(clean + clean[clean.index("- ") : clean.index("- By hand")])
    assert "twice" in project.check("journal")
    project.run("doctor", "--fix")
    assert file.read_text() == clean


def test_an_entry_that_a_merge_dropped_returns_but_none_that_a_person_took_out(project):
    project.commit()
    project.git("checkout", "-qb", "side")
    for text in "Kept", "Dropped", "Deleted", "A leak":
        project.run("journal", "add", text)
    project.commit()
    [file] = project.root.glob(".bellek/journal/*.md")
    head, kept, dropped, _, _ = re.split(r"(?m)^(?=- )", file.read_text())
    project.type("journal redact " + re.search(r"\[(\w+)\] A leak", file.read_text())[1])
    file.write_text(re.sub(r"- .* Deleted\n.*\n", "", file.read_text()))
    project.commit()
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--no-ff", "--no-commit", "side")
    file.write_text(head + kept)
    project.commit()
    assert "a merge dropped" in project.check("journal")
    project.run("doctor", "--fix")
    text = file.read_text()
    assert text.count(dropped) == 1 and "Deleted" not in text and "A leak" not in text


def test_a_damaged_log_is_noticed_even_after_more_writes(project):
    for number in range(5):
        project.run("learnings", "add", f"Fact {number}")
    log = project.state / "state.db-wal"
    log.write_bytes(log.read_bytes()[: log.stat().st_size // 2])
    for number in range(5, 15):
        project.run("learnings", "add", f"Fact {number}")
    assert "writes are missing" in project.check("state")
    project.run("doctor", "--fix")
    assert "problem" not in project.check("state") and "Fact 14" in project.queued()


def test_a_header_that_makes_the_state_read_only_is_mended(project):
    project.run("learnings", "add", "One")
    checkpoint(project)
    with (project.state / "state.db").open("r+b") as file:
        file.seek(18)
        file.write(b"\xfd")
    project.run("doctor", "--fix")
    project.run("learnings", "add", "Two")
    assert project.queued() == ["One", "Two"]


@pytest.mark.parametrize(
    "archive", sorted((ROOT / "tests/data/releases").glob("*.tar.gz")), ids=lambda a: a.name
)
def test_what_a_release_wrote_opens_whole(bare, archive):
    """Each archive holds a store and a state.db, and what its release printed for them. Never remake one."""
    bare.without_model()
    with tarfile.open(archive) as contents:
        for member in contents:
            if member.isfile():
                bare.write(member.name, contents.extractfile(member).read())

    def holds(now, then):
        if isinstance(then, dict):
            return all(key in now and holds(now[key], value) for key, value in then.items())
        return len(now) == len(then) and all(map(holds, now, then)) if isinstance(then, list) else now == then

    for command, printed in json.loads(bare.read("printed.json")):
        assert holds(bare.json(*command), printed), command
    assert "problem" not in bare.check("state")
    assert "Approved" in bare.type(f"approve {bare.json('candidates')[0]['id']}")
