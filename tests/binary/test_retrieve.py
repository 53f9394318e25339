"""`retrieve` finds the right passage in every source, in any language."""

import pytest


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("why do users get logged out at random?", "token-refresh"),
        ("müşteriden iki kez ödeme alınmış", "payment-webhooks"),
        ("dun geceki yedegi nasil geri yuklerim", "backups"),
        ("Wie stelle ich die Sicherung der Datenbank wieder her?", "backups"),
        ("如何回滚发布", "release"),
        ("how is VAT rounded on invoices?", "kdv-hesabi"),
        ("SignatureMismatch", "payment-webhooks"),
    ],
)
def test_the_right_page_comes_first(shop, query, page):
    assert shop.paths(query)[0] == f".bellek/wiki/{page}.md"


def test_a_hit_points_at_its_passage(shop):
    hits = shop.hits("REFRESH_GRACE_SECONDS", "--limit", "3")
    assert len({hit["path"] for hit in hits}) == 3
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)
    best = hits[0]
    assert (best["heading"], best["kind"]) == ("Token refresh › Random sign-outs", "wiki")
    assert "\n".join(shop.read(best["path"]).splitlines()[best["line"] - 1 :]).startswith(best["excerpt"])


def test_a_hit_in_history_is_the_dated_entry(shop):
    decision = shop.hits("product photos format")[0]
    assert (decision["kind"], decision["line"]) == ("decision", 7)
    assert decision["heading"] == "[2026-11-02] Product photos as AVIF"
    assert "Redis" not in decision["excerpt"]
    entry = shop.hits("shipping label postcodes")[0]
    assert (entry["kind"], entry["line"], entry["heading"]) == ("journal", 4, "2026-12-08")
    assert "reindex" not in entry["excerpt"]


@pytest.mark.parametrize("arms", [[], ["--lexical"]])
def test_truth_outranks_history_that_has_the_very_words(shop, arms):
    shop.write(".bellek/journal/2026-01-05.md", "- how long are backups kept? Backups are kept for 7 days.\n")
    shop.run("retrieve", "index")
    assert shop.paths("how long are backups kept?", *arms)[:2] == [
        ".bellek/wiki/backups.md",
        ".bellek/journal/2026-01-05.md",
    ]


SOURCES = {
    ".bellek/wiki/nested/page.md": "wiki",
    ".bellek/memory.md": "memory",
    ".bellek/rules/db.md": "rule",
    ".bellek/decisions.md": "decision",
    ".bellek/journal/2027-01-02.local.md": "journal",
    ".bellek/backlog.md": "backlog",
    ".bellek/tasks.md": "task",
    ".mimori/memory.md": "memory",
    ".mimori/decisions.md": "decision",
    ".claude/knowledge/item.md": "knowledge",
    "shared/knowledge/item.md": "knowledge",
    ".claude/agents/reviewer/children/topic.md": "agent",
    "docs/adr/0001-choice.md": "adr",
    "handbook/a/b.md": "doc",
    "{home}/.claude/agents/reviewer/children/topic.md": "agent",
    "{home}/.local/share/bellek/wiki/mine.md": "wiki",
    "{home}/.local/share/bellek/rules/mine.md": "rule",
}


def test_every_source_is_searched_and_nothing_else(project):
    project.write(".bellek/config.toml", 'sources = ["handbook/**/*.md"]\n')
    expected = {path.format(home=project.home): kind for path, kind in SOURCES.items()}
    for path in [*expected, "README.md", "docs/guide.md", "handbook/node_modules/x.md"]:
        project.write(path, "The quokka lives here.\n")
    assert {hit["path"]: hit["kind"] for hit in project.hits("quokka", "--limit", "99")} == expected
    assert {hit["kind"] for hit in project.hits("quokka", "--kind", "history")} == {"journal", "decision"}
    assert project.paths("quokka", "--kind", "adr") == ["docs/adr/0001-choice.md"]


@pytest.mark.parametrize("path", [".bellek/expired/old.md", "shared/knowledge/archive/old.md"])
def test_retired_pages_appear_only_when_asked_for(project, path):
    project.write(path, "# Quokka deployment\n\nThe quokka cluster is deployed by hand.\n")
    assert project.paths("quokka") == []
    assert project.prompt("how is the quokka cluster deployed?") == ""
    assert project.paths("quokka", "--expired") == [path]


def test_pages_keep_their_true_names(project):
    names = {f".bellek/wiki/{name}" for name in ("a_b.md", "a-b.md", "🐘.md", "Büyük Harf.MD")}
    for name in names:
        project.write(name, "The quokka lives here.\n")
    assert set(project.paths("quokka")) == names


def test_front_matter_finds_a_page_but_the_body_is_shown(project):
    project.write(".bellek/wiki/x.md", "---\nasks:\n  - kuokka nerede yaşar?\n---\nOn Rottnest Island.\n")
    [hit] = project.hits("kuokka")
    assert (hit["line"], hit["excerpt"]) == (5, "On Rottnest Island.")


@pytest.mark.parametrize(
    "saved",
    [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, lambda text: text.rstrip("\n")],
    ids=["crlf", "bom", "no final newline"],
)
def test_a_page_reads_the_same_however_it_was_saved(shop, saved):
    clean = shop.hits("random sign-outs")
    shop.write(".bellek/wiki/token-refresh.md", saved(shop.read(".bellek/wiki/token-refresh.md")))
    assert shop.hits("random sign-outs") == clean


def test_explain_shows_each_arm_and_the_gate(shop):
    found = shop.json("retrieve", "--explain", "yedeği nasıl geri yüklerim")
    shares = found["hits"][0]["explain"]
    assert shares["meaning"] > 0 and shares["words"] > 0
    assert shares["meaning"] + shares["words"] + shares["kind"] == pytest.approx(
        found["hits"][0]["score"], abs=0.01
    )
    assert "yedegi (as backup" in found["explain"]["words"]
    assert found["explain"]["gate"]["open"]
    assert "gate shut" in shop.run("retrieve", "--explain", "commit this").stdout


def test_a_subcommands_name_can_be_part_of_a_query(shop):
    assert shop.json("retrieve", "index", "concurrently")["hits"][0]["path"].endswith(
        "database-migrations.md"
    )


@pytest.mark.parametrize(
    "args",
    [["retrieve"], ["retrieve", "x", "--limit", "0"], ["retrieve", "x", "--kind", "poem"], ["nonsense"]],
)
def test_misuse_exits_with_2(project, args):
    assert project.run(*args, code=2).stderr.startswith("bellek: ")


def test_without_a_store_it_says_what_to_do(bare):
    assert "bellek init" in bare.run("retrieve", "anything", code=1).stderr


def test_another_folder_can_be_named_before_or_after_the_command(shop):
    for args in (["-C", shop.root, "retrieve", "backups"], ["retrieve", "backups", "-C", shop.root]):
        assert shop.json(*args, cwd=shop.home)["hits"][0]["path"] == ".bellek/wiki/backups.md"


def test_everyday_turkish_finds_an_english_page_by_words_alone(project):
    project.write(".bellek/wiki/stock.md", "# Stock\n\nEach camel carries mercury past the dam.\n")
    project.write(".bellek/wiki/mood.md", "# Mood\n\nA feeling of calm.\n")
    assert project.paths("develer barajdan cıvayı", "--lexical") == [".bellek/wiki/stock.md"]
