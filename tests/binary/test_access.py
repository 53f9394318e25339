"""An agent's calls stay in its repository, and show nothing that its client denies it."""

import json
import subprocess

import pytest
from agents import Agent
from conftest import BELLEK
from rpc import call, exchange
from transcripts import Claude, Codex

SHELLS = {
    "claude": lambda session: {"CLAUDE_CODE_SESSION_ID": session},
    "codex": lambda session: {"CODEX_SESSION_ID": session, "CODEX_THREAD_ID": session},
    "gemini": lambda session: {"GEMINI_CLI": "1"},
}
NAMES = {"claude": "claude-code", "codex": "codex-mcp-client", "gemini": "gemini-cli-mcp-client"}


def shell(agent, *args, code=None, **options):
    """Runs a command as the agent's shell would. Returns all that it prints."""
    environment = agent.project.env | SHELLS[agent.client](agent.session) | options.pop("env", {})
    done = agent.project.run(*args, env=environment, code=code, **options)
    return done.stdout + done.stderr


def tool(agent, name, /, **arguments):
    hello = {"id": 0, "method": "initialize", "params": {"clientInfo": {"name": NAMES[agent.client]}}}
    return exchange(agent.project, hello, call(name, **arguments))[1]["result"]["content"][0]["text"]


@pytest.fixture
def agent(project):
    project.without_model()
    project.write("shop.py", "def price():\n    return 'OWN_BODY'\n")
    project.commit()
    agent = Agent(project)
    agent.start()
    return agent


@pytest.fixture
def other(project):
    """Another project, whose name begins as this one's does."""
    folder = project.scratch / "project-b"
    project.write(folder / "deal.py", "def deal():\n    return 'OTHER_BODY'\n")
    project.git("init", "-q", cwd=folder)
    project.run("init", "--no-hooks", "--no-model", cwd=folder)
    return folder


def test_no_argument_leads_out_of_the_repository(agent, other):
    project = agent.project
    (project.root / "link").symlink_to(other)
    (project.root / "out.html").symlink_to(other / "new.html")
    talk = Claude(project, other)
    talk.person("The other customer is secret.")
    before = sorted(other.rglob("*"))
    for args in [
        ("slice", "deal", "-C", other),
        ("-C", "link", "history", "customer"),
        ("-C", "../project-b", "journal", "add", "Elsewhere."),
        ("init", "-C", other),
        ("map", ".", "../project-b"),
        ("map", ".."),
        ("graph", "link/deal.py"),
        ("cap", "--transcript", talk.path),
        ("cap", "--transcript", talk.path, "--turn", "1"),
        ("tick", "--file", talk.path),
        ("import", other / "deal.py"),
        ("report", "--output", other / "new.html"),
        ("report", "--output", "out.html"),
    ]:
        assert "outside this agent's repository" in shell(agent, *args, code=1), args
    for name, arguments in [
        ("slice", {"symbol": "deal", "cwd": str(other)}),
        ("history", {"cwd": "link"}),
        ("journal_add", {"text": "Elsewhere.", "cwd": "../project-b"}),
        ("map", {"paths": [str(other)]}),
    ]:
        assert "outside this agent's repository" in tool(agent, name, **arguments), name
    assert sorted(other.rglob("*")) == before
    assert "no conversation" in shell(agent, "history", "show", talk.session, code=1)


@pytest.mark.parametrize("name, opens", [("claude-code", False), ("some-app", True)])
def test_a_server_that_starts_in_no_repository_serves_at_most_one(agent, other, name, opens):
    hello = {"id": 0, "method": "initialize", "params": {"clientInfo": {"name": name}}}
    calls = call("slice", symbol="deal", cwd=str(other)), call("slice", symbol="price", cwd=str(agent.cwd))
    lines = "".join(json.dumps(message) + "\n" for message in (hello, *calls))
    shown = agent.project.run("mcp", stdin=lines, cwd=agent.project.home).stdout
    assert ("OTHER_BODY" in shown, "OWN_BODY" in shown) == (opens, False)


def test_going_elsewhere_first_does_not_move_the_boundary(agent, other):
    assert "outside" in shell(agent, "slice", "deal", cwd=other, code=1)
    assert "OWN_BODY" in shell(agent, "slice", "price", "-C", agent.project.root, cwd=other)


@pytest.mark.parametrize("client, kind", [("claude", Claude), ("codex", Codex)])
def test_with_no_hook_the_transcript_tells_where_the_conversation_started(project, other, client, kind):
    talk = kind(project)
    talk.person("Mind the rounding.")
    agent = Agent(project, client, session=talk.session)
    assert "outside" in shell(agent, "slice", "deal", cwd=other, code=1)
    assert "rounding" in shell(agent, "cap", "--transcript", talk.path, code=0)


def test_worktrees_are_within_reach_in_both_directions(agent):
    tree = agent.project.scratch / "tree"
    agent.project.git("worktree", "add", "-q", tree)
    assert "OWN_BODY" in shell(agent, "slice", "price", "-C", tree)
    assert "OWN_BODY" in tool(agent, "slice", symbol="price", cwd=str(tree))
    visitor = Agent(agent.project, cwd=tree)
    visitor.start()
    assert "OWN_BODY" in shell(visitor, "slice", "price")


def test_only_the_persons_own_settings_open_another_folder(agent, other):
    project, setting = agent.project, f'agent_folders = ["{other}"]\n'
    added = json.dumps({"permissions": {"additionalDirectories": [str(other)]}})
    assert "deal.py" in project.run("map", ".", other).stdout
    project.write(".bellek/config.toml", setting)
    project.write(".claude/settings.json", added)
    assert "outside" in shell(agent, "map", ".", other, code=1)
    assert "agent_folders can be set only in" in project.run("doctor", code=None).stdout
    for path, text in (".config/bellek/config.toml", setting), (".claude/settings.json", added):
        file = project.write(project.home / path, text)
        for shown in shell(agent, "map", ".", other), tool(agent, "map", paths=[".", str(other)]):
            assert "shop.py" in shown and "deal.py" in shown
        file.unlink()


def deny(project, *rules, file=".claude/settings.json", key="deny"):
    project.write(file, json.dumps({"permissions": {key: [f"Read({rule})" for rule in rules]}}))


FILES = ["top.py", "priv/a.py", "priv/deep/b.py", "x/priv/c.py", "x/top.py"]


def hidden(agent):
    """Those of FILES that a map leaves out."""
    for path in FILES:
        agent.project.write(path, "def f():\n    pass\n")
    shown = shell(agent, "find", "f", "--json")
    assert ("left out" in shown) == ("left out" in tool(agent, "graph"))
    return [path for path in FILES if f'"{path}"' not in shown]


@pytest.mark.parametrize(
    "file, rules, expected",
    [
        ("~/.claude/settings.json", ["./priv/**"], ["priv/a.py", "priv/deep/b.py", "x/priv/c.py"]),
        ("~/.claude/settings.json", ["/priv/**"], []),
        ("~/.claude/settings.json", ["/ROOT/x/**"], ["x/priv/c.py", "x/top.py"]),
        ("~/.claude/settings.json", ["~/../project/priv/*.py"], ["priv/a.py"]),
        (".claude/settings.json", ["/priv/*"], ["priv/a.py", "priv/deep/b.py"]),
        (".claude/settings.json", ["TOP.py"], ["top.py", "x/top.py"]),
        (".claude/settings.local.json", ["*.py", "!top.py"], ["priv/a.py", "priv/deep/b.py", "x/priv/c.py"]),
        (".claude/settings.local.json", ["**/deep", "!b.py"], ["priv/deep/b.py"]),
    ],
)
def test_claude_codes_patterns_are_read_as_it_reads_them(agent, file, rules, expected):
    project = agent.project
    rules = [rule.replace("ROOT", str(project.root)) for rule in rules]
    deny(project, *rules, file=file.replace("~", str(project.home)))
    assert hidden(agent) == expected
    assert hidden(Agent(project, "codex")) == []


def test_a_rule_that_asks_denies_and_holds_in_every_worktree(agent):
    project = agent.project
    project.git("worktree", "add", "-q", project.scratch / "tree")
    deny(project, "/shop.py", file=".claude/settings.local.json", key="ask")
    assert "settings deny" in shell(agent, "slice", "price", "-C", project.scratch / "tree", code=1)


def test_codexs_profile_is_read(project):
    config = f"""default_permissions = "mine"
[permissions.base.filesystem]
"{project.scratch}" = "deny"
"{project.root}/x/top.py" = "none"
[permissions.mine]
extends = "base"
[permissions.mine.filesystem.":workspace_roots"]
"priv" = "deny"
"priv/deep" = "read"
"**/c.py" = "deny"
[permissions.unused.filesystem.":workspace_roots"]
"top.py" = "deny"
"""
    project.write(project.home / ".codex/config.toml", config)
    assert hidden(Agent(project, "codex")) == ["priv/a.py", "x/priv/c.py", "x/top.py"]


def test_gemini_clis_ignore_files_and_policies_are_read(project):
    project.write(".geminiignore", "# private\n/priv/\n")
    project.write(".extra", "c.py\n")
    filtering = {"context": {"fileFiltering": {"customIgnoreFilePaths": [".extra"]}}}
    project.write(".gemini/settings.json", json.dumps(filtering))
    rule = '[[rule]]\ntoolName = ["read_file"]\nargsPattern = \'{}\'\ndecision = "deny"\n'
    project.write(project.home / ".gemini/policies/mine.toml", rule.format('"x/top') + rule.format("("))
    assert hidden(Agent(project, "gemini")) == FILES[1:]


@pytest.fixture
def guarded(agent):
    """Every kind of file holds the word "zanzibar" and is denied. A person has filled all the caches."""
    project = agent.project
    project.write("private/pricing.py", "def margin(zanzibar):\n    pass\n")
    project.write("use.py", "from private.pricing import margin\ndef total():\n    return margin(1)\n")
    project.commit()
    code = "from shop import price\ndef margin(zanzibar_rate):\n    return price() + zanzibar_rate\n"
    project.write("private/pricing.py", code)
    page = "---\nsummary: zanzibar\nsource: zanzibar\npaths: shop.py\n---\n# Discounts\n\n{}\n"
    project.write(".bellek/wiki/discounts.md", page.format("Wholesale discounts follow the zanzibar table."))
    project.write("private/note.md", page.format("Wholesale discounts are zanzibar business."))
    (project.root / ".bellek/wiki/linked.md").symlink_to("../../private/note.md")
    project.write(".bellek/rules/r.md", "## [#r] · proven · high · pricing\npaths: shop.py\nUse zanzibar.\n")
    project.write(".bellek/memory.md", "- Prices come from zanzibar.\n")
    project.write(".bellek/decisions.md", "## 2027-01-01 Use zanzibar\n\nIt is cheap.\n")
    project.run("journal", "add", "Wholesale discounts moved to zanzibar.")
    project.run("init", "--no-hooks", "--no-model")
    project.propose("# Discounts\n\nThey are flat.\n", target="discounts")
    project.run("map")
    assert "zanzibar" in agent.prompt("how do wholesale discounts work? see [#r]") + agent.read("shop.py")
    deny(project, "./private/**", "discounts.md", "r.md", "memory.md", "decisions.md", ".bellek/journal/**")
    return Agent(project)


def test_nothing_of_a_denied_file_is_printed(guarded):
    commands = """slice margin; slice price; slice total; find margin; map; map --for margin; blast price
        blast --diff; blast private/pricing.py; graph; retrieve wholesale discounts; why discounts; why linked
        dump; session-start; rule r; rule --for shop.py; last; audit; check; doctor; status
        report --output r.html"""
    for command in commands.replace("\n", ";").split(";"):
        for options in [], ["--json"]:
            assert "zanzibar" not in shell(guarded, *command.split(), *options), command
    assert "zanzibar" not in guarded.project.read("r.html")
    for name, arguments in [
        ("slice", {"symbol": "margin"}),
        ("blast", {"diff": "HEAD"}),
        ("retrieve", {"query": "wholesale discounts"}),
        ("why", {"page": "discounts"}),
        ("rule", {"keys": "r"}),
        ("dump", {}),
    ]:
        assert "zanzibar" not in tool(guarded, name, **arguments), name
    assert "left out 1 source file" in shell(guarded, "blast", "price")


def test_nor_is_it_injected(guarded):
    told = guarded.start() + guarded.prompt("how do wholesale discounts work? see [#r]")
    told += (
        guarded.read("shop.py")
        + guarded.start("compact")
        + guarded.subagent().send("SubagentStart")["context"]
    )
    assert "zanzibar" not in told and "pricing" not in told


def test_what_is_withheld_from_an_agent_stays_in_the_shared_files(guarded):
    project, before = guarded.project, guarded.project.read("AGENTS.md")
    shell(guarded, "retrieve", "index", code=0)
    shell(guarded, "map", code=0)
    assert "zanzibar" in project.run("retrieve", "wholesale discounts").stdout
    assert "zanzibar" in project.run("slice", "margin").stdout
    project.write(project.home / ".config/bellek/config.toml", 'approval = "auto"\n')
    fields = {"source": "a test", "evidence": "shop.py", "tags": "x", "expires_when": "changed shop.py"}
    tool(guarded, "propose", type="knowledge", target="tax", text="# Tax\n\nTax is added last.\n", **fields)
    assert "tax.md" in project.read("AGENTS.md")
    assert project.read("AGENTS.md").count("zanzibar") == before.count("zanzibar") > 0


@pytest.mark.parametrize("words", ["history forget", "history --json forget", "-C . history -C . forget --"])
def test_only_a_person_makes_bellek_forget(agent, words):
    talk = Claude(agent.project)
    talk.person("The aardvark flag must stay.")
    assert "only a person" in shell(agent, *words.split(), talk.session, code=1)
    assert "must stay" in shell(agent, "history", "aardvark")
    assert "Forgot" in agent.project.type(f"history forget {talk.session}")
    assert "must stay" not in shell(agent, "history", "aardvark")


def is_denied(agent, command):
    reply = agent.send("PreToolUse", tool_name="Bash", tool_input={"command": command})
    return "permissionDecision" in reply.get("hookSpecificOutput", {})


@pytest.mark.parametrize(
    "words", ["plan --json clear", "plan -C . clear", "goal --session s done", "--json plan next"]
)
def test_options_do_not_hide_a_subagents_change_from_the_hook(agent, words):
    assert is_denied(agent.subagent(), f"bellek {words}")
    assert not is_denied(agent.subagent(), "bellek retrieve plan clear")


def test_the_command_refuses_a_subagent_whose_line_gave_nothing_away(agent):
    agent.run("plan", "set", "one", "two", "three")
    helper = agent.subagent()
    assert not is_denied(helper, "sh ./steps.sh")
    for args in ("plan", "clear"), ("goal", "done"):
        assert "belong to the agent that started you" in shell(helper, *args, code=1)
    assert "▶ one" in shell(helper, "plan", "show", code=0)

    assert not is_denied(agent, "bellek plan next")
    assert "▶ two" in shell(agent, "plan", "next", code=0)
    assert not is_denied(helper, "sh ./steps.sh")
    helper.send("SubagentStop")
    assert "▶ three" in shell(agent, "plan", "next", code=0)


def test_codex_names_a_subagents_thread(project):
    agent = Agent(project, "codex")
    shell(agent, "plan", "set", "one", code=0)
    assert "belong to" in shell(agent, "plan", "clear", env={"CODEX_THREAD_ID": "another"}, code=1)


@pytest.fixture
def tree(agent):
    folder = agent.project.scratch / "a tree"
    agent.project.git("worktree", "add", "-q", "-b", "tree", folder)
    agent.project.write(folder / "shop.py", "def price():\n    return 'TREE_BODY'\n")
    return folder


def test_the_server_follows_the_clients_root_within_reach(agent, tree, other):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BELLEK, "mcp"], cwd=agent.project.root, env=agent.project.env, **pipes) as server:

        def send(*messages):
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        send({"id": 0, "method": "initialize", "params": {"capabilities": {"roots": {}}}})
        for root, body in (tree, "TREE_BODY"), (agent.project.root, "OWN_BODY"), (other, "OWN_BODY"):
            question = send(call("slice", symbol="price"))
            assert question["method"] == "roots/list"
            roots = {"id": question["id"], "result": {"roots": [{"uri": root.as_uri()}]}}
            assert body in json.dumps(send({"id": "meanwhile", "method": "ping"}, roots))
            assert json.loads(server.stdout.readline())["id"] == "meanwhile"


def test_a_subagents_call_is_answered_for_its_own_worktree(agent, tree):
    helper = agent.subagent()
    helper.cwd = tree
    helper.send("PreToolUse", tool_name="mcp__bellek__slice", tool_input={}, tool_use_id="toolu_1")
    for call_id, body in ("toolu_2", "OWN_BODY"), ("toolu_1", "TREE_BODY"):
        request = call("slice", symbol="price")
        request["params"]["_meta"] = {"claudecode/toolUseId": call_id}
        assert body in json.dumps(exchange(agent.project, request))


OLD_MATCHER = "Edit|Write|MultiEdit|NotebookEdit|Bash|mcp__bellek__plan|mcp__bellek__goal"


@pytest.mark.parametrize("removes", [False, True])
def test_the_first_releases_entries_are_named_and_then_upgraded_or_removed(project, removes):
    (project.bin / "bellek").symlink_to(BELLEK)
    clients = "--client", "claude", "--client", "gemini"
    project.run("setup-hooks", *clients)
    file, policy = project.home / ".claude/settings.json", project.home / ".gemini/policies/bellek.toml"
    current, current_policy = file.read_text(), policy.read_text()
    settings = json.loads(current)
    settings["hooks"]["PreToolUse"][0]["matcher"] = OLD_MATCHER
    settings["permissions"]["ask"] = ["Bash(bellek history forget:*)"]
    file.write_text(json.dumps(settings, indent=2))
    policy.write_text("".join(line for line in current_policy.splitlines(True) if "modes" not in line))
    for client in "claude", "gemini":
        assert "out of date" in project.check(client) and "setup-hooks" in project.check(client)

    project.run("setup-hooks", *clients, *["--remove"] * removes)
    if removes:
        assert not file.exists() and not policy.exists()
    else:
        assert (json.loads(file.read_text()), policy.read_text()) == (json.loads(current), current_policy)
