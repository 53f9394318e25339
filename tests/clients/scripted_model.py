"""A model server on loopback that follows a script, in the protocols of the three clients."""

import itertools
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FULL_CONTEXT = 990_000  # tokens


@dataclass
class Reply:
    """Text, or a call of `tool`. Reporting many `tokens` makes a client compact its context."""

    text: str = ""
    tool: str = ""
    arguments: dict | str = ""
    tokens: int = 100


class Anthropic:
    @staticmethod
    def asks_for_summary(body):
        last = [message for message in body["messages"] if message["role"] == "user"][-1]
        return "detailed summary of" in json.dumps(last)

    @staticmethod
    def is_conversation(body):
        return bool(body.get("tools"))

    @staticmethod
    def events(reply, serial):
        if reply.tool:
            block = {"type": "tool_use", "id": f"toolu_{serial}", "name": reply.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text}
        usage = {"input_tokens": reply.tokens, "output_tokens": 10}
        message = {"id": f"msg_{serial}", "type": "message", "role": "assistant", "model": "scripted"}
        stop = {"stop_reason": "tool_use" if reply.tool else "end_turn"}
        return [
            {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]


class OpenAi:
    @staticmethod
    def asks_for_summary(body):
        return "CONTEXT CHECKPOINT COMPACTION" in json.dumps(body["input"][-1])

    @staticmethod
    def is_conversation(body):
        return not (body.get("text") or {}).get("format")

    @staticmethod
    def events(reply, serial):
        if reply.tool:
            item = {"type": "custom_tool_call", "call_id": f"call_{serial}"}
            item |= {"name": reply.tool, "input": reply.arguments}
        else:
            item = {"type": "message", "id": f"msg_{serial}", "role": "assistant", "phase": "final_answer"}
            item["content"] = [{"type": "output_text", "text": reply.text}]
        usage = {"input_tokens": reply.tokens, "output_tokens": 10, "total_tokens": reply.tokens + 10}
        return [
            {"type": "response.created", "response": {"id": f"resp_{serial}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{serial}", "usage": usage}},
        ]


class Google:
    @staticmethod
    def asks_for_summary(body):
        return "state_snapshot" in json.dumps(body.get("systemInstruction"))

    @staticmethod
    def is_conversation(body):
        return bool(body.get("tools"))

    @staticmethod
    def events(reply, serial):
        call = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
        content = {"role": "model", "parts": [call if reply.tool else {"text": reply.text}]}
        usage = {"promptTokenCount": reply.tokens, "totalTokenCount": reply.tokens + 10}
        return [{"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}]


PROTOCOLS = {"/messages": Anthropic, "/responses": OpenAi, "generatecontent": Google}


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        protocol = next((p for ending, p in PROTOCOLS.items() if path.lower().endswith(ending)), None)
        if path.endswith(("count_tokens", ":countTokens")):
            self.send(json.dumps({"input_tokens": 100, "totalTokens": 100}))
        elif protocol is None:
            self.send_error(404)
        elif path.endswith(":generateContent"):
            self.send(json.dumps(self.server.answer(protocol, body)[0]))
        else:
            events = self.server.answer(protocol, body)
            names = [f"event: {event['type']}\n" if "type" in event else "" for event in events]
            stream = (f"{name}data: {json.dumps(e)}\n\n" for name, e in zip(names, events, strict=True))
            self.send("".join(stream), "text/event-stream")

    def send(self, text, content_type="application/json"):
        data = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class ScriptedModel(ThreadingHTTPServer):
    """Answers a conversation's requests from `script`, and summaries and side requests by itself.

    An entry of the script is a Reply, or a function that runs when its turn comes and returns one.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = []
        self.requests = []  # all the text of each request in the conversation
        self.last_body = {}  # of the latest of those
        self.translations = []  # the body of each request to translate a query
        self.translation = ""
        self.summaries = 0
        self.serials = itertools.count()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, protocol, body):
        if protocol.asks_for_summary(body):
            self.summaries += 1
            reply = Reply("<summary>Some questions were answered.</summary>")
        elif "English search query" in json.dumps(body.get("system")):
            self.translations.append(body)
            reply = Reply(self.translation)
        elif protocol.is_conversation(body):
            self.last_body = body
            self.requests.append("\n".join(strings_in(body)))
            reply = self.script.pop(0) if self.script else Reply("Done.")
            reply = reply() if callable(reply) else reply
        else:
            reply = Reply(json.dumps({"title": "Questions", "next_speaker": "user", "reasoning": "none"}))
        return protocol.events(reply, next(self.serials))

    def close(self):
        self.shutdown()
        self.server_close()
