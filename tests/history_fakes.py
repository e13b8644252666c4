"""Small histories in each tool's shape. Every writer takes a chat and gives files by name."""

import html
import json
from email.message import EmailMessage

SKILL = "Sort the hive frames by weight, then log each one."  # never the user's words
SKILL_FILE = f"---\nname: hives\ndescription: Logs frames.\n---\n{SKILL}\n".encode()


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def blocks(*texts, kind="text"):
    return [{"type": kind, "text": text} for text in texts]


def claude_record(content, role="user", **more):
    return {"type": role, "sessionId": "s", "message": {"role": role, "content": content}} | more


def claude_code(chat):
    records = [{"type": "last-prompt"}, {"type": "file-history-snapshot"}]
    for number, turn in enumerate(chat):
        records += [
            claude_record(blocks(turn["content"]), turn["role"], uuid=f"u{number}"),
            claude_record(blocks(SKILL), isMeta=True),
            claude_record([{"type": "tool_result", "content": blocks(SKILL)}]),
        ]
    return {".claude/projects/-srv-bees/s1.jsonl": lines(*records)}


def codex_record(kind, **payload):
    return {"timestamp": "2030-01-01T00:00:00Z", "type": kind, "payload": payload}


def codex_response(*texts, role="user"):
    content = blocks(*texts, kind="input_text")
    return codex_record("response_item", type="message", role=role, content=content)


def codex_event(text, role="user"):
    kind = "user_message" if role == "user" else "agent_message"
    return codex_record("event_msg", type=kind, message=text)


def codex(chat, id="a", **about):
    records = [codex_record("session_meta", id=id, **about)]
    for turn in chat:
        records += [
            codex_response(turn["content"], role=turn["role"]),
            codex_event(turn["content"], turn["role"]),
            codex_response(f"<skill>\n{SKILL}\n</skill>"),
            codex_record("response_item", type="function_call_output", output=SKILL),
        ]
    return {f".codex/sessions/2030/01/01/rollout-{id}.jsonl": lines(*records)}


GEMINI_HEAD = {"sessionId": "g", "projectHash": "f", "startTime": "2030-01-01T00:00:00Z"}


def gemini_message(id, text, kind="user", **more):
    return {"id": str(id), "type": kind, "content": [{"text": text}]} | more


def gemini_cli(chat):
    messages = [gemini_message("c", f"<session_context>\n{SKILL}\n</session_context>")] + [
        gemini_message(number, turn["content"], "user" if turn["role"] == "user" else "gemini")
        for number, turn in enumerate(chat)
    ]
    older = json.dumps(GEMINI_HEAD | {"messages": messages[:2]}, indent=2).encode()
    name = ".gemini/tmp/bees/chats/session-2030-01-01.json"
    return {name: older, f"{name}l": lines(GEMINI_HEAD, *messages)}


OPENCLAW_HEAD = {"type": "session", "version": 3, "id": "o"}


def openclaw_record(text, role="user", **more):
    return {"type": "message", "message": {"role": role, "content": blocks(text)}} | more


def openclaw(chat):
    records = [OPENCLAW_HEAD, openclaw_record(SKILL, "toolResult", id="-1", parentId=None)] + [
        openclaw_record(turn["content"], turn["role"], id=str(number), parentId=str(number - 1))
        for number, turn in enumerate(chat)
    ]
    return {".openclaw/agents/main/sessions/o.jsonl": lines(*records)}


def cursor_text(turn):
    if turn["role"] != "user":
        return turn["content"]
    skills = f"<manually_attached_skills>\nuser:\n{SKILL}\n</manually_attached_skills>"
    return f"{skills}\n<user_query>\n{turn['content']}\n</user_query>"


def cursor(chat):
    records = [{"role": t["role"], "message": {"content": blocks(cursor_text(t))}} for t in chat]
    return {".cursor/projects/bees/agent-transcripts/c/c.jsonl": lines(*records)}


def cursor_as_text(chat):
    text = "".join(f"{t['role']}:\n{cursor_text(t)}\n\n[Tool result] Read\n{SKILL}\n" for t in chat)
    return {".cursor/projects/bees/agent-transcripts/c.txt": text.encode()}


def transcript(chat):
    text = "".join(f"{turn['role'].title()}: {turn['content']}\n" for turn in chat)
    return {"chat.txt": text.encode()}


def activity(title, answer=None, header="Gemini Apps"):
    answers = {"safeHtmlItem": [{"html": f"<p>{html.escape(answer)}</p>"}]} if answer else {}
    return {"header": header, "title": title, "time": "2030-01-01T00:00:00Z"} | answers


def slack_message(text, **more):
    return {"type": "message", "user": "U1", "ts": "1.0", "text": text} | more


def mail(body, subject="", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.org", subject
    message.set_content(body, **options)
    return message


def mbox(*mails):
    envelope = b"From ann@example.org Tue Jan  1 09:00:00 2030\n"
    return b"".join(envelope + bytes(each) + b"\n" for each in mails)
