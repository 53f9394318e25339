"""What has ceased to be true is not given as truth."""

import shutil

import pytest

PAGE = ".bellek/wiki/retries.md"
FACT = "Failed label requests are retried three times."
QUESTION = "how many times are failed label requests retried?"


def write_page(project, condition, key="expires_when"):
    project.write(PAGE, f'---\n{key}: "{condition}"\n---\n{FACT}\n')


def stale(project, **options):
    return project.hits(QUESTION, **options)[0].get("stale")


@pytest.mark.parametrize(
    ("opening", "status"),
    [
        ("# 2. Retries\n\n## Status\n\nSuperseded by [5](0005.md)\n\n## Decision", "superseded"),
        ("---\nstatus: Rejected\n---\n# Retries", "rejected"),
        ("# Retries\n\n* **Status:** deprecated", "deprecated"),
        ("# Retries\n\n## Status\n\nAccepted\n\nSupersedes [1](0001.md)\n\n## Decision", None),
    ],
)
def test_a_closed_decision_is_never_offered_and_is_marked_when_asked_for(project, opening, status):
    project.write("docs/adr/0002.md", f"{opening}\n\n{FACT}\n")
    assert project.hits(QUESTION)[0].get("outcome") == status
    assert (FACT in project.prompt(QUESTION)) == (status is None)
    assert any("covered" in finding for finding in project.propose(FACT)["findings"]) == (status is None)
    assert "0 stale notes" in project.check("learning")


def test_a_closed_page_is_marked_in_the_index_block_and_comes_with_no_file(project):
    project.write(PAGE, f"---\nstatus: deprecated\npaths: a.py\n---\n{FACT}\n")
    project.run("doctor", "--fix")
    assert f"— (deprecated) {FACT}" in project.read("AGENTS.md")
    read = {"tool_name": "Read", "tool_input": {"file_path": str(project.write("a.py", ""))}}
    assert project.hook("PostToolUse", **read)["context"] == ""


def test_a_page_written_by_hand_goes_stale_with_the_file_that_it_watches(project):
    project.write("a.py", "RETRIES = 3\n")
    write_page(project, "changed a.py")
    project.run("retrieve", "index")
    assert "stale" not in project.prompt(QUESTION)
    assert "has no fingerprint" in project.run("check", code=None).stdout
    project.commit()
    project.write("a.py", "RETRIES = 9\n")
    assert "stale: a.py changed after this was written" in project.prompt(QUESTION)
    project.commit()
    shutil.rmtree(project.state)  # as in another clone
    assert stale(project) == "a.py changed after this was written"
    project.write(PAGE, project.read(PAGE).replace("three", "nine"))
    assert stale(project) is None
    assert "Confirmed" in project.type("confirm retries")
    assert "fingerprint: h" in project.read(PAGE)


def test_a_candidate_keeps_what_it_watched_when_it_was_proposed(project):
    watched = project.write("a.py", "RETRIES = 3\n")
    candidate = project.propose(FACT, target="retries", expires_when="changed a.py")
    assert candidate["findings"] == []
    watched.write_text("RETRIES = 9\n")
    assert "not as it was when this was proposed" in project.run("audit", code=1).stdout
    watched.unlink()  # as on a branch that does not have it yet
    project.type(f"approve {candidate['id']}")
    watched.write_text("RETRIES = 3\n")
    assert stale(project) is None
    watched.write_text("RETRIES = 9\n")
    assert stale(project) == "a.py changed after this was approved"


@pytest.mark.parametrize("key", ["expires_when", "Expires-When", "expires"])
def test_a_condition_in_plain_words_comes_true(project, key):
    write_page(project, "14 Mart 2020'den sonra", key)
    assert stale(project) == "it was to hold until 2020-03-14"
    project.write("src/orders.py", "1\n")
    write_page(project, "when src/orders.py changes", key)
    assert stale(project) is None
    project.write("src/orders.py", "2\n")
    assert stale(project) == "src/orders.py changed after this was written"


@pytest.mark.parametrize(
    ("condition", "doubt"),
    [
        ("when someone rewrites src/orders.py in Go", "write `changed PATH`"),
        ("some weeks after 14 March 2027", "write `after YYYY-MM-DD`"),
        ("2020 sonunda", "write `after YYYY-MM-DD`"),
        ("changed src", "src is a folder"),
    ],
)
def test_a_condition_that_can_never_come_true_is_named(project, condition, doubt):
    project.write("src/orders.py", "1\n")
    write_page(project, condition)
    assert doubt in project.run("check", code=None).stdout and doubt in project.check("page")
    assert any(
        f.startswith("expires_when") for f in project.propose("Other.", expires_when=condition)["findings"]
    )


def decided(project):
    rows = project.run("session-start").stdout.splitlines()
    return [row.split()[-1] for row in rows if row.startswith("Decided")]


@pytest.mark.parametrize("order", [sorted, lambda numbers: sorted(numbers, reverse=True)])
@pytest.mark.parametrize(
    "heading",
    [
        "[2020-03-{n:02}] Use d{n}",
        "{n} Mart 2020: Use d{n}",
        "Use d{n}\nDate: {n}.3.2020",
        "ADR-{n}: Use d{n}",
    ],
)
def test_the_latest_decisions_are_briefed_in_whatever_order_they_are_kept(project, order, heading):
    entries = [f"## {heading.format(n=n)}\n\n{'Context. ' * 200}\n\n" for n in order(range(1, 29))]
    project.write(".bellek/decisions.md", "# Decisions\n\n" + "".join(entries))
    assert decided(project) == ["d28", "d27", "d26"]
    project.promote("# Use new\n\nContext.", type="decision", target=None)
    assert decided(project) == ["new", "d28", "d27"]


def test_a_superseded_entry_of_decisions_is_not_briefed(project):
    entries = "## [2020-01-01] Use a\nWhy.\n\n## [2020-01-02] Use b\n- **Status**: superseded by c\n"
    project.write(".bellek/decisions.md", entries)
    assert decided(project) == ["a"]


def test_decisions_dated_by_month_are_briefed_latest_first(project):
    project.write(
        ".bellek/decisions.md",
        "## 2020-05 Use c\nA.\n\n## Nisan 2020: Use b\nA.\n\n## March 2020 Use a\nA.\n",
    )
    assert decided(project) == ["c", "b", "a"]


def test_a_stale_decision_is_marked_in_the_briefing(project):
    project.write("a.py", "1\n")
    project.promote("# Use a\n\nWhy.", type="decision", target=None, expires_when="changed a.py")
    project.write("a.py", "2\n")
    assert "Decided (stale): " in project.run("session-start").stdout


def test_a_deprecated_file_of_rules_opens_none(project):
    rule = "## [#a:b] · proven · high · when it rains\npaths: a.py\nWait.\n"
    project.write(".bellek/rules/a.md", f"---\nstatus: deprecated\n---\n{rule}")
    project.run("doctor", "--fix")
    assert "Wait." not in project.run("rule", "--for", "a.py", code=None).stdout
    assert "a:b" not in project.read("AGENTS.md")


def test_no_successor_is_no_reason_to_be_stale(project):
    write_page(project, "N/A", "superseded_by")
    assert stale(project) is None


def test_an_update_that_leaves_a_contrary_summary_is_named(project):
    project.write(PAGE, f"---\nsummary: Failed label requests are retried 3 times\n---\n{FACT}\n")
    findings = project.propose("Failed label requests are retried 5 times.", target="retries")["findings"]
    assert any("summary still says" in finding for finding in findings)
