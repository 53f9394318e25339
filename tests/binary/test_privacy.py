"""Private text reaches a tracked file only when a person asks for that."""

import pytest
from conftest import TODAYS_JOURNAL, claude_slug

PRIVATE = "Zanzibar is where I interview next, and nobody here knows."
LEAK = "the staging console takes admin with Kartal4471q"
LOCAL_JOURNAL = TODAYS_JOURNAL.replace(".md", ".local.md")


def published(project, word):
    """The files that the next `git add -A` would commit with a word in their text or their name."""
    project.git("add", "-A")
    names = [name for name in project.git("ls-files").splitlines() if word.lower() in name.lower()]
    return names + project.git("grep", "--cached", "-il", word, code=None).splitlines()


def add(project, text, *args, **options):
    return project.json("journal", "add", text, *args, **options)


def test_a_rejection_publishes_neither_text_nor_name_nor_reason(project):
    candidate = project.propose(PRIVATE, target="zanzibar")["id"]
    assert "Rejected" in project.type(f"reject {candidate} --reason nobody is to hear of Zanzibar")
    assert published(project, "zanzibar") == []
    assert "rejected before" in project.propose(PRIVATE, target="other")["findings"][0]
    assert add(project, PRIVATE)["path"] == LOCAL_JOURNAL


def test_a_rejection_still_settles_the_teams_entry_in_every_clone(project):
    claim = "The quokka exporter listens on port 9101 and flushes its gauges every minute."
    add(project, claim)
    project.type(f"reject {project.propose(claim)['id']} --reason speculative")
    project.commit()
    clone = project.scratch / "clone"
    project.git("clone", "-q", ".", clone)
    assert project.prompt("which port does the quokka exporter listen on?", cwd=clone) == ""
    assert project.read(TODAYS_JOURNAL).count("9101") == 1
    assert "speculative" in project.read(TODAYS_JOURNAL)


def test_private_text_is_refused_where_git_would_take_the_local_journal(project):
    project.write(".bellek/journal/.gitignore", "!*.md\n")
    assert "does not ignore it" in project.type(f"reject {project.propose(PRIVATE)['id']} --reason mine")
    assert "does not ignore it" in project.run("journal", "add", "--local", PRIVATE, code=1).stderr
    assert published(project, "zanzibar") == []


def test_replaced_text_is_kept_out_of_git(project):
    project.write(".bellek/wiki/quokka.md", f"# Quokka\n\nIt exports gauges.\n\n{PRIVATE}\n")
    project.promote("# Quokka\n\nIt exports gauges.\n")
    assert published(project, "zanzibar") == []
    assert PRIVATE in project.read(LOCAL_JOURNAL)


@pytest.mark.parametrize(
    ("page", "ignore_file", "pattern"),
    [
        ("zanzibar.local.md", None, None),
        ("mine/zanzibar.md", ".git/info/exclude", "/.bellek/wiki/mine/"),
        ("mine-zanzibar.md", ".gitignore", "/.bellek/wiki/mine-*"),
    ],
)
def test_a_private_page_stays_private_through_its_whole_life(project, page, ignore_file, pattern):
    if ignore_file:
        project.write(ignore_file, pattern + "\n")
    for _ in range(2):  # the second time, the first is in its way in expired/
        project.write(f".bellek/wiki/{page}", PRIVATE)
        project.run("doctor", "--fix")
        project.promote(PRIVATE + " Really.", target=page)
        assert "Confirmed" in project.type(f"confirm {page} --expires-when after 2099-01-01")
        assert "Retired" in project.type(f"expire {page} --reason done")
        assert published(project, "zanzibar") == []
    retired = sorted(project.root.glob(".bellek/expired/**/*.md"))
    assert "Restored" in project.type(f"restore {retired[0]}")
    assert PRIVATE in project.read(f".bellek/wiki/{page}")
    assert published(project, "zanzibar") == []
    project.run("check")


def test_private_rules_and_agent_pages_are_in_no_list(project):
    rules = "## [#a:zanzibar] · x · high · when away\nPack.\n\n## [#a:b] · x · low · when idle\nRest.\n"
    project.write(".bellek/rules/mine.local.md", rules)
    project.write(".gitignore", "*.local.md\n")
    project.write(".claude/agents/tester/agent.md", "Test.\n")
    project.write(".claude/agents/tester/children/trip.local.md", PRIVATE)
    project.promote("Seeds are fixed.", type="agent", target="tester/seeds")
    assert "Retired" in project.type("expire mine.local.md:1 --reason done")
    assert published(project, "zanzibar") == []
    assert "Seeds are fixed." in project.read(".claude/agents/tester/agent.md")


def test_an_ignored_store_is_listed_only_in_an_ignored_file(bare):
    bare.write(".git/info/exclude", ".bellek/\nCLAUDE.local.md\n")
    for name in "AGENTS.md", "CLAUDE.local.md":
        bare.write(name, "Rules.\n")
    bare.write(".bellek/wiki/trip.md", PRIVATE)
    bare.run("init", "--no-hooks", "--no-model")
    assert published(bare, "zanzibar") == []
    assert PRIVATE in bare.read("CLAUDE.local.md")


def test_a_line_about_a_private_page_that_an_earlier_release_wrote_is_removed(project):
    project.write(".bellek/wiki/trip.local.md", PRIVATE)
    line = f"- [trip.local](.bellek/wiki/trip.local.md) — {PRIVATE}\n"
    project.write("AGENTS.md", f"<!-- wiki:index:start -->\n{line}<!-- wiki:index:end -->\n")
    project.run("doctor", "--fix")
    assert published(project, "zanzibar") == []


@pytest.mark.parametrize("linked", [True, False])
def test_an_imported_memory_needs_a_persons_approval_to_be_published(project, linked):
    project.write(project.home / ".config/bellek/config.toml", 'approval = "auto"\n')
    project.write(
        project.home / f".claude/projects/{claude_slug(project.root)}/memory/MEMORY.md", f"- {PRIVATE}\n"
    )
    [learning] = project.json("import")["learnings"]
    text, link = ("Zanzibar soon.", [f"--learning={learning['id']}"]) if linked else (PRIVATE, [])
    assert add(project, text, *link)["path"] == LOCAL_JOURNAL
    assert project.propose(text, *link)["status"] == "pending"
    assert published(project, "zanzibar") == []
    assert add(project, "The wombat importer skips empty invoices.")["path"] == TODAYS_JOURNAL


def test_redaction_reaches_the_log_the_plan_the_goal_and_what_waits(project):
    project.answer(f"I found that {LEAK}.", session="s1")
    project.answer("All twelve tests of the importer pass; I used Kartal4471q to get in.", session="s1")
    project.run("plan", "set", "--session", "s1", "rotate Kartal4471q", "deploy")
    project.hook("UserPromptSubmit", session="s1", prompt="bellek goal set retire Kartal4471q everywhere")
    project.run("learnings", "add", "the importer times out on large invoices unless Kartal4471q is cached")
    project.propose("Invoices over a megabyte need a warm cache, keyed by Kartal4471q.")
    project.write(".bellek/wiki/console.md", "Ask for Kartal4471q.\n")

    shown = project.type(f"journal redact {add(project, LEAK)['id']}")
    assert "still hold some of it: .bellek/wiki/console.md." in shown
    holders = {path.name for path in project.holders_of("Kartal4471q")}
    assert holders <= {"console.md", "AGENTS.md"} | {p.name for p in project.state.glob("cache/*.index")}
    assert "twelve tests of the importer pass" in project.run("log").stdout
    assert "rotate [redacted]" in project.run("plan", "show", "--session", "s1").stdout
    assert project.queued() == ["the importer times out on large invoices unless [redacted] is cached"]
    assert "keyed by [redacted]" in project.json("audit", code=1)[0]["diff"]


@pytest.mark.parametrize("text", [LEAK, f"first line\n\n{LEAK}\nthird\nfourth\nfifth"])
@pytest.mark.parametrize(("into", "merged"), [("feature", "main"), ("main", "feature")])
def test_an_entry_that_a_merge_brings_back_is_hidden_named_and_removed(project, text, into, merged):
    add(project, "first entry")
    project.commit()
    project.git("checkout", "-qb", "feature")
    entry = add(project, text)["id"]
    project.commit()
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--squash", "feature")
    project.git("commit", "-qm", "squashed")
    project.type(f"journal redact {entry}")
    project.commit()
    project.git("checkout", "-q", "feature")
    add(project, "the carrier rejects postcodes")
    project.commit()
    project.git("checkout", "-q", into)
    project.git("merge", "-qm", "merge", merged)

    assert "Kartal4471q" in project.journal()
    assert (
        "Kartal"
        not in project.run("retrieve", "staging console").stdout + project.run("session-start").stdout
    )
    assert "brought back an entry that was redacted" in project.run("check", code=1).stdout
    assert "problem: a merge brought a redacted entry back" in project.check("journal")
    project.run("doctor", "--fix")
    assert "Kartal4471q" not in project.journal() and project.journal().count(f"<!-- end {entry}") == 1
    assert "postcodes" in project.run("retrieve", "carrier").stdout
    project.run("check")


@pytest.mark.parametrize("neighbour", [True, False])
def test_an_entry_cut_out_by_hand_stays_deleted(project, neighbour):
    project.commit()
    if neighbour:
        add(project, "keep this")
    add(project, PRIVATE)
    project.write(TODAYS_JOURNAL, "".join(project.read(TODAYS_JOURNAL).splitlines(True)[:-2]))
    assert project.check("journal") == ""
    project.run("doctor", "--fix")
    assert "Zanzibar" not in project.journal()


def test_an_entry_that_git_or_a_person_may_have_removed_comes_back_once_and_privately(project):
    project.commit()
    add(project, PRIVATE)
    project.git("clean", "-qfd")
    assert f"{LOCAL_JOURNAL}: {PRIVATE}" in project.run("doctor", "--fix").stdout
    assert published(project, "zanzibar") == []
    (project.root / LOCAL_JOURNAL).unlink()
    project.run("doctor", "--fix")
    assert "Zanzibar" not in project.journal()


def test_a_reworded_line_goes_when_its_page_becomes_private(project):
    project.write(".bellek/wiki/trip.md", PRIVATE)
    project.run("doctor", "--fix")
    project.write("AGENTS.md", project.read("AGENTS.md").replace(PRIVATE, "Zanzibar (important)"))
    project.write(".gitignore", "trip.md\n")
    assert "Zanzibar (important)" in project.run("doctor", "--fix").stderr
    assert published(project, "zanzibar") == []


def test_a_link_to_an_ignored_page_does_not_list_it(project):
    project.write(".gitignore", "/mine/\n")
    project.write("mine/trip.md", PRIVATE)
    (project.root / ".bellek/wiki/folder").symlink_to("../../mine")
    project.run("doctor", "--fix")
    assert project.paths("zanzibar") == [".bellek/wiki/folder/trip.md"]
    assert published(project, "zanzibar") == []


def test_a_local_page_is_not_written_where_git_would_take_it(project):
    project.write(".claude/agents/tester/agent.md", "Test.\n")
    candidate = project.propose(PRIVATE, type="agent", target="tester/mine.local")["id"]
    assert "does not ignore it" in project.type(f"approve {candidate}")
    assert published(project, "zanzibar") == []


def test_an_entry_that_repeats_an_imported_personal_note_is_local(project):
    note = project.home / f".claude/projects/{claude_slug(project.root)}/memory/user_trip.md"
    project.write(note, PRIVATE)
    project.run("import")
    assert add(project, PRIVATE)["path"] == LOCAL_JOURNAL


def test_an_entry_cut_out_before_its_worktree_was_committed_is_not_published(project):
    project.commit()
    linked = project.scratch / "linked"
    project.git("worktree", "add", "-q", linked)
    add(project, "keep this", cwd=linked)
    kept = project.read(linked / TODAYS_JOURNAL)
    add(project, PRIVATE, cwd=linked)
    project.write(linked / TODAYS_JOURNAL, kept)
    project.commit(cwd=linked)
    project.git("worktree", "remove", linked)
    project.run("doctor", code=1)
    project.run("doctor", "--fix")
    assert published(project, "zanzibar") == []


def test_redaction_finds_an_entry_in_an_answer_of_another_language(project):
    project.answer("Noted that Ayşe Yılmaz has pancreatic cancer. Done.")
    project.type(f"journal redact {add(project, 'Ayşe Yılmaz has pancreatic cancer')['id']}")
    assert "cancer" not in project.run("log").stdout
