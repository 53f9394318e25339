"""What the model receives in each real client, after nothing but `bellek init`."""

import re
import shlex
from dataclasses import replace

from scripted_model import FULL_CONTEXT

# Each is deep in one page, so the index block cannot be how it reached the model.
SIGNING = "marmot-7"
RESTORING = "heron-3"
SKEW = "otter-grace"

ABOUT_SIGNING = "Which hardware key are the release packages signed with?"
ABOUT_RESTORING = "PostgreSQL veritabanını yedekten nasıl geri yüklerim?"


def test_prompts_recall_their_passage_and_a_chore_nothing(ready):
    [chore] = ready.ask("commit this")
    assert chore.count("](.bellek/wiki/release-process.md)") == 1, "the index block is read once"
    assert not re.search(r"\.bellek/wiki/\S+:\d+", chore)

    [english] = ready.ask(ABOUT_SIGNING)
    assert re.search(rf"\.bellek/wiki/release-process\.md:\d+.*{SIGNING}", english, re.DOTALL)
    assert RESTORING not in english

    subfolder = ready.project / "src"
    subfolder.mkdir()
    [turkish] = ready.ask(ABOUT_RESTORING, folder=subfolder)
    assert RESTORING in turkish
    assert SIGNING not in turkish


def test_a_passage_is_repeated_only_after_a_compaction(ready):
    [first] = ready.ask(ABOUT_SIGNING)
    assert first.count(SIGNING) == 1
    fill_context = replace(ready.shell("pwd"), tokens=FULL_CONTEXT)

    second, compacted = ready.ask(ABOUT_SIGNING, fill_context, resume=True)
    assert second.count(SIGNING) == 1, "the first turn's copy, and no other"
    assert ready.model.summaries > 0

    [third] = ready.ask(ABOUT_SIGNING, resume=True)
    assert third.count(SIGNING) == compacted.count(SIGNING) + 1


def test_a_consult_needs_no_approval_but_writing_does(ready):
    skill = (ready.home / ready.skills / "consult/SKILL.md").read_text()
    command = re.search(r'^ *(.*) "QUERY"$', skill, re.MULTILINE)[1]
    write_settings = f"{shlex.quote(str(ready.program))} setup-hooks --remove"

    listed, opened, consulted, _ = ready.ask(
        "commit this",
        ready.open_skill("consult"),
        ready.shell(f'{command} "token expiry clock skew"'),
        ready.shell(write_settings),
    )
    assert listed.count(ready.skill_listing) == 1
    assert command not in listed
    assert command in opened
    assert SKEW not in opened
    assert SKEW in consulted
    assert (ready.home / ready.skills / "consult").exists(), "the agent ran a command that writes"


def test_a_missing_binary_blocks_nothing(ready):
    ready.program.unlink()
    [request] = ready.ask(ABOUT_SIGNING)
    assert ABOUT_SIGNING in request
    assert SIGNING not in request
    assert not re.search(r"bellek.*(not found|No such file)|hook.*(fail|error)", ready.output, re.IGNORECASE)


def test_doctor_asks_for_a_review_exactly_while_the_client_does(client):
    client.bellek("init")
    [request] = client.ask(ABOUT_SIGNING)
    assert ("until you review" in client.bellek("doctor", check=False)) == (SIGNING not in request)
    client.review_hooks()
    assert "until you review" not in client.bellek("doctor", check=False)


def test_project_scope_works_from_path(client):
    (client.bin / "bellek").symlink_to(client.program)
    client.bellek("init", "--no-hooks")
    client.bellek("setup-hooks", "--scope", "project")
    client.review_hooks()
    [request] = client.ask(ABOUT_SIGNING)
    assert SIGNING in request
    assert request.count(client.skill_listing) == 1
