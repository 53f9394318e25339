"""Notes that arrive between prompts in each real client, with no prompt having mentioned them."""

from real_clients import write

# For each script: the error that it prints, and a remedy that only the note holds.
ERRORS = {
    "alone.sh": ("error: the ledger schema is older than its snapshot", "Run the pelican target."),
    "piped.sh": ("fatal: fixture bundle was packed by another toolchain", "Delete the walrus folder."),
}
ABOUT_FILE = "Amounts here are in ibis units."


def test_a_note_arrives_with_its_error_and_with_its_file(ready):
    wiki = ready.project / ".bellek/wiki"
    for script, (error, remedy) in ERRORS.items():
        stream = "" if script == "piped.sh" else " >&2"
        write(ready.project / script, f"echo starting\necho '{error}'{stream}\nexit 1\n")
        write(wiki / f"{script[:-3]}-trap.md", f"# A trap\n\n```\n{error}\n```\n\n{remedy}\n")
    write(ready.project / "src/rates.py", "RATE = 3\n")
    write(wiki / "units.md", f"# Units\n\nSee `src/rates.py`.\n\n{ABOUT_FILE}\n")
    ready.allow_commands()

    requests = ready.ask(
        "Go on.",
        ready.shell("sh alone.sh"),
        ready.shell("sh piped.sh | tail -n 5"),
        ready.read("src/rates.py"),
    )

    assert all(error in requests[-1] for error, _ in ERRORS.values())
    notes = [*(remedy for _, remedy in ERRORS.values()), ABOUT_FILE]
    copies = [[request.count(note) for note in notes] for request in requests]
    assert copies == [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]]
