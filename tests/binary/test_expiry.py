"""A page whose condition comes true is marked, and can be confirmed, updated or retired."""

import sys

import pytest

FACT = "The quokka exporter listens on port 9101 and flushes its gauges every minute."
QUESTION = "which port does the quokka exporter listen on?"
PAGE = ".bellek/wiki/quokka.md"


def is_marked_stale(project):
    marks = {
        "stale" in project.prompt(QUESTION),
        "stale" in project.hits(QUESTION)[0],
        "stale" in project.hook("SessionStart", source="startup")["context"],
        "warning: stale" in project.run("check").stdout,
        "stale" in project.json("why", PAGE),
        "is stale" in project.type("review"),
    }
    assert len(marks) == 1
    return marks.pop()


def test_a_changed_file_marks_the_page_in_every_clone_until_it_is_confirmed(project):
    project.write("src/port.txt", "9101\n")
    project.promote(FACT, expires_when="changed src/port.txt")
    project.commit()
    project.git("clone", "-q", project.root, project.scratch / "clone")
    project.root = project.scratch / "clone"
    project.write("src/port.txt", "9101\r\n")
    assert not is_marked_stale(project)
    project.write("src/port.txt", "9101 # still\n")
    assert is_marked_stale(project)
    assert "Confirmed" in project.type("confirm quokka")
    assert not is_marked_stale(project)


def test_a_file_that_is_gone_needs_a_new_condition(project):
    watched = project.write("src/port.txt", "9101\n")
    project.promote(FACT, expires_when="gone src/port.txt")
    watched.write_text("other")
    assert not is_marked_stale(project)
    watched.unlink()
    assert is_marked_stale(project)
    project.at_terminal("review", keys="c\nafter 2099-01-01\n")
    assert project.json("why", PAGE)["expires_when"] == "after 2099-01-01"


@pytest.mark.parametrize(
    ("field", "stale"),
    [
        ("expires_when: after 2020-01-01", True),
        ("expires_when: After 1 Mart 2020", True),
        ("superseded_by: other", True),
        ("expires_when: after 2099-01-01", False),
        ("expires_when: after the migration", False),
    ],
)
def test_dates_successors_and_prose(project, field, stale):
    project.write(PAGE, f"---\n{field}\n---\n{FACT}\n")
    project.run("doctor", "--fix")
    assert is_marked_stale(project) == stale


def test_one_invariant_can_go_stale_alone(project):
    project.write("port.txt", "1")
    project.promote("Money: cents.", type="invariant")
    project.promote("Port: 9101.", type="invariant", expires_when="changed port.txt")
    project.write("port.txt", "2")
    assert (
        project.run("check").stdout
        == ".bellek/memory.md:3: warning: stale: port.txt changed after this was approved\n"
    )
    project.type("confirm memory")
    assert project.run("check").stdout == ""


def test_review_can_update_a_stale_page(project):
    project.write(PAGE, f"---\nexpires_when: after 2020-01-01\n---\n{FACT}\n")
    project.env["EDITOR"] = f"{sys.executable} -c \"import sys; open(sys.argv[1], 'a').write('Checked.')\""
    project.at_terminal("review", keys="u\n")
    assert project.read(PAGE).endswith("Checked.")
    assert not is_marked_stale(project)


def test_expire_and_restore(project):
    project.promote(FACT)
    project.promote("Metrics are pushed.", target="push")
    before = project.read(PAGE)
    project.at_terminal("expire", "quokka", "--reason", "moved: to push", "--superseded-by", "push")
    assert "9101" not in project.prompt(QUESTION)
    assert not any("quokka" in path for path in project.paths(QUESTION))
    assert project.paths(QUESTION, "--expired")[0] == ".bellek/expired/quokka.md"
    assert "quokka" not in project.read("AGENTS.md")
    why = project.json("why", "quokka")
    assert (why["expired_reason"], why["superseded_by"]) == ("moved: to push", ".bellek/wiki/push.md")
    assert [entry["outcome"] for entry in why["history"]] == ["promoted", "expired"]
    project.at_terminal("restore", PAGE)
    assert project.read(PAGE) == before
    assert PAGE in project.read("AGENTS.md")


def test_a_name_that_expires_twice_loses_neither_text(project):
    for text in "First.", "Second.":
        project.write(PAGE, text)
        project.type("expire quokka --reason old")
    project.type("restore quokka-2")
    assert project.read(PAGE) == "Second."
    assert "exists again" in project.type("restore expired/quokka.md")
    assert project.read(".bellek/expired/quokka.md").endswith("First.")


def test_a_stale_invariant_is_marked_for_subagents_and_can_retire_and_return(project):
    project.promote("Ids: ULID.", type="invariant", expires_when="after 2020-01-01")
    project.promote("Money: cents.", type="invariant")
    briefing = project.hook("SubagentStart", agent_id="a", agent_type="Explore")["context"]
    assert "- Ids: ULID. (stale)\n- Money: cents.\n" in briefing
    project.at_terminal("review", keys="x\nnow UUID\n")
    assert "ULID" not in project.read(".bellek/memory.md")
    project.type("restore " + project.paths("ULID", "--expired", "--kind", "truth")[0])
    assert "ULID" in project.read(".bellek/memory.md").splitlines()[-1]


def test_a_symbol_is_stale_only_when_its_own_code_changes(project):
    source = "def refresh(token):\n    return token + 1\n\ndef other():\n    pass\n"
    project.write("src/auth.py", source)
    project.promote(FACT, expires_when="changed src/auth.py#refresh")
    project.write(
        "src/auth.py", "import os\n" + source.replace("pass", "return 2").replace("+ 1", "+1  # why")
    )
    assert not is_marked_stale(project)
    for changed in source.replace("+ 1", "+ 2"), source.replace("refresh", "renew"):
        project.write("src/auth.py", changed)
        assert is_marked_stale(project)


def test_a_line_retires_one_rule_and_leaves_its_neighbours_in_force(project):
    rules = "".join(f"## [#db:{key}] · seen · high · before a change\nMind the {key}.\n\n" for key in "ab")
    project.write(".bellek/rules/db.md", f"---\npaths: db/\n---\n{rules}")

    def in_force():
        return [rule["key"] for rule in project.json("rule", "--for", "db/x.sql")]

    retired = project.type("expire rules/db.md:8 --reason old").split("bellek restore ")[1]
    assert in_force() == ["db:a"]
    assert "Restored" in project.type(f"restore {retired}")
    assert in_force() == ["db:a", "db:b"]


def test_stale_invariants_are_decided_one_by_one(project):
    for name in "ab", "cd", "ef":
        watched = project.write(name, "1")
        project.promote(f"Keep {name} small.", type="invariant", expires_when=f"changed {name}")
        watched.write_text("2")
    assert "Confirmed" in project.type("confirm memory.md:2 --expires-when after 2099-01-01")
    assert project.read(".bellek/memory.md").count("2099") == 1
    project.at_terminal("review", keys="x\nold\nx\nold\n")
    assert [name for name in ("ab", "cd", "ef") if f"Keep {name}" in project.read(".bellek/memory.md")] == [
        "ab"
    ]
