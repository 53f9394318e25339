"""`bellek mcp`, by raw JSON-RPC and through the official SDK's client."""

import asyncio
import json

from conftest import BELLEK
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from rpc import call, exchange


def test_the_sdk_drains_proposes_and_sees_file_changes_at_once(project):
    async def converse():
        server = StdioServerParameters(command=str(BELLEK), args=["mcp"], env=project.env, cwd=project.home)
        async with stdio_client(server) as streams, ClientSession(*streams) as session:

            async def ask(name, **arguments):
                result = await session.call_tool(name, {**arguments, "cwd": str(project.root)})
                assert not result.is_error, result
                return result.content[0].text

            await session.initialize()
            tools = {
                tool.name: tool.annotations.read_only_hint for tool in (await session.list_tools()).tools
            }
            assert tools["retrieve"] and not tools["propose"]
            assert not {"approve", "reject", "review", "expire", "restore"} & set(tools)

            assert "No note" in await ask("retrieve", query="wombat")
            project.write(".bellek/wiki/wombat.md", "Wombats dig.\n")
            assert "Wombats dig." in await ask("retrieve", query="wombat")

            await ask("learnings", action="add", text="quokkas smile")
            [item] = json.loads(await ask("learnings", action="peek"))["learnings"]
            await ask("journal_add", text=item["payload"], learning=item["id"])
            fields = {"source": "me", "evidence": ["AGENTS.md"], "tags": "a", "expires_when": "never"}
            assert "awaits a person" in await ask(
                "propose", type="knowledge", target="quokka", text="Quokkas smile.", **fields
            )
            await ask("learnings", action="ack", id=item["id"])

    asyncio.run(converse())
    assert project.queued() == []
    assert "quokkas smile" in project.journal()
    assert [candidate["target"] for candidate in project.json("candidates")] == ["quokka"]


def test_bad_messages_get_errors_and_the_server_goes_on(project):
    replies = exchange(
        project,
        {"id": 1, "method": "server/discover"},
        "{broken",
        "[" * 100_000,
        {"method": "notifications/initialized"},
        call("approve", id="abcd"),
        {"id": "last", "method": "ping"},
    )
    assert [reply.get("error", {}).get("code") for reply in replies] == [-32601, -32700, -32700, -32602, None]


def test_bad_arguments_are_named(project):
    calls = (
        call("retrieve"),
        call("retrieve", query=1),
        call("retrieve", query="x", colour=1),
        call("why", page="x", cwd="/"),
    )
    results = [reply["result"] for reply in exchange(project, *calls)]
    assert all(result["isError"] for result in results)
    for result, cause in zip(
        results, ["lacks query", "must be a string", "'colour'", "bellek init"], strict=True
    ):
        assert cause in result["content"][0]["text"]


def test_the_listing_is_small(project):
    [reply] = exchange(project, {"id": 1, "method": "tools/list"})
    assert len(json.dumps(reply, separators=(",", ":"))) < 6000
