"""`bellek history`: search, show and forget."""

import shutil
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import TOKEN
from rpc import call, exchange
from transcripts import CLIENTS, Claude, Codex


def converse(talk, question, answer="Done."):
    talk.person(question)
    talk.agent(answer)
    return talk


def found(project, query, **options):
    return [(hit["session"], hit["turn"]) for hit in project.json("history", query, **options)["hits"]]


def index_files(project):
    return sorted(project.state.glob("cache/history/*"))


def state_holding(project, text):
    return [path for path in project.holders_of(text) if project.state in path.parents]


def test_it_covers_every_client_and_worktree_and_no_other_project(project):
    project.commit()
    worktree, other = project.scratch / "feature", project.scratch / "project-two"
    project.git("worktree", "add", "-q", str(worktree))
    other.mkdir()
    project.git("init", "-q", cwd=other)
    project.run("init", "--no-hooks", "--no-model", cwd=other)
    ours = [client(project, folder) for client in CLIENTS for folder in (project.root, worktree)]
    for number, talk in enumerate(ours):
        converse(talk, f"Why do quokka exports stall on shard {number}?")
    for client in CLIENTS:
        converse(client(project, other), "The quokka wombat is elsewhere")
    assert index_files(project) == []
    for cwd in project.root, worktree:
        assert sorted(found(project, "stalled quokka", cwd=cwd)) == sorted((talk.session, 1) for talk in ours)
    assert found(project, "wombat") == [] and state_holding(project, "project-two") == []
    project.git("worktree", "remove", str(worktree))
    assert len(project.json("history")["conversations"]) == 6


@pytest.mark.parametrize("client", CLIENTS)
def test_a_hit_names_a_turn_that_is_shown_in_full(project, client):
    talk = converse(client(project), "Hello")
    answer = "Filler words here. " * 200 + "The retry storm came from a missing jitter."
    converse(talk, f"Why the outage? My token is {TOKEN}", answer)
    talk.edit("src/retry.py")
    talk.run("make test", "a wall of zebra output", code=1)
    talk.compact("a giraffe summary")
    converse(talk, "Thanks")
    [hit] = project.json("history", "outage", "jitter")["hits"]
    assert hit["turn"] == 2 and hit["client"] == client.__name__.lower()
    assert "missing jitter" in project.run("history", "retry storm").stdout
    shown = project.run("history", "show", hit["id"]).stdout
    assert f"token is [redacted]\n\nAgent: {answer}\nEdited: src/retry.py\nRan, and it failed: make" in shown
    assert shown == talk.cap("--turn", "2") and state_holding(project, TOKEN[4:]) == []
    assert found(project, "zebra giraffe") == []
    assert [turn["turn"] for turn in project.json("history", "show", talk.session)["turns"]] == [1, 2, 3]
    assert "no turn" in project.run("history", "show", f"{talk.session}:9", code=1).stderr


def test_growing_step_by_step_gives_the_same_answers_as_indexing_at_once(project):
    talks = [client(project) for client in CLIENTS]
    for step in range(100, 130):
        talk = talks[step % 3]
        talk.person(f"question {step} on caching") if step % 4 == 0 else talk.agent(f"answer {step} on locks")
        assert found(project, str(step))
    stepwise = project.json("history", "caching locks", "--limit", "99")
    assert len(index_files(project)) <= 14
    assert {stat.S_IMODE(file.stat().st_mode) for file in index_files(project)} == {0o600}
    shutil.rmtree(project.state / "cache")
    assert project.json("history", "caching locks", "--limit", "99") == stepwise


def test_it_reads_only_what_is_new_and_follows_the_transcripts_fate(project):
    talk = Claude(project)
    talk.pad()
    converse(talk, "about walruses")
    talk.pad()
    assert found(project, "walruses")
    talk.path.write_text(talk.path.read_text().replace("walruses", "penguins"))
    converse(talk, "about otters")
    assert found(project, "walruses") and found(project, "otters") and not found(project, "penguins")
    talk.path.write_text("")
    converse(talk, "about badgers")
    assert found(project, "badgers") and not found(project, "otters")
    talk.path.unlink()
    assert not found(project, "badgers") and state_holding(project, "badgers") == []


def test_a_damaged_or_unwritable_index_gives_the_same_answer(project):
    expected = [(converse(Claude(project), "about walruses").session, 1)]
    assert found(project, "walruses") == expected
    for file in index_files(project):
        for damaged in file.read_bytes()[:40], file.read_bytes()[::-1]:
            file.write_bytes(damaged)
            assert found(project, "walruses") == expected
    shutil.rmtree(project.state / "cache")
    (project.state / "cache").write_text("not a folder")
    assert found(project, "walruses") == expected


def test_callers_at_once_agree(project):
    for number in range(6):
        converse(Codex(project), f"about walruses {number}")
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: found(project, "walruses"), range(8)))
    assert len(answers[0]) == 6 and answers == [answers[0]] * 8


def test_a_fork_does_not_repeat_a_hit(project):
    talk = converse(Claude(project), "about walruses")
    talk.path.with_stem("fork").write_text(talk.path.read_text().replace(talk.session, "fork"))
    assert len(found(project, "walruses")) == 1


@pytest.mark.parametrize("client", CLIENTS)
def test_forgetting_leaves_no_byte_and_is_for_good(project, client):
    talk, kept = converse(client(project), "the xylophone plan"), converse(client(project), "another plan")
    talk.pad()
    talk.cap()
    [hit] = project.json("history", "xylophone")["hits"]
    assert len(state_holding(project, "xylophon")) == 2
    project.run("history", "forget", hit["id"], code=1)  # a turn cannot be forgotten alone
    assert project.json("history", "forget", hit["id"].split(":")[0]) == {"forgotten": talk.session}
    assert state_holding(project, "xylophon") == []
    shutil.rmtree(project.state / "cache")
    converse(talk, "more xylophone")
    assert "xylophone" in talk.cap()
    assert found(project, "xylophone plan") == [(kept.session, 1)]
    assert state_holding(project, "xylophon") == []
    project.run("history", "forget", talk.session)


def test_an_unknown_or_ambiguous_name_forgets_nothing(project):
    for session in "same-start-1", "same-start-2":
        converse(Claude(project, session=session), f"about walruses in {session}")
    assert "same-start-1, same-start-2" in project.run("history", "forget", "same", code=1).stderr
    assert "no conversation" in project.run("history", "forget", "other", code=1).stderr
    assert len(found(project, "walruses")) == 2


def test_the_tool_searches_and_shows(project):
    converse(Codex(project, session="one"), "about walruses", "They have tusks.")
    for arguments in {"query": "tusks"}, {"id": "one:1"}:
        assert "They have tusks." in str(exchange(project, call("history", **arguments)))
