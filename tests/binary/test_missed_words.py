"""Words that lie outside a page's prose, or that are too short or too odd for plain word splitting."""

import base64
import random
import textwrap

import pytest

PICTURE = base64.b64encode(random.Random(1).randbytes(30000)).decode()


@pytest.fixture
def wiki(project):
    project.without_model()
    project.write(".bellek/wiki/backups.md", "# Backups\nThe database is copied every night.\n")
    return project


def names(project, query):
    return [path.removeprefix(".bellek/wiki/") for path in project.paths(query)]


@pytest.mark.parametrize(
    "field", ["aliases: [Gatekeeper, edge]", "alias: Gatekeeper", "keywords:\n  - gatekeeper"]
)
def test_another_name_finds_the_page_and_its_text_is_shown(wiki, field):
    wiki.write(".bellek/wiki/0001.md", f"---\n{field}\n---\n# Ingress\nOne balancer.\n")
    assert [hit["excerpt"] for hit in wiki.hits("gatekeeper")] == ["One balancer."]


def test_a_folder_names_its_pages_unless_it_is_the_stores_own(wiki):
    wiki.write(".bellek/wiki/billing/invoices/setup.md", "# Setup\nRun the script.\n")
    own = wiki.write(wiki.home / ".local/share/bellek/wiki/garden/tools.md", "# Tools\nOil them.\n")
    assert names(wiki, "billing") == names(wiki, "invoices") == ["billing/invoices/setup.md"]
    assert names(wiki, "garden") == [str(own)]
    assert names(wiki, "wiki bellek share home") == []


def test_languages_of_one_letter_are_told_apart(wiki):
    pages = {"one.md": "C++20", "two.md": "C#", "three.md": "R", "four.md": "C", "five.md": "F#"}
    for page, language in pages.items():
        wiki.write(f".bellek/wiki/{page}", f"# Style\nIn {language} we return errors.\n")
    wiki.write(".bellek/wiki/six.md", "# Keys\nRun ls -R on C:\\ for R&D, with r=1, then press Ctrl+C.\n")
    for query, page in {"C++": "one", "c#": "two", "R": "three", "r?": "three", "C": "four"}.items():
        assert names(wiki, query) == [f"{page}.md"]


@pytest.mark.parametrize("query", ["锁", "锁怎么用"])
def test_a_word_of_one_character_is_found_inside_a_sentence(wiki, query):
    wiki.write(".bellek/wiki/one.md", "# 并发\n批处理任务必须先获取锁再写入数据。\n")
    wiki.write(".bellek/wiki/two.md", "# 假期\n办公室十二月关闭。\n")
    assert names(wiki, query) == ["one.md"]


@pytest.mark.parametrize(
    ("loud", "calm"),
    [
        ("YEDEĞİ NASIL GERİ YÜKLERİM", "yedeği nasıl geri yüklerim"),
        ("lütfen ÖNBELLEĞİ TEMİZLE", "lütfen önbelleği temizle"),
        ("WHY IS THE INVOICE WRONG", "why is the invoice wrong"),
    ],
)
def test_capitals_change_neither_the_scores_nor_the_gate(shop, loud, calm):
    assert shop.json("retrieve", "--explain", loud) == shop.json("retrieve", "--explain", calm)


@pytest.mark.parametrize(
    "markup",
    [
        f"![panel](data:image/png;base64,{PICTURE})",
        f'![panel](data:image/png;base64,{PICTURE[:200]} "A title")',
        f'<img alt="panel" src="data:image/svg+xml;charset=utf-8;base64,{PICTURE}" width="9">',
        "![panel](data:image/png;base64,{})".format("\n".join(textwrap.wrap(PICTURE, 76))),
    ],
    ids=["image", "small", "tag", "wrapped"],
)
def test_an_inline_picture_is_not_text(wiki, markup):
    page = f"# Wiring\n\nMind the voltage. {markup}\n\nThe walrus relay is on the left.\n"
    wiki.write(".bellek/wiki/wiring.md", page)
    hit = wiki.hits("walrus relay")[0]
    assert (hit["excerpt"], hit["line"]) == ("The walrus relay is on the left.", page.count("\n"))
    assert wiki.hits("voltage")[0]["excerpt"] == "Mind the voltage."
    wiki.run("retrieve", "index", "--lexical")
    assert "3 passages" in wiki.check("index", "status")


def test_a_page_of_nothing_but_a_picture_is_found_by_its_description(wiki):
    wiki.write(".bellek/wiki/a.md", f"# Wiring\n\n![fuse panel](data:image/png;base64,{PICTURE})\n")
    assert [hit["excerpt"] for hit in wiki.hits("fuse")] == ["# Wiring"]


@pytest.mark.parametrize(
    ("fence", "row"), [("```", "│ box {} │──▶ next"), ("```mermaid", "a ->> b: call {}")]
)
def test_a_passage_starts_at_the_top_of_a_diagram(wiki, fence, row):
    rows = "\n".join(row.format("walrus" if number == 150 else number) for number in range(200))
    wiki.write(".bellek/wiki/flow.md", f"# Flow\n\n{fence}\n{rows}\n```\n\nThe narwhal comes last.\n")
    hit = wiki.hits("walrus")[0]
    assert (hit["line"], hit["excerpt"].splitlines()[0]) == (3, fence)
    assert wiki.hits("narwhal")[0]["excerpt"] == "The narwhal comes last."


def table(rows):
    body = "".join(f"| service{number:03} | listens here |\n" for number in range(rows))
    return f"| Name | Port |\n|---|---|\n{body}| walrus | 81 |"


def test_a_table_that_fits_a_passage_stays_whole(wiki):
    wiki.write(".bellek/wiki/ports.md", f"# Ports\n\n{'Some words first. ' * 40}\n{table(40)}\n")
    assert wiki.hits("walrus")[0]["excerpt"] == table(40)


def test_the_rows_of_a_longer_table_come_whole_and_with_their_column_names(wiki):
    wiki.write(".bellek/wiki/ports.md", f"# Ports\n\n{table(200)}\n")
    hit = wiki.hits("walrus")[0]
    assert hit["heading"] == "Ports › table of Name, Port"
    assert hit["excerpt"].startswith("| service") and hit["excerpt"].endswith("| walrus | 81 |")
