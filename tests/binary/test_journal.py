"""History is only appended to, merges cleanly, and can be restored or redacted."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

FACT = "the quokka exporter drops gauges at midnight because its buffer is flushed"
QUESTION = "why does the quokka exporter drop gauges?"


def add(project, text, *args, **options):
    return project.json("journal", "add", text, *args, **options)


def test_an_entry_is_recalled_at_once_as_unreviewed(project):
    add(project, "an unrelated entry about invoices")
    add(project, FACT)
    context = project.prompt(QUESTION)
    assert FACT in context and "unreviewed" in context
    assert "invoices" not in context and "<!--" not in context


def test_the_file_is_named_for_the_local_day_and_local_entries_stay_out_of_git(project):
    for zone, hours in ("AAA-14", 14), ("BBB+12", -12):
        project.env["TZ"] = zone
        local = timezone(timedelta(hours=hours))
        before, path, after = datetime.now(local), add(project, "x")["path"], datetime.now(local)
        assert path in (f".bellek/journal/{day:%F}.md" for day in (before, after))
    assert project.git("check-ignore", add(project, "mine", "--local")["path"])


def test_any_text_stays_one_entry(project):
    add(project, "# quokka\n\n## heading\n\n```\nopen fence <!-- end 123 -->\n- item")
    add(project, "the wombat is next")
    [hit] = project.hits("wombat", "--lexical")
    assert "quokka" not in hit["excerpt"]
    assert "- item" in project.hits("quokka")[0]["excerpt"]


def test_fifteen_writers_lose_nothing(project):
    with ThreadPoolExecutor(15) as pool:
        list(pool.map(lambda n: add(project, f"entry number {n}."), range(45)))
    journal = project.journal()
    assert [journal.count(f"entry number {n}.") for n in range(45)] == [1] * 45
    assert journal.count("# ") == 1


def test_two_branches_merge_cleanly(project):
    project.commit()
    for branch in "left", "right":
        project.git("checkout", "-qb", branch, "main")
        add(project, f"{branch} begins\nthe same line\n\nsame 2\nsame 3\n\nsame 4\nthe same end")
        project.promote(
            f"# Use {branch}\n\n- **Context**: same.\n- **Decision**: same.", type="decision", target=None
        )
        project.commit()
    project.git("merge", "-q", "left")
    assert project.journal().count("the same line") == project.journal().count("the same end") == 2
    assert project.read(".bellek/decisions.md").count("- **Context**: same.\n- **Decision**: same.") == 2
    project.run("check", "--base", "left")


def test_an_entry_lost_with_its_worktree_is_restored_but_a_committed_one_is_not(project):
    project.commit()
    linked = project.scratch / "linked"
    project.git("worktree", "add", "-q", linked)
    add(project, "safe on its branch", cwd=linked)
    project.commit(cwd=linked)
    add(project, FACT, cwd=linked)
    assert project.check("journal") == ""
    project.git("worktree", "remove", "--force", linked)
    assert "1 entry was lost" in project.check("journal")
    for _ in range(2):
        project.run("doctor", "--fix")
    assert project.journal().count(FACT) == 1
    assert "safe on its branch" not in project.journal()


def test_redaction_leaves_a_stub_and_no_trace(project):
    leak = "the quokka exporter logs in as zanzibarfluke on the staging host"
    learning = project.json("learnings", "add", leak)["id"]
    entry = add(project, leak, "--learning", learning)
    add(project, "the wombat stays")
    assert "zanzibarfluke" in project.prompt("how does the quokka exporter log in on staging?")
    project.propose(leak, learning=learning)
    project.type(f"reject {project.propose(leak, target='other')['id']} —reason secret")
    assert project.journal().count("zanzibarfluke") == 2
    project.run("retrieve", "index")
    project.run("report")
    assert "zanzibarfluke" in project.run("retrieve", "quokka").stdout
    project.run("journal", "redact", entry["id"], code=1)

    project.at_terminal("journal", "redact", entry["id"])
    assert f"[{entry['id']}] [redacted by a person on 20" in project.journal()
    project.run("doctor", "--fix")
    assert "the wombat stays" in project.journal()
    assert project.holders_of("zanzibarfluk") == []


def test_check_allows_appending_and_redacting_but_not_editing(project):
    page = project.write(".bellek/journal/2026-01-01.md", "# 2026-01-01\n\n- a: first\n- b: second\n")
    project.commit()
    page.write_text(page.read_text() + "- c: third\n")
    assert "Redacted" in project.type("journal redact 2026-01-01.md:3")
    project.run("check", "--base", "HEAD")
    page.write_text(page.read_text().replace("second", "second, reworded"))
    assert (
        ".bellek/journal/2026-01-01.md:4: an entry was edited"
        in project.run("check", "--base", "HEAD", code=1).stdout
    )
    assert "names no commit" in project.run("check", "--base", "nowhere", code=1).stderr


def test_a_local_entry_is_private_in_a_store_that_init_never_saw(bare):
    bare.write(".atl/wiki/a.md", "Text.")
    assert bare.git("check-ignore", add(bare, "mine", "--local")["path"])
