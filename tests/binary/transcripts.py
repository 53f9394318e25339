"""Writes transcripts as each client does, where it keeps them."""

import json
import uuid
from itertools import count

from conftest import claude_slug

REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


class Transcript:
    def __init__(self, project, folder=None, session=None):
        self.project, self.folder = project, folder or project.root
        self.session = session or str(uuid.uuid4())
        self.numbers = count()
        self.path = self.locate()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.begin()

    def write(self, **record):
        time = "2027-01-02T09:{:02}:{:02}.000Z".format(*divmod(next(self.numbers) % 3600, 60))
        with self.path.open("a") as file:
            file.write(json.dumps({"timestamp": time, **record}) + "\n")

    def new_id(self):
        return f"id-{next(self.numbers)}"

    def pad(self, size=300_000):
        """Enough tool output for the cap to save its state."""
        self.run("cat big.log", "noise " * (size // 6))

    def cap(self, *args, **options):
        return self.project.run("cap", "--transcript", self.path, *args, **options).stdout


class Claude(Transcript):
    def locate(self):
        slug = claude_slug(self.folder)
        return self.project.home / ".claude/projects" / slug / f"{self.session}.jsonl"

    def begin(self):
        self.write(type="mode", sessionId=self.session)
        self.parent, self.places = None, []

    def link(self, **record):
        common = {"uuid": self.new_id(), "cwd": str(self.folder), "sessionId": self.session}
        self.write(**{"parentUuid": self.parent, **common, **record})
        self.parent = common["uuid"]

    def record(self, role, content, **fields):
        self.link(type=role, message={"role": role, "content": content}, **fields)

    def rewind(self, turns):
        self.parent = self.places[-turns]
        del self.places[-turns:]

    def person(self, text):
        self.places.append(self.parent)
        self.record("user", text, origin={"kind": "human"})

    def agent(self, text):
        self.record("assistant", [{"type": "text", "text": text}])

    def tool(self, name, arguments, output="", failed=False, outcome=None):
        call = self.new_id()
        self.record("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
        self.record("user", [result], toolUseResult=outcome)

    def run(self, command, output="", code=0):
        self.tool("Bash", {"command": command}, f"Exit code {code}\n{output}" if code else output, bool(code))

    def edit(self, name, text="x"):
        self.tool("Write", {"file_path": f"{self.folder}/{name}", "content": text})

    def todos(self, statuses):
        self.tool("TodoWrite", {"todos": [{"content": k, "status": v} for k, v in statuses.items()]})

    def plan(self, text, objection=None):
        if objection:
            self.tool("ExitPlanMode", {"plan": text}, f"{REFUSAL} the user said:\n{objection}", True)
        else:
            self.tool("ExitPlanMode", {"plan": text}, "User has approved your plan.", outcome={"plan": text})

    def ask(self, question, answer):
        self.tool("AskUserQuestion", {}, outcome={"answers": {question: answer}})

    def go_on(self, reason):
        self.record("user", f"Stop hook feedback:\n{reason}", isMeta=True)

    def compact(self, summary, trigger="auto"):
        boundary = {"logicalParentUuid": self.parent, "compactMetadata": {"trigger": trigger}}
        self.link(type="system", subtype="compact_boundary", parentUuid=None, **boundary)
        self.record("user", summary, isCompactSummary=True)


class Codex(Transcript):
    def locate(self):
        return self.project.home / f".codex/sessions/2027/01/02/rollout-{self.session}.jsonl"

    def begin(self):
        self.write(type="session_meta", payload={"id": self.session, "cwd": str(self.folder)})

    def item(self, kind, **fields):
        self.write(type="event_msg", payload={"type": "item_completed", "item": {"type": kind, **fields}})

    def response(self, kind, **fields):
        self.write(type="response_item", payload={"type": kind, **fields})

    def to_model(self, text, role="user"):
        self.response("message", role=role, content=[{"type": "input_text", "text": text}])

    def tool(self, name, arguments, output=""):
        call = self.new_id()
        self.response("function_call", name=name, arguments=json.dumps(arguments), call_id=call)
        self.response("function_call_output", call_id=call, output=output)

    def script(self, source):
        self.response("custom_tool_call", name="exec", call_id=self.new_id(), input=source)

    def person(self, text):
        self.to_model(text)
        self.item("UserMessage", content=[{"type": "text", "text": text}])

    def rewind(self, turns):
        self.write(type="event_msg", payload={"type": "thread_rolled_back", "num_turns": turns})

    def agent(self, text):
        self.item("AgentMessage", content=[{"type": "Text", "text": text}])

    def run(self, command, output="", code=0):
        self.script(f"text(await tools.exec_command({json.dumps({'cmd': command})}))")
        words, cwd = ["/bin/bash", "-lc", command], f"file://{self.folder}"
        self.item("CommandExecution", command=words, cwd=cwd, aggregated_output=output, exit_code=code)

    def edit(self, name, text="x"):
        self.script(f"await tools.apply_patch({json.dumps(text)})")
        self.item("FileChange", changes={f"{self.folder}/{name}": {"type": "add"}}, status="completed")

    def todos(self, statuses):
        steps = [{"step": step, "status": status} for step, status in statuses.items()]
        self.script(f"text(await tools.update_plan({json.dumps({'plan': steps})}))")

    def plan(self, text, objection=None):
        self.item("Plan", text=text)
        self.person(objection or "Implement the plan.")

    def ask(self, question, answer):
        answers = json.dumps({"answers": {"q": {"answers": [answer]}}})
        self.tool("request_user_input", {"questions": [{"id": "q", "question": question}]}, answers)

    def go_on(self, reason):
        self.to_model(f"<hook_prompt>{reason}</hook_prompt>")
        self.item("HookPrompt", fragments=[{"text": reason}])

    def compact(self, summary):
        self.to_model(summary, "assistant")
        self.write(type="compacted", payload={"message": summary, "replacement_history": []})


class Gemini(Transcript):
    def locate(self):
        return self.project.home / f".gemini/tmp/{self.folder.name}/chats/session-{self.session}.jsonl"

    def begin(self):
        (self.path.parents[1] / ".project_root").write_text(str(self.folder))
        self.write(sessionId=self.session, projectHash="0", kind="main")
        self.said, self.ids = [], []

    def update(self, **fields):
        self.write(**{"$set": fields})

    def person(self, text):
        self.said.append(text)
        self.ids.append(self.new_id())
        self.write(id=self.ids[-1], type="user", content=[{"text": text}])
        self.update(lastUpdated="now")

    def rewind(self, turns):
        self.write(**{"$rewindTo": self.ids[-turns]})
        del self.ids[-turns:], self.said[-turns:]

    go_on = person

    def agent(self, text):
        self.write(id=self.new_id(), type="gemini", content=text, model="gemini")

    def tool(self, name, arguments, output=""):
        message, call = self.new_id(), {"id": self.new_id(), "name": name, "args": arguments}
        result = [{"functionResponse": {"response": {"output": output}}}]
        for state in {"status": "scheduled"}, {"status": "success", "result": result}:
            self.write(id=message, type="gemini", content="", model="gemini", toolCalls=[call | state])
        self.write(id=self.new_id(), type="user", content=result)

    def run(self, command, output="", code=0):
        self.tool("run_shell_command", {"command": command}, output + f"\nExit Code: {code}" * bool(code))

    def edit(self, name, text="x"):
        self.tool("write_file", {"file_path": name, "content": text})

    def todos(self, statuses):
        self.tool("write_todos", {"todos": [{"description": k, "status": v} for k, v in statuses.items()]})

    def plan(self, text, objection=None):
        self.edit(str(self.path.parents[1] / "plans/p.md"), text)
        verdict = f"Plan rejected. User feedback: {objection}" if objection else "Plan approved."
        self.tool("exit_plan_mode", {"plan_filename": "p.md"}, verdict)

    def ask(self, question, answer):
        self.tool("ask_user", {"questions": [{"question": question}]}, json.dumps({"answers": {"0": answer}}))

    def compact(self, summary):
        self.update(sessionId=self.session)
        self.write(id=self.new_id(), type="user", content=[{"text": summary}])
        made_up = "Got it. Thanks for the additional context!"
        self.write(id=self.new_id(), type="gemini", content=[{"text": made_up}])
        for at in range(len(self.said))[-2:]:
            self.ids[at] = self.new_id()
            self.write(id=self.ids[at], type="user", content=[{"text": self.said[at]}])
        self.write(**{"$patch": {"removeIds": []}})


CLIENTS = [Claude, Codex, Gemini]
