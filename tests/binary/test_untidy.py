"""Files as people save them read like clean ones, or get a message that names the cause."""

import json
import re
import shutil
import subprocess
import unicodedata

import pytest
from agents import Agent
from conftest import BELLEK, TODAYS_JOURNAL, Project, proposal_flags
from transcripts import CLIENTS

PAGE = ".bellek/wiki/şifre.md"
NOTES = {
    PAGE: "---\nsummary: Şifre yenileme\npaths: [src/ödeme.py]\nexpires_when: after 2001-02-03\n---\n"
    "# Şifre\n\nQuokka şifresi ayda bir yenilenir.\n",
    ".bellek/rules/pay.md": "## [#ödeme] · proven · critical · ödeme kodu değişirken\n"
    "paths: src/ödeme.py\n\nKuruş tam sayıdır.\n",
    ".bellek/memory.md": "- Para kuruş, ondalık değil.\n",
    ".bellek/decisions.md": "## [2027-01-01] Kuyruk: Redis\n\nContext: yük.\n",
    ".bellek/tasks.md": "- [ ] ödeme testleri\n- [x] giriş\n",
    TODAYS_JOURNAL: "# Gün\n\n- Quokka göçü bitti.\n",
    ".bellek/config.toml": 'model = "none"\nsources = ["notes"]\n',
    "notes/emu.md": "Emu koşar.\n",
    "AGENTS.md": "# Ajanlar\n\nKısa yazın.\n",
    ".claude/agents/a/agent.md": "---\nname: a\nchecked-by: tests\n---\nİncele.\n",
    "src/ödeme.py": "def pay(): pass\n",
}
MANIFESTS = {
    "package.json": '{\n  "workspaces": ["lib"]\n}\n',
    "lib/package.json": '{\n  "name": "lib",\n  "main": "start.ts"\n}\n',
    "tsconfig.json": '{\n  "compilerOptions": {"paths": {"alias": ["aliased"]}}\n}\n',
    "go.mod": "go 1.22\nmodule shop.test/m\n",
    "Cargo.toml": '[package]\nname = "shop"\n',
}
CODE = {
    "app.ts": "import 'lib'\nimport 'alias'\n",
    "lib/start.ts": "",
    "aliased.ts": "",
    "main.go": 'package main\nimport "shop.test/m/p"\n',
    "p/p.go": "package p\n",
    "src/main.rs": "use shop::f;\n",
    "src/lib.rs": "pub fn f() {}\n",
}
SETTINGS = {
    "claude": {".claude/settings.json": '{\n  "theme": "koyu"\n}\n'},
    "codex": {".codex/hooks.json": '{\n  "hooks": {}\n}\n', ".codex/config.toml": 'model = "ş"\n'},
    "gemini": {".gemini/settings.json": '{\n  "theme": "açık"\n}\n'},
}
BOM = "\ufeff"


def windows(text):
    return BOM + text.replace("\n", "\r\n")


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def unended(text):
    return text.rstrip("\n")


def tabbed(text):
    return re.sub("(?m)^(#+|-|[\\w-]+:| ) ", "\\1\t", text).replace(" = ", "\t=\t")


def utf16(text):
    return text.encode("utf-16")


def conflicted(text):
    return f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> theirs\n"


HARMLESS = [windows, decomposed, unended, tabbed]
NAMED = [(utf16, "UTF-16"), (conflicted, "merge conflict")]


def save(project, files, way=str, under=""):
    for name, text in files.items():
        project.write(project.root / under / name, way(text))


def fresh(folder):
    folder.mkdir()
    project = Project(folder)
    project.without_model()
    return project


def reading(project):
    """What the commands and the hooks make of the notes."""
    agent = Agent(project, session="one")
    said = [agent.start(), agent.edit("src/ödeme.py")[0], agent.read("src/ödeme.py")]
    for command in "retrieve quokka", "retrieve emu", "why şifre", "rule ödeme", "agents", "check", "map":
        done = project.run(*command.split(), code=None)
        said += [done.stdout, done.stderr]
    said = [text.replace(str(project.root), "ROOT") for text in said]
    return [re.sub("[ \t]+", " ", unicodedata.normalize("NFC", text)) for text in said]


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    project = fresh(tmp_path_factory.mktemp("clean") / "plain")
    save(project, NOTES)
    project.run("doctor", "--fix")
    said = reading(project)
    for part in "ondalık değil", "Kuruş tam", "ayda bir", "Emu koşar", "until 2001-02-03", "notes: ":
        assert part in "".join(said)
    return said


@pytest.fixture
def notes(bare):
    bare.without_model()
    save(bare, NOTES)
    return bare


@pytest.mark.parametrize("way", HARMLESS)
def test_notes_read_like_clean_ones(notes, clean, way):
    save(notes, NOTES, way)
    notes.run("doctor", "--fix")
    assert reading(notes) == clean


def test_so_they_do_under_decomposed_names(notes, clean):
    (notes.root / PAGE).rename(notes.root / decomposed(PAGE))
    (notes.root / "src/ödeme.py").rename(notes.root / decomposed("src/ödeme.py"))
    notes.run("doctor", "--fix")
    assert reading(notes) == clean
    assert "Kuruş" in Agent(notes).read(decomposed("src/ödeme.py"))


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    command = ["localedef", "-i", "tr_TR", "-f", "UTF-8", folder / "tr_TR.UTF-8"]
    if shutil.which("localedef"):
        subprocess.run(command, capture_output=True, check=False)  # macOS has the locale already
    return str(folder)


@pytest.mark.parametrize(
    ("folder", "locale"), [("İş 'Projeleri' [ığ]", "tr_TR.UTF-8"), (decomposed("Çağrı ölçüm"), "C")]
)
def test_any_folder_and_locale_will_do(tmp_path, clean, locales, folder, locale):
    project = fresh(tmp_path / folder)
    project.env.update(LANG=locale, LC_ALL=locale, LOCPATH=locales)
    save(project, NOTES)
    project.run("doctor", "--fix")
    assert reading(project) == clean

    assert project.promote("IRMAK İZİ", target="IRMAK İZİ", type="KNOWLEDGE") == ".bellek/wiki/irmak-izi.md"
    for number, client in enumerate(CLIENTS):
        client(project).agent(f"<!-- learning: ışık {number} -->")
    assert project.json("tick")["queued"] == 3
    program = shutil.copy(BELLEK, project.bin)
    project.call(program, "setup-hooks", "--client", "claude")
    settings = json.loads(project.read(project.home / ".claude/settings.json"))
    payload = json.dumps({"hook_event_name": "SessionStart", "source": "startup", "cwd": str(project.root)})
    command = settings["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    assert "ondalık değil" in project.call("/bin/sh", "-c", command, stdin=payload).stdout


def edit_everything(project):
    project.promote("Quokka şifresi haftada bir yenilenir.", target="şifre")
    project.promote("Saat UTC.", type="invariant", target=None, replaces="ondalık değil")
    project.promote("## [#kur] · new · low · kur değişirken\nYuvarlama.", type="rule", target="pay")
    project.promote("Önbellek: yok.", type="decision", target=None)
    project.promote("Önce testler.", type="agent", target="a/sıra")
    assert "Retired" in project.type("expire şifre --reason eski")
    assert "Restored" in project.type("restore şifre")
    project.run("journal", "add", "İki\nsatır")
    project.run("doctor", "--fix")
    edited = {name: project.read(name) for name in NOTES}
    return {name: re.sub("\\b[0-9a-f]{10}\\b|\\d\\d:\\d\\d", "", text) for name, text in edited.items()}


def test_an_edit_keeps_line_ends_and_the_byte_order_mark(tmp_path):
    edited = {}
    for way in str, windows, unended, decomposed:
        project = fresh(tmp_path / way.__name__)
        save(project, NOTES, way)
        edited[way] = edit_everything(project)
    changed = [name for name in NOTES if edited[str][name] != NOTES[name]]
    assert len(changed) == 7
    for name in changed:
        assert edited[windows][name] == windows(edited[str][name])
        assert unended(edited[unended][name]) == unended(edited[str][name])
    assert "Para" not in edited[decomposed][".bellek/memory.md"]


@pytest.mark.parametrize(("way", "cause"), NAMED)
def test_notes_that_cannot_be_read_are_named_with_the_cause(notes, way, cause):
    names = [name for name in NOTES if name.startswith(".bellek/")]
    save(notes, {name: NOTES[name] for name in names}, way)
    user = notes.write(notes.home / ".config/bellek/config.toml", way("nudge = false\n"))
    report = notes.run("doctor", code=1).stdout.splitlines()
    for name in *names, str(user.relative_to(notes.home)):
        assert any(name in line and cause in line for line in report), name


def test_a_file_in_utf16_is_not_edited(notes):
    save(notes, NOTES, utf16)
    before = {name: (notes.root / name).read_bytes() for name in NOTES}
    said = [notes.type("expire şifre --reason eski"), notes.run("doctor", "--fix", code=1).stdout]
    said.append(notes.run("propose", *proposal_flags(target="şifre"), stdin="Yeni.", code=1).stderr)
    said.append(notes.run("journal", "add", "x", code=1).stderr)
    assert all("UTF-16" in text for text in said)
    assert re.search("AGENTS.md.*UTF-16", said[1])
    assert before == {name: (notes.root / name).read_bytes() for name in NOTES}


def test_a_conflict_does_not_cut_a_rule_short(notes):
    heading = NOTES[".bellek/rules/pay.md"].splitlines()[0]
    notes.write(".bellek/rules/pay.md", f"{heading}\n{conflicted('Ours.' + chr(10))}\nAnd the rest.\n")
    assert "And the rest." in notes.run("rule", "ödeme").stdout


def test_a_title_may_stand_above_the_front_matter(notes):
    matter, body = NOTES[PAGE].split("# Şifre\n")
    notes.write(PAGE, f"# Şifre\n\n{matter}{body}")
    assert "until 2001-02-03" in Agent(notes).read("src/ödeme.py")
    notes.type("expire şifre --reason eski")
    notes.type("restore şifre")
    assert sorted(notes.read(PAGE).split()) == sorted(NOTES[PAGE].split())


def test_capitals_in_a_name(notes):
    page = notes.write(".bellek/wiki/Token-Refresh.MD", "Old.\n")
    assert notes.promote("New.", target="token-refresh").lower() == ".bellek/wiki/token-refresh.md"
    assert "New." in page.read_text()
    (notes.root / ".bellek/memory.md").rename(notes.root / ".bellek/Memory.MD")
    if not (notes.root / ".bellek/memory.md").exists():  # the file system may ignore case
        assert "Memory.MD must be named memory.md" in notes.check("page")


def test_other_spellings_of_a_date(notes):
    for spelling in "3.2.2001", "2001/2/3", "3 Şubat 2001", decomposed("3 ŞUBAT 2001"), "February 3rd, 2001":
        notes.write(PAGE, NOTES[PAGE].replace("2001-02-03", spelling))
        assert notes.json("why", "şifre")["stale"] == "it was to hold until 2001-02-03"
    notes.write(PAGE, NOTES[PAGE].replace("2001-02-03", "03/02/2001"))
    assert "either of two days" in notes.run("check", code=1).stdout
    for name in "31.12.2025", "2026-1-5", "2 Şubat 2026":
        notes.write(f".bellek/journal/{name}.md", "- Eski.\n")
    days = [line[2:12] for line in notes.json("dump")["journal"]]
    assert days[1:] == ["2026-02-02", "2026-01-05", "2025-12-31"]


def lenient(text):
    return (
        re.sub('([]}"])\n}', "\\1, // by choice\n}", text) if text.startswith("{") else f"# by choice\n{text}"
    )


@pytest.mark.parametrize("way", [*HARMLESS, lenient])
def test_settings_are_edited_in_their_own_style_and_restored(bare, way):
    files = {name: text for each in SETTINGS.values() for name, text in each.items()}
    save(bare, files, way, bare.home)
    for client in SETTINGS:
        bare.run("setup-hooks", "--client", client)
    for name in files:
        text = bare.read(bare.home / name)
        assert "bellek" in text and (" by choice" in text) == (way is lenient)
        assert (text == windows(text.lstrip(BOM).replace("\r", ""))) == (way is windows)
    bare.run("setup-hooks", "--remove")
    assert all(bare.read(bare.home / name) == way(text) for name, text in files.items())


@pytest.mark.parametrize(("way", "cause"), NAMED)
@pytest.mark.parametrize("client", SETTINGS)
def test_settings_that_cannot_be_read_are_named_and_left(bare, client, way, cause):
    save(bare, SETTINGS[client], way, bare.home)
    before = bare.files()
    complaints = bare.run("setup-hooks", "--client", client, code=1).stderr
    assert all(re.search(f"{name}.*{cause}", complaints) for name in SETTINGS[client])
    assert before.items() <= bare.files().items()


def test_an_untidy_manifest_resolves_like_a_clean_one(bare):
    save(bare, CODE | MANIFESTS)
    imports = bare.json("graph")["imports"]
    assert {edge["to"] for edge in imports} == {"lib/start.ts", "aliased.ts", "p/p.go", "src/lib.rs"}
    for way in *HARMLESS, lambda text: lenient(text) if text.startswith("{") else text:
        save(bare, MANIFESTS, way)
        assert bare.json("graph")["imports"] == imports, way
    for way, cause in NAMED:
        save(bare, MANIFESTS, way)
        for _ in "made", "cached":
            skipped = "\n".join(bare.json("map")["skipped"])
            assert all(re.search(f"{name}: .*{cause}", skipped) for name in MANIFESTS if "/" not in name)


@pytest.mark.parametrize("client", CLIENTS)
def test_an_untidy_transcript_reads_like_a_clean_one(notes, client):
    talk = client(notes)
    talk.person("Önce planı göster.")
    talk.agent("Olur. <!-- learning: plan first -->")
    text, cap = talk.path.read_text(), talk.cap()
    assert "Önce planı göster." in cap
    for way in windows, unended:
        shutil.rmtree(notes.state, ignore_errors=True)
        notes.write(talk.path, way(text))
        assert talk.cap() == cap
        assert notes.json("tick", "--file", talk.path)["queued"] == 1
    notes.write(talk.path, utf16(text))
    assert "UTF-16" in notes.run("cap", "--transcript", talk.path, code=1).stderr
    assert "UTF-16" in notes.run("tick", "--file", talk.path, code=1).stderr


def test_untidy_piped_text_is_stored_clean(notes):
    text = "---\nsummary: Özet\n---\n# Başlık\n\nBir.\nİki.\n"
    assert len({notes.propose(way(text))["id"] for way in (str, windows, unended)}) == 1
    assert (
        len({notes.json("learnings", "add", stdin=way("Bir.\nİki.\n"))["id"] for way in (str, windows)}) == 1
    )
    notes.run("journal", "add", stdin=windows("Bir.\nİki.\n"))
    assert "] Bir.\n  İki.\n" in notes.read(TODAYS_JOURNAL)
    for command in ["propose", *proposal_flags()], ["learnings", "add"], ["journal", "add"]:
        assert "UTF-16" in notes.run(*command, stdin=utf16(text), code=1).stderr


@pytest.mark.parametrize(
    "date, said",
    [("20200314", "stale"), ('"2020-03-14"', "stale"), ("14.03.20", "century"), ("3/14/20", "century")],
)
def test_a_date_that_is_compact_quoted_or_short(project, date, said):
    project.write(".bellek/wiki/a.md", f"---\nexpires_when: after {date}\n---\n# A\n")
    assert said in project.run("check", code=None).stdout


@pytest.mark.parametrize("on_disk, typed", [("dök", "do\u0308k"), ("do\u0308k", "dök")])
def test_a_path_typed_in_another_unicode_form(project, on_disk, typed):
    project.write(f"{on_disk}/x.md", "# Numbat\n")
    project.write(".bellek/config.toml", f'model = "none"\nsources = ["{typed}/*.md"]\n')
    project.write(".bellek/wiki/a.md", f"---\nexpires_when: gone {typed}/x.md\n---\n[x](/{typed}/x.md)\n")
    project.run("doctor", "--fix")
    assert len(project.paths("numbat")) == 1 and project.json("check") == []


def test_a_turkish_key_in_the_config_is_named(project):
    project.write(".bellek/config.toml", "model = ş\n")
    assert "config.toml:1" in project.check("config")


def test_blast_names_a_manifest_that_it_could_not_read(project):
    project.write("lib/u.ts", "export function foo() {}\n")
    project.write("tsconfig.json", "<<<<<<< HEAD\n{}\n=======\n{ }\n>>>>>>> x\n")
    assert "tsconfig.json" in project.run("blast", "foo").stderr
