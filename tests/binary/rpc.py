"""Speaks to `bellek mcp` without the SDK."""

import json


def exchange(project, *messages):
    lines = [
        message if isinstance(message, str) else json.dumps({"jsonrpc": "2.0", **message})
        for message in messages
    ]
    return [
        json.loads(line) for line in project.run("mcp", stdin="\n".join(lines) + "\n").stdout.splitlines()
    ]


def call(name, /, **arguments):
    return {"id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
