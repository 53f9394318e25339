"""The report: its data, where it is written, and what Chromium makes of it."""

import re
import shutil
import sqlite3
from pathlib import Path

import pytest
from browser import Browser
from conftest import TOKEN

MARKUP = "<script>alert(1)</script></svg></pre>\"'&amp;<img src=x onerror=alert(1)>{{agents}}"
NAME = "<script>\"'><img src=x>"  # a file's name cannot hold a slash


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium = Browser(tmp_path_factory.mktemp("profile"))
    yield chromium
    chromium.close()


@pytest.fixture
def busy(shop):
    """A project with something for each part of the report."""
    for folder in "src", "tests":  # the example's own code would be in the picture
        shutil.rmtree(shop.root / folder)
    shop.write("web/views.py", "from billing.tax import rate\nfrom db.rows import load\n")
    shop.write("billing/tax.py", "from db.rows import load\n\nrate = 20\n")
    shop.write("db/rows.py", "def load():\n    return []\n")
    shop.write(
        ".bellek/wiki/rates.md", "---\npaths: billing/**\nexpires_when: after 2020-01-01\n---\nFlat.\n"
    )
    shop.write(
        ".bellek/rules/db.md", "## [#db:rows] · proven · high · before a query\npaths: db/**\nPage it.\n"
    )
    shop.write(".claude/agents/reviewer.md", "---\nname: reviewer\nchecked_by: a human gate\n---\nReview.\n")
    shop.write(".claude/agents/writer.md", "---\nname: writer\n---\nWrite.\n")
    shop.commit()
    shop.write("db/rows.py", "def load():\n    return [1]\n")
    shop.commit()
    shop.propose("The quokka exporter maybe runs on Tuesdays.\n")
    shop.type("expire release --reason 'we ship from CI'")
    assert "token-refresh" in shop.prompt("why does the token refresh fail?", session="s")
    page = str(shop.root / ".bellek/wiki/token-refresh.md")
    shop.hook("PostToolUse", session="s", tool_name="Read", tool_input={"file_path": page})
    assert shop.prompt("thanks, go on") == ""
    return shop


def show(browser, project, **view):
    path = Path(project.json("report")["path"])
    browser.open(path, **view)
    assert browser.complaints() == []
    assert browser.requests() == [path.as_uri()]
    assert browser.value("document.documentElement.scrollWidth <= innerWidth")
    return path


def brightness(colour):
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


def test_the_data_says_where_the_churn_the_notes_and_the_rules_are(busy):
    data = busy.json("report")
    billing, db, web = data["modules"]
    assert [module["path"] for module in data["modules"]] == ["billing", "db", "web"]
    assert (billing["notes"], billing["rules"], billing["commits"]) == ([".bellek/wiki/rates.md"], [], 1)
    assert (db["notes"], db["rules"], db["commits"], db["lines"]) == ([], ["db:rows"], 2, 2)
    assert web["imports"] == [{"to": 0, "count": 1}, {"to": 1, "count": 1}]
    assert [page["path"] for page in data["stale"]] == [".bellek/wiki/rates.md"]
    unopened = [page["path"] for page in data["unopened"]]
    assert ".bellek/wiki/backups.md" in unopened and ".bellek/wiki/token-refresh.md" not in unopened
    assert len(data["days"]) == 30
    assert [sum(day[key] for day in data["days"]) for key in ("prompts", "recalled", "opened")] == [2, 1, 1]


def test_it_looks_right_in_both_schemes_and_on_a_phone(busy, browser):
    for scheme, width in ("light", 1200), ("dark", 1200), ("light", 360), ("dark", 360):
        show(browser, busy, scheme=scheme, width=width)
        paper, ink = browser.each("body", "[getComputedStyle(e).backgroundColor, getComputedStyle(e).color]")[
            0
        ]
        light, dark = (paper, ink) if scheme == "light" else (ink, paper)
        assert brightness(light) > 200 and brightness(dark) < 60
        picture = "#desktop" if width > 720 else "#phone"
        billing, db, web = browser.each(f"{picture} .box", "e.getBoundingClientRect().toJSON()")
        assert web["bottom"] < billing["top"] < billing["bottom"] < db["top"] and db["width"] > 90
        for section, words in {
            "#candidates": [
                "+The quokka exporter maybe runs on Tuesdays.",
                "hedging: maybe",
                "bellek approve",
            ],
            "#pages": ["rates.md", "backups.md", "we ship from CI"],
            "#recall": ["2 prompts", "1 got a note", "1 page then opened"],
            "#agents": ["reviewer", "a human gate", "nothing checks it"],
        }.items():
            assert [word for word in words if word not in browser.visible_text(section)] == []


def test_pointing_at_a_module_shows_all_of_its_imports(busy, browser):
    show(browser, busy)
    assert browser.each("#desktop .f2.t1", "getComputedStyle(e).opacity") == [
        "0"
    ]  # the way over billing implies it
    browser.point_at("#desktop .n2")
    assert browser.each("#desktop .f2", "getComputedStyle(e).opacity") == ["1", "1"]


def test_an_empty_store_says_so_in_each_part(project, browser):
    show(browser, project)
    text = browser.visible_text("main")
    for words in "no source code", "No prompt", "No candidate", "No page is stale", "No agent":
        assert words in text


def test_every_text_stays_text_and_holds_no_secret(project, browser):
    project.without_model()
    project.write(f"{NAME}</svg>/a.py", "x = 1\n")
    project.write(f"{TOKEN}/a.py", "x = 1\n")
    project.write(
        f".bellek/wiki/{NAME}.md", "---\npaths: '**/*.py'\nexpires_when: after 2020-01-01\n---\nOld.\n"
    )
    project.write(f".bellek/expired/{NAME}.md", f"---\nexpired_reason: |\n  {MARKUP} {TOKEN}\n---\nGone.\n")
    project.write(f".claude/agents/{NAME}.md", f"---\nchecked_by: |\n  {MARKUP} {TOKEN}\n---\nAn agent.\n")
    project.propose(f"{MARKUP} {TOKEN}\n", source=MARKUP, evidence="<b>/missing.py")
    project.propose("I like short answers.\n", "--user", target="taste")
    page = show(browser, project).read_text()
    assert TOKEN[:12] not in page and TOKEN[-12:] not in page and str(project.scratch) not in page
    assert browser.each("script, img, [onerror], .findings b", "e.tagName") == []
    assert any(f"{NAME}</svg>" in title for title in browser.each("#desktop title", "e.textContent"))
    assert browser.visible_text("#candidates").count(MARKUP) >= 2
    for section in "#pages", "#agents":
        assert NAME in browser.visible_text(section) and MARKUP in browser.visible_text(section)


def test_the_policy_stops_a_script_that_got_in(project, browser):
    path = Path(project.json("report")["path"])
    path.write_text(path.read_text().replace("<main>", "<main><script>document.title = 'ran'</script>"))
    browser.open(path)
    assert browser.value("document.title") == "project · bellek report"
    assert "Content Security Policy" in str(browser.complaints())


def test_a_large_project_gives_thirty_boxes_that_do_not_overlap(project, browser):
    project.without_model()
    for number in range(200):
        imports = "".join(f"import lib.part{(number * step + 1) % 200}.code\n" for step in (1, 3, 7))
        project.write(f"lib/part{number}/code.py", imports + "x = 1\n" * number)
    for number in range(1200):
        project.write(f".bellek/wiki/page-{number}.md", f"Note {number} on lib/part{number % 200}/code.py.\n")
    path = show(browser, project)
    boxes = browser.each("#desktop .box", "e.getBoundingClientRect().toJSON()")
    assert len(boxes) == 30
    for at, one in enumerate(boxes):
        assert all(
            abs(one["x"] - b["x"]) > b["width"] or abs(one["y"] - b["y"]) > b["height"] for b in boxes[:at]
        )
    assert "lists all 1200" in browser.visible_text("#pages")
    first = path.read_text()
    data = project.json("report")
    assert sum(module["files"] for module in data["modules"]) == 200
    assert path.read_text().partition("<main>")[2] == first.partition("<main>")[2]


def test_a_package_is_one_module_and_its_tests_add_nothing_to_it(project):
    project.write("packages/cart/src/cart.py", "x = 1\n")
    project.write("packages/cart/tests/test_cart.py", "import tools.seed\n\nx = 1\n")
    project.write("tools/seed.py", "x = 1\n")
    project.write("tests/test_all.py", "import tools.seed\n")
    modules = project.json("report")["modules"]
    assert [(m["path"], m["lines"], len(m["imports"])) for m in modules] == [
        ("packages/cart", 1, 0),
        ("tests", 1, 1),
        ("tools", 1, 0),
    ]


def test_by_default_it_is_private_and_out_of_gits_sight(project):
    project.commit()
    assert str(project.state / "report.html") in project.run("report").stdout
    assert (project.state / "report.html").stat().st_mode & 0o077 == 0
    assert project.git("status", "--porcelain") == ""
    project.run("report", "--output", "out/page.html")
    assert project.read("out/page.html").startswith("<!doctype html>")


def test_it_is_not_written_through_a_link_of_the_project(project):
    own = project.write(project.home / "notes.txt", "mine\n")
    (project.root / "report.html").symlink_to(own)
    assert "leads through a link" in project.run("report", "--output", "report.html", code=1).stderr
    (project.root / "out").symlink_to(project.home)
    assert "leads through a link" in project.run("report", "--output", "out/notes.txt", code=1).stderr
    assert "not a plain file" in project.run("report", "--output", ".bellek", code=1).stderr
    assert own.read_text() == "mine\n"


def test_a_damaged_database_is_named_and_the_rest_is_shown(project):
    project.write("db/rows.py", "x = 1\n")
    project.write(project.state / "state.db", "not a database" * 100)
    data = project.json("report")
    assert "state.db" in data["faults"][0] and data["modules"][0]["path"] == "db"
    assert "Could not be read" in Path(data["path"]).read_text()


def test_the_chart_reaches_back_to_the_first_count_but_at_most_90_days(project):
    project.without_model()
    project.prompt("thanks")
    for back, length in (44, 45), (200, 90):
        with sqlite3.connect(project.state / "state.db") as database:
            database.execute(
                f"INSERT INTO recall_days VALUES (date('now', 'localtime', '-{back} days'), 5, 2, 1)"
            )
        database.close()
        assert len(project.json("report")["days"]) == length
