"""Importing what other tools remembered, and init's offer to."""

import json
import subprocess

import pytest
from conftest import BELLEK, TOKEN, claude_slug

DECISIONS = """# Kararlar

Bu dosya kararları tutar.

## [2026-03-01] Kuyruk için Redis
- **Bağlam**: İşler kayboluyor.
- **Karar**: Redis Streams.
- **Sonuçlar**: Yeni servis.

## [2026-04-02] Money in cents
- **Context**: Rounding errors.
- **Decision**: Integers only.
"""
ATL = [
    {
        "id": "a",
        "channel": "learning",
        "payload": "Exports run at 02:00.",
        "enqueued_at": "2026-05-01T10:00:00Z",
    },
    {"id": "b", "channel": "profile-fact", "payload": "Has a cat.", "enqueued_at": "2026-05-01T10:00:00Z"},
]


@pytest.fixture(autouse=True)
def by_words_alone(bare):
    bare.without_model()


def claude_memory(project, folder=".claude"):
    return project.home / folder / "projects" / claude_slug(project.root) / "memory"


def note(text, kind="project"):
    return f"---\nname: a note\ndescription: {text[:20]}\nmetadata:\n  type: {kind}\n---\n{text}\n"


def remember_everywhere(project):
    folder = claude_memory(project)
    project.write(folder / "MEMORY.md", "- [Deploys](deploy_order.md) — order\n\n## Build\n- Use pnpm.\n")
    project.write(folder / "deploy_order.md", note("Deploy workers before the API."))
    project.write(folder / "role.md", note("The user is new to Rust.", "user"))
    for name, root, fact in (
        ("ours", project.root, "Staging resets nightly."),
        ("other", "/else", "Not ours."),
    ):
        project.write(project.home / f".gemini/tmp/{name}/.project_root", str(root))
        project.write(project.home / f".gemini/tmp/{name}/memory/MEMORY.md", f"- {fact}\n")
    project.write(project.home / ".gemini/GEMINI.md", "## Gemini Added Memories\n- I like tea.\n")
    project.write(
        "GEMINI.md", "Be brief.\n\n## Gemini Added Memories\n- Port 8081 taken.\n\n## Style\n- Tabs.\n"
    )
    project.write(".mimori/memory.md", "# Memory\n\n- Never log card numbers.\n")
    project.write(".mimori/decisions.md", DECISIONS)
    project.write(".mimori/tasks.md", "- [ ] Tidy up\n")


def sources(result):
    return [item["source"] for item in result["candidates"] + result["learnings"]]


def test_each_source_becomes_a_candidate_or_a_learning_and_is_left_alone(project):
    remember_everywhere(project)
    before = {path: data for path, data in project.files().items() if project.state not in path.parents}
    result = project.json("import", stdin=json.dumps(ATL))
    assert [(item["type"], item["source"]) for item in result["candidates"]] == [
        ("knowledge", "Claude Code memory/deploy_order.md"),
        ("knowledge", "Claude Code memory/role.md"),
        ("invariant", "GEMINI.md:4"),
        ("decision", ".mimori/decisions.md:5, of 2026-03-01"),
        ("decision", ".mimori/decisions.md:10, of 2026-04-02"),
        ("invariant", ".mimori/memory.md:3"),
    ]
    assert [(item["payload"], item["source"]) for item in project.json("learnings", "peek")] == [
        ("Build: Use pnpm.", "Claude Code memory/MEMORY.md:4"),
        ("Staging resets nightly.", "Gemini CLI memory/MEMORY.md:1"),
        ("Exports run at 02:00.", "atl queue, of 2026-05-01"),
    ]
    assert [item["findings"] for item in project.json("candidates")] == [[]] * 6
    assert {
        path: data for path, data in project.files().items() if project.state not in path.parents
    } == before


def test_nothing_comes_twice_whatever_became_of_it(project):
    remember_everywhere(project)
    first = project.json("import", stdin=json.dumps(ATL))
    assert sources(project.json("import", stdin=json.dumps(ATL))) == []
    rejected, *others = (item["id"] for item in first["candidates"])
    project.type(f"reject {rejected} --reason one-off")
    project.type("approve " + " ".join(others))
    project.run("learnings", "ack", *(item["id"] for item in first["learnings"]))
    assert "] Kuyruk için Redis" in project.read(".bellek/decisions.md")
    assert "- **Karar**: Redis Streams." in project.read(".bellek/decisions.md")
    assert "- Never log card numbers." in project.read(".bellek/memory.md")
    project.write(".mimori/memory.md", "# Memory\r\n\r\n\r\n* Never log\r\n  card numbers.\r\n")
    assert "9 had been imported before" in project.run("import", stdin=json.dumps(ATL)).stdout
    assert project.json("candidates") == [] and project.queued() == []


def test_an_edited_note_replaces_its_candidate_and_later_updates_its_page(project):
    project.write(".bellek/wiki/deploys.md", "The team's own page.\n")
    for day in "Monday", "Tuesday":
        project.write(claude_memory(project) / "deploys.md", note(f"Deploy on {day}."))
        project.run("import")
    (candidate,) = project.json("candidates")
    assert candidate["path"] == ".bellek/wiki/deploys-2.md"
    project.type(f"approve {candidate['id']}")
    project.write(claude_memory(project) / "deploys.md", note("Deploy on Friday."))
    project.run("import")
    (update,) = project.json("audit", code=None)
    assert "-Deploy on Tuesday." in update["diff"] and "+Deploy on Friday." in update["diff"]


def test_nothing_is_approved_automatically(project):
    project.write(project.home / ".config/bellek/config.toml", 'approval = "auto"\n')
    remember_everywhere(project)
    project.write(".mimori/caching.md", "The cache is per tenant.\n")
    project.run("import")
    assert len(project.json("candidates")) == 7
    assert list(project.root.glob(".bellek/wiki/*.md")) == []


@pytest.mark.parametrize("decision", ["approve {}", "reject {} --reason one-off"])
@pytest.mark.parametrize(
    "fields", ["metadata:\n  type: user\n---", "a: b: [\ntype: 'user'\n---", "type: user\n"]
)
def test_a_personal_memory_never_reaches_git(project, fields, decision):
    project.write(claude_memory(project) / "role.md", f"---\n{fields}\nKeeps bees.\n")
    (candidate,) = project.json("import")["candidates"]
    assert candidate["personal"] and candidate["path"].startswith(str(project.home))
    project.type(decision.format(candidate["id"]))
    assert project.json("candidates") == []
    project.commit()
    assert project.git("grep", "-il", "bees", code=1) == ""


def test_secrets_are_redacted(project):
    source = project.write(claude_memory(project) / "ci.md", note(f"The runner uses this token: {TOKEN}"))
    done = project.run("import", stdin=json.dumps([{"payload": f"Use {TOKEN}"}]))
    assert TOKEN not in done.stdout + done.stderr
    assert project.holders_of(TOKEN) == [source]
    assert project.queued() == ["Use [redacted]"]


def test_a_dry_run_lists_the_same_and_writes_nothing(project):
    remember_everywhere(project)
    before = project.files()
    listed = project.json("import", "--dry-run")
    assert "Would import 6 candidates and 2 learnings" in project.run("import", "--dry-run").stdout
    assert project.files() == before
    assert project.json("import") == listed


def test_untidy_files_are_read_and_a_bad_one_stops_no_other(project):
    folder = claude_memory(project)
    project.write(folder / "Şifre Notu.MD", "\ufeff" + note("Şifre 90 gün geçerli.").replace("\n", "\r\n"))
    project.write(folder / "broken.md", "---\ndescription: Tests: slow [\n---\nRun them in parallel.\n")
    project.write(folder / "blank.md", "\n")
    project.write(folder / "huge.md", "x" * (2 << 20))
    project.write(folder / "latin.md", "Çay saati".encode("iso-8859-9"))
    project.write(".mimori/decisions.md", "\ufeff" + DECISIONS.replace("\n", "\r\n"))
    result = project.json("import", code=1)
    assert [item["path"] for item in result["candidates"]] == [
        ".bellek/wiki/broken.md",
        ".bellek/wiki/sifre-notu.md",
        *[".bellek/decisions.md"] * 2,
    ]
    huge, latin = result["faults"]
    assert "huge.md" in huge and "limit" in huge and "latin.md" in latin and "UTF-8" in latin
    diffs = "".join(item["diff"] for item in project.json("audit", code=None))
    assert "\r" not in diffs and "Tests: slow [" in diffs


def test_a_worktree_gets_the_main_checkouts_memory_from_the_configured_folder(project):
    project.env["CLAUDE_CONFIG_DIR"] = str(project.home / "work")
    project.write(claude_memory(project, "work") / "ours.md", note("Ours."))
    project.write(str(claude_memory(project, "work").parent) + "-two/memory/other.md", note("A sibling's."))
    project.commit()
    project.git("worktree", "add", "-q", project.scratch / "second")
    assert sources(project.json("import", cwd=project.scratch / "second")) == ["Claude Code memory/ours.md"]
    assert sources(project.json("import")) == []


def test_a_long_path_is_found_by_its_start_and_gemini_by_its_list_of_projects(project):
    project.root = project.root.rename(project.scratch / ("long name " * 22))
    slug = claude_memory(project).parent
    project.write(slug.with_name(slug.name[:200] + "-1x2y3z") / "memory/ours.md", note("Ours."))
    project.write(
        project.home / ".gemini/projects.json", json.dumps({"projects": {str(project.root): "long"}})
    )
    project.write(project.home / ".gemini/tmp/long/memory/setup.md", "Run make first.\n")
    assert sources(project.json("import")) == ["Claude Code memory/ours.md", "Gemini CLI memory/setup.md"]


def test_only_the_user_can_point_it_outside_the_project(project):
    private = project.write(project.home / "elsewhere/private.md", "## Gemini Added Memories\n- Private.\n")
    setting = json.dumps({"autoMemoryDirectory": "~/elsewhere"})
    project.write(".claude/settings.local.json", setting)
    (project.root / ".mimori").mkdir()
    for link in ".mimori/memory.md", "GEMINI.md":
        (project.root / link).symlink_to(private)
    done = project.run("import", code=None)
    assert "Nothing to import" in done.stdout and "leads out of the project" in done.stderr
    project.write(project.home / ".claude/settings.json", setting)
    assert sources(project.json("import", code=None)) == ["Claude Code memory/private.md"]


def test_atls_queue_comes_from_a_file_or_standard_input(project):
    project.write("queue.json", "\ufeff" + json.dumps(ATL))
    assert "left out 1 item" in project.run("import", "queue.json").stderr
    done = project.run("import", "-", stdin=json.dumps([7, {"payload": "Second."}]), code=1)
    assert "item 1 has no payload" in done.stderr
    assert project.queued() == ["Exports run at 02:00.", "Second."]
    assert "Nothing to import" in project.run("import", stdin="null\n").stdout
    assert "atl learnings peek --json" in project.run("import", stdin="no pending items\n", code=1).stderr
    assert "absent.json" in project.run("import", "absent.json", code=1).stderr


def test_an_input_that_stays_open_and_silent_does_not_hold_it(project):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([BELLEK, "import"], cwd=project.root, env=project.env, **pipes) as running:
        assert running.wait(timeout=60) == 0


def test_init_offers_it_until_it_is_done(project):
    remember_everywhere(project)
    offer = "3 from Claude Code, 2 from Gemini CLI, 3 from mimori. `bellek import`"
    assert offer in project.run("init", "--no-hooks", "--no-model").stdout
    assert project.json("candidates") == []
    project.run("import")
    assert "import" not in project.run("init", "--no-hooks", "--no-model").stdout


@pytest.mark.parametrize(
    ("command", "store", "warns"),
    [
        ("atl retrieve", ".atl", True),
        ("atl tick --throttle=10m", ".atl", False),
        ("atl retrieve", ".bellek", False),
    ],
)
def test_init_warns_if_atl_would_inject_the_same_pages(bare, command, store, warns):
    hooks = {"UserPromptSubmit": [{"hooks": [{"type": "command", "command": command}]}]}
    bare.write(bare.home / ".claude/settings.json", json.dumps({"hooks": hooks}))
    bare.write(f"{store}/wiki/exports.md", "Exports run at 02:00.\n")
    done = bare.run("init", "--no-hooks", "--no-model")
    assert ("take `atl retrieve` out of ~/.claude/settings.json" in done.stderr) == warns
    assert "atl learnings peek --json | bellek import" in done.stdout
