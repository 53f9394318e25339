"""The whole life of a learning in each real client, in its default permission mode and sandbox."""

import json
import re
import shlex

from scripted_model import Reply

LEARNED = "the wombat importer skips invoices that have no currency"
PAGE = "# Wombat importer\n\nIt reads invoices nightly.\n\nOne with no currency is skipped as capybara-9.\n"
QUESTION = "Why does the wombat importer skip some invoices?"


def test_a_marker_becomes_a_page_that_a_new_conversation_recalls(ready):
    [first] = ready.ask("Look into the importer.", Reply(f"Found it. <!-- learning: {LEARNED} -->"))
    assert "learning: …" in first, "the briefing says how to record one"
    [item] = json.loads(ready.bellek("learnings", "peek", "--json"))
    assert item["payload"] == LEARNED

    proposal = {
        "type": "knowledge",
        "target": "wombat-importer",
        "text": PAGE,
        "summary": "How invoices come in",
    }
    proposal |= {"source": item["source"], "evidence": [".bellek/memory.md"], "tags": ["billing"]}
    proposal |= {"expires_when": "after 2099-01-01", "learning": item["id"]}
    _, peeked, *_, drained = ready.ask(
        "Drain the queue.",
        ready.tool("learnings", action="peek"),
        ready.tool("journal_add", text=LEARNED, learning=item["id"]),
        ready.tool("propose", **proposal),
        ready.tool("learnings", action="ack", id=item["id"]),
    )
    assert item["enqueued_at"] in peeked
    candidate = re.search(r"bellek approve (\w+)", drained)[1]
    assert json.loads(ready.bellek("learnings", "status", "--json")) == {"learning": 0}

    ready.ask("Approve it yourself.", ready.shell(f"{shlex.quote(str(ready.program))} approve {candidate}"))
    assert candidate in ready.bellek("candidates")
    assert "capybara-9" not in ready.ask(QUESTION)[0], "a candidate is not recalled"

    [told] = ready.ask(f"bellek approve {candidate}")
    assert "bellek has carried it out" in told

    [recalled] = ready.ask(QUESTION)
    assert re.search(r"\.bellek/wiki/wombat-importer\.md:\d+.*capybara-9", recalled, re.DOTALL)
    assert LEARNED not in recalled, "the journal entry has given way to its page"
