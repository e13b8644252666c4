"""Agents' logs, Slack, Takeout, mail and text give the user's own words, and nobody else's."""

import json
import sqlite3
import tracemalloc
from contextlib import closing
from pathlib import Path

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import SkillLeakError
from skill_runner.inputs import conversation, json_rows
from skill_runner.inputs.exports import read_conversations
from skill_runner.inputs.traces import read_traces
from tests import history_fakes as fakes
from tests.conftest import outside_data
from tests.export_fakes import TURNS, chatgpt, openai, save
from tests.history_fakes import (
    GEMINI_HEAD,
    OPENCLAW_HEAD,
    SKILL,
    SKILL_FILE,
    activity,
    blocks,
    claude_record,
    codex_event,
    codex_record,
    codex_response,
    gemini_message,
    lines,
    mail,
    mbox,
    openclaw_record,
    slack_message,
)
from tests.test_exports import JSON, as_folder, as_zip

MINE = "I keep bees in Łódź."
PROMPTS = [turn["content"] for turn in TURNS if turn["role"] == "user"]
LOGS = [fakes.claude_code, fakes.codex, fakes.gemini_cli, fakes.openclaw, fakes.cursor]
CHATS = [*LOGS, fakes.cursor_as_text, fakes.transcript]


def read(path):
    """Anything that is reported as unread fails the test."""
    return list(read_conversations(path, pytest.fail))


def words(path, unread=pytest.fail):
    return [
        text
        for each in read_conversations(path, unread)
        for text in [*(t["content"] for t in each.messages if t["role"] == "user"), *each.private]
    ]


def log_of(write, chat=TURNS):
    return [*write(chat).values()][-1]


@pytest.mark.parametrize("write", CHATS)
def test_a_chat_is_read_as_a_file_a_folder_or_a_zip(tmp_path, monkeypatch, write):
    files = write(TURNS)
    last = as_folder(tmp_path / "folder", files) / [*files][-1]
    places = [last, *last.parents[: len(Path([*files][-1]).parts)], as_zip(tmp_path / "z", files)]
    monkeypatch.chdir(last.parent)
    for path in (*places, Path(), save(tmp_path / "renamed", last.read_bytes())):
        assert read_traces(path, ["ann"]) == {"ann": [TURNS]}, path


@pytest.mark.parametrize("write", CHATS)
def test_a_copy_counts_once(tmp_path, write):
    as_zip(tmp_path / "copy.zip", write(TURNS))
    assert words(as_folder(tmp_path, write(TURNS))) == PROMPTS


@pytest.mark.parametrize("write", CHATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, write, encoding):
    data = log_of(write).decode().replace("\n", "\r\n").encode(encoding)
    assert [each.messages for each in read(save(tmp_path / "saved", data))] == [TURNS]


TEXT = st.text('ab é茶🐝"\\{}<>&.,\n', max_size=30).map(lambda text: f"Say {text} now")
CHAT = st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=4).map(
    lambda pairs: [
        {"role": role, "content": text}
        for pair in pairs
        for role, text in zip(("user", "assistant"), pair, strict=True)
    ]
)


@pytest.mark.parametrize("write", CHATS)
@given(chat=CHAT)
def test_any_chat_comes_back_as_it_was_said(tmp_path, write, chat):
    assert [each.messages for each in read(as_folder(tmp_path, write(chat)))] == [chat]


@pytest.mark.parametrize("write", LOGS)
@given(data=st.data())
def test_a_log_cut_anywhere_keeps_its_whole_lines(tmp_path, write, data):
    whole = log_of(write)
    cut = data.draw(st.integers(len(log_of(write, TURNS[:1])), len(whole)))
    [each] = read(save(tmp_path / "log", whole[:cut]))
    assert each.messages == TURNS[: len(each.messages)]
    assert len(each.messages) >= sum(len(log_of(write, TURNS[:n])) <= cut for n in (1, 2, 3))


@pytest.mark.parametrize("write", LOGS)
@given(data=st.data(), value=JSON)
def test_any_value_in_a_log_is_read_or_refused_cleanly(tmp_path, write, data, value):
    records = holder = [json.loads(line) for line in log_of(write).splitlines()]
    while True:
        keys = list(holder if isinstance(holder, dict) else range(len(holder)))
        inner = holder[key := data.draw(st.sampled_from(keys))]
        if not (inner and isinstance(inner, dict | list) and data.draw(st.integers(0, 4))):
            break
        holder = inner
    holder[key] = value
    try:
        assert all(words(save(tmp_path / "any", lines(*records))))
    except SkillLeakError as error:
        assert "any" in str(error)


def test_a_torn_line_within_a_log_is_reported_and_the_rest_is_read(tmp_path):
    data = lines(claude_record("One")) + b'{"type": "us\n' + lines(claude_record("Two"))
    notes = []
    assert words(save(tmp_path / "log", data), notes.append) == ["One", "Two"]
    assert "line 2 is not valid JSON" in notes[0]


def queued(prompt, **more):
    return {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt} | more}


REMINDER = f"<system-reminder>\n{SKILL}\n</system-reminder>"
METADATA = f'```json\n{{"label": "{SKILL}"}}\n```'
ITEM = {"type": "UserMessage", "content": blocks(MINE)}
# In each of these, the user says MINE and nothing else.
WRAPPED = [
    [claude_record(f"{REMINDER}\n{REMINDER}{MINE}")],
    [claude_record(blocks(REMINDER, MINE, f"<ide_selection>{SKILL}</ide_selection>"))],
    [claude_record(f"{MINE}\n{REMINDER}", origin={"kind": "human"})],
    [claude_record(f"<command-name>/hives</command-name>\n<command-args>{MINE}</command-args>")],
    [queued(MINE)],
    [{"type": "queue-operation", "content": MINE}, queued(blocks(MINE), commandMode="prompt")],
    [codex_event(MINE)],
    [codex_response(f"<new_context>{SKILL}</new_context>", "<image>", "</image>", MINE)],
    [codex_response(MINE), codex_record("event_msg", type="item_completed", item=ITEM)],
    [codex_event(MINE), codex_response(MINE)],
    [codex_event(f"# Context from my IDE setup:\n{SKILL}\n## My request for Codex:\n{MINE}")],
    [{"id": "old"}, {"record_type": "state"}, codex_response(MINE)["payload"]],
    [GEMINI_HEAD, {"$set": {"messages": [gemini_message(1, MINE)]}}],
    [GEMINI_HEAD, gemini_message(1, SKILL), gemini_message(1, MINE)],
    [GEMINI_HEAD, gemini_message(1, MINE), {"$set": {"messages": []}}],
    [GEMINI_HEAD, gemini_message(1, SKILL, displayContent=[{"text": MINE}])],
    [GEMINI_HEAD, gemini_message(1, f"{MINE}\n--- Content from referenced files ---\n{SKILL}")],
    [GEMINI_HEAD, *map(gemini_message, "abc", [MINE, SKILL, SKILL]), {"$rewindTo": "b"}],
    [openclaw_record(f"[Tue 2030-01-01 09:00 GMT+1] {MINE}\n[message_id: 7]")],
    [openclaw_record(f"Sender (untrusted metadata):\n{METADATA}\n\n[Tue 2030-01-01 09:00] {MINE}")],
    [openclaw_record(f"Conversation info: ⟦openclaw:ctx⟧\n{METADATA}\n\n{MINE}")],
    [openclaw_record(f"Conversation info:\n{METADATA}\nSender:\n{METADATA}\n{MINE}")],
    [openclaw_record(f"Chat history: ⟦openclaw:ctx⟧\n{SKILL}\n\n{MINE}")],
    [openclaw_record(f"{MINE}\n\nContext: ⟦openclaw:ctx⟧\n{SKILL}\n\n{SKILL}")],
    [openclaw_record(f'<skill name="hives" location="x">\n{SKILL}\n</skill>\n\n{MINE}')],
]


@pytest.mark.parametrize("records", WRAPPED)
def test_what_a_tool_wraps_around_a_prompt_is_taken_off(tmp_path, records):
    assert words(save(tmp_path / "log", lines(*records))) == [MINE]


CLAUDE_STARTS = ("<local-command-stdout>", "<task-notification>", "[Request interrupted by user]")
CODEX_TAGS = ("skill", "environment_context", "user_shell_command", "turn_aborted")
NOT_THE_USER = {
    fakes.claude_code: [
        *(claude_record(SKILL, **{flag: True}) for flag in ("isCompactSummary", "isSidechain")),
        *(claude_record(start + SKILL) for start in (*CLAUDE_STARTS, "Stop hook feedback:\n")),
        claude_record(f"Base directory for this skill: /x\n\n{SKILL}"),
        claude_record(SKILL, origin={"kind": "channel"}),
        claude_record(f"<bash-stdout>{SKILL}</bash-stdout><bash-stderr>{SKILL}</bash-stderr>"),
        claude_record("<command-name>/clear</command-name>"),
        queued(SKILL, commandMode="task-notification"),
        queued(SKILL, origin={"kind": "peer"}),
        {"type": "summary", "summary": SKILL},
    ],
    fakes.codex: [
        *(codex_response(f"<{tag}>\n{SKILL}\n</{tag}>") for tag in CODEX_TAGS),
        codex_response(f"<skill>\nClose with </skill>.\n{SKILL}\n</skill>"),
        codex_event(f"<skill>\n{SKILL}\n</skill>"),
        codex_response(f"# AGENTS.md instructions for /x\n{SKILL}"),
        codex_response(SKILL, role="developer"),
        codex_record("compacted", message=SKILL, replacement_history=[codex_response(SKILL)]),
    ],
    fakes.gemini_cli: [
        *(gemini_message("x", SKILL, kind) for kind in ("info", "error", "warning")),
        gemini_message("x", "", content=[{"functionResponse": {"response": {"output": SKILL}}}]),
        gemini_message("x", f"<state_snapshot>{SKILL}</state_snapshot>"),
    ],
    fakes.openclaw: [
        {"type": "custom_message", "content": SKILL},
        *({"type": kind, "summary": SKILL} for kind in ("compaction", "branch_summary")),
        openclaw_record(f"Read HEARTBEAT.md if it exists. {SKILL}"),
    ],
}


@pytest.mark.parametrize(
    ("write", "record"), [(write, each) for write in NOT_THE_USER for each in NOT_THE_USER[write]]
)
def test_what_a_tool_says_as_the_user_is_left_out(tmp_path, write, record):
    [each] = read(save(tmp_path / "log", log_of(write) + lines(record)))
    assert (each.messages, each.private) == (TURNS, [])


@pytest.mark.parametrize("write", LOGS)
def test_a_prompt_may_mention_a_tag_or_be_repeated(tmp_path, write):
    said = [
        "Why <system-reminder> and <skill>?",
        "<div>Mine</div>",
        "See\n<my_notes>Mine</my_notes>",
        "yes",
        "yes",
    ]
    chat = [{"role": "user", "content": text} for text in said]
    assert words(as_folder(tmp_path, write(chat))) == said


def test_a_fork_gives_only_what_is_new_and_a_subagent_nothing(tmp_path):
    more = [*TURNS, {"role": "user", "content": MINE}]
    task = [{"role": "user", "content": SKILL}]
    fork = fakes.codex(more, "b", forked_from_id="a")
    files = fakes.codex(TURNS) | fork | fakes.codex(task, "c", source={"subagent": "review"})
    files["g.jsonl"] = lines(GEMINI_HEAD | {"kind": "subagent"}, gemini_message(1, SKILL))
    assert words(as_folder(tmp_path / "all", files)) == [*PROMPTS, MINE]
    assert words(as_folder(tmp_path / "alone", fork)) == [*PROMPTS, MINE]


def test_an_older_copy_does_not_undo_a_rewind(tmp_path):
    files = fakes.gemini_cli(TURNS)
    files[[*files][-1]] += lines({"$rewindTo": "0"}, gemini_message("new", MINE))
    assert words(as_folder(tmp_path, files)) == [MINE]


def test_a_prompt_on_an_abandoned_branch_is_private_and_no_turn(tmp_path):
    retry = openclaw_record(MINE, id="x", parentId="1")
    [each] = read(save(tmp_path / "log", log_of(fakes.openclaw) + lines(retry)))
    assert each.messages == [*TURNS[:2], {"role": "user", "content": MINE}]
    assert each.private == [PROMPTS[1]]


def test_zstandard_is_unpacked(tmp_path):
    data = log_of(fakes.codex)
    frames = zstandard.compress(data[:200]) + zstandard.compress(data[200:])
    files = {".codex/archived_sessions/rollout-a.jsonl.zst": frames}
    assert (
        words(as_folder(tmp_path / "f", files)) == words(as_zip(tmp_path / "z", files)) == PROMPTS
    )


def test_openclaws_database_is_read(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a b.sqlite")) as database, database:
        database.execute("CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd)")
        packed = zstandard.compress(lines(openclaw_record(MINE)))
        rows = [("s", 2, None, packed), ("s", 1, json.dumps(OPENCLAW_HEAD), None)]
        database.executemany("INSERT INTO transcript_events VALUES (?, ?, ?, ?)", rows)
    assert words(tmp_path) == [MINE]


NOTE = SKILL.encode()
AGENTS_OWN = {
    "CLAUDE.md": NOTE,
    "AGENTS.md": NOTE,
    "settings.json": b"{ // a comment\n}",
    "config.toml": NOTE,
    "skills/hives/SKILL.md": SKILL_FILE,
    "skills/hives/examples.jsonl": openai([{"role": "user", "content": SKILL}]),
    "plugins/x/projects/a/b.jsonl": lines(claude_record(SKILL)),
    "plugins/x/broken.zip": b"PK\x03\x04",
    "commands/go.md": NOTE,
    "plans/plan.md": NOTE,
    "todos/a.json": b"",
    "projects/-srv-bees/memory/bees.md": NOTE,
    "projects/-srv-bees/s1/tool-results/1.txt": NOTE,
    "projects/-srv-bees/s1/subagents/a.jsonl": lines(claude_record(SKILL)),
    "projects/-srv-bees/empty.jsonl": b"",
    "projects/-srv-bees/begun.jsonl": b'{"type": "us',
    "agents/main/sessions/o.checkpoint.1.jsonl": lines(OPENCLAW_HEAD, openclaw_record(SKILL)),
}


@pytest.mark.parametrize("pack", [as_folder, as_zip])
@pytest.mark.parametrize("home", ["", ".claude/", "backup/claude/"])
def test_a_whole_home_gives_its_logs_and_typed_prompts_alone(tmp_path, pack, home):
    typed = [{"display": text, "timestamp": 1} for text in (PROMPTS[0], "/clear", MINE)]
    files = AGENTS_OWN | {
        "projects/-srv-bees/s1.jsonl": log_of(fakes.claude_code),
        "history.jsonl": lines(*typed),
    }
    path = pack(tmp_path / "given", {home + name: data for name, data in files.items()})
    assert words(path) == [*PROMPTS, MINE]


@pytest.mark.parametrize("pack", [as_folder, as_zip])
def test_formats_mix_in_one_folder(tmp_path, pack):
    def chat(text):
        return [{"role": "user", "content": text}, {"role": "assistant", "content": SKILL}]

    files = {name: data for write in CHATS for name, data in write(chat(write.__name__)).items()}
    files |= {
        "sessions/rollout-b.jsonl": lines(codex_event("moved")),
        "conversations.json": [chatgpt(chat("chatgpt"))],
        "slack/memory/2030-01-01.json": [slack_message("slack")],
        "MyActivity.json": [activity("Prompted takeout", SKILL)],
        "Inbox": mbox(mail("mail")),
        "notes/diary.md": b"notes",
        "notes/reviewer.md": SKILL_FILE,
        "hives/SKILL.md": SKILL_FILE,
        "hives/references/steps.md": NOTE,
    }
    others = ["moved", "chatgpt", "slack", "takeout", "mail", "notes"]
    expected = [*(write.__name__ for write in CHATS), *others]
    assert sorted(words(pack(tmp_path / "given", files))) == sorted(expected)


def test_a_folder_of_ones_own_is_not_taken_for_a_home(tmp_path):
    files = {"projects/bees/chats.jsonl": openai(), "projects/bees/notes.md": MINE.encode()}
    assert words(as_folder(tmp_path, files)) == [*PROMPTS, MINE]


def test_slack_gives_every_persons_words_decoded(tmp_path):
    day = [
        slack_message(SKILL, subtype="channel_join"),
        slack_message(SKILL, subtype="bot_message"),
        slack_message(SKILL, bot_id="B1"),
        slack_message("<@U2> &amp; <@U9>: &lt;b&gt; in <#C1|hives> <!here>"),
        slack_message(
            "<https://example.org/?a=1&amp;b=2|Plan>, <mailto:a@example.org|a@example.org>"
        ),
        slack_message(MINE, user="U2", subtype="thread_broadcast"),
    ]
    users = [{"id": "U2", "name": "bo", "real_name": "Bo Li"}]
    files = {"hives/2030-01-01.json": day, "users.json": users, "channels.json": [{"id": "C1"}]}
    path = as_zip(tmp_path / "slack.zip", files)
    assert words(path) == [
        "@Bo Li & @U9: <b> in #hives @here",
        "Plan (https://example.org/?a=1&b=2), a@example.org",
        MINE,
    ]
    with pytest.raises(SkillLeakError, match="only the audit reads them"):
        read_traces(path, ["ann"])


@pytest.mark.parametrize("label", ["Prompted ", "Eingegebener Prompt: ", "送信したメッセージ: "])
def test_takeout_gives_prompts_in_any_locale(tmp_path, label):
    records = [
        activity("Used an Assistant feature"),
        activity(f"Created Gemini Canvas titled {SKILL}", SKILL),
        activity(f"{label}Note: {MINE}", "A & B"),
        activity(f"{label}Unanswered"),
        activity(f"Prompted {SKILL}", header="Search"),
    ]
    chats = [each.messages for each in read(save(tmp_path / "any.json", records))]
    assert [[turn["content"] for turn in chat] for chat in chats] == [
        [f"Note: {MINE}", "A & B"],
        ["Unanswered"],
    ]


def test_takeout_is_read_as_html_too(tmp_path):
    entry = (
        '<div class="outer-cell mdl-cell"><p class="mdl-typography--title">Gemini Apps<br></p>'
        '<div class="content-cell mdl-cell">Prompted\xa0{}<br>Jan 1, 2030, 9:00:00\u202fAM CET<br>'
        '<p>{}</p></div><div class="content-cell"><b>Products:</b><br>Gemini Apps</div></div>'
    )
    page = "<style>p {}</style>" + entry.format("A &amp; B<br>C", SKILL) + entry.format(MINE, "Hm")
    path = save(tmp_path / "MyActivity.html", page.encode())
    assert words(path) == ["A & B\nC", MINE]
    assert read(path)[0].messages[1] == {"role": "assistant", "content": SKILL}


def with_parts():
    message = mail(MINE)
    message.add_alternative(f"<p>{MINE}</p>", subtype="html")
    message.add_attachment(NOTE, maintype="application", subtype="pdf")
    message.add_attachment(SKILL, filename="SKILL.md")
    return message


PAGE = "<style>p {}</style><![if !mso]><p>I keep\n<b>bees</b> in &#321;&oacute;dź.</p><![endif]>"


@pytest.mark.parametrize(
    "message",
    [
        mail(MINE, cte="base64"),
        mail(MINE, charset="iso-8859-2", cte="quoted-printable"),
        mail(MINE, charset="iso-8859-2", cte="8bit"),
        mail(PAGE, subtype="html"),
        mail("", subject=MINE),
        mail("> I keep \n> bees in Łódź.", params={"format": "flowed"}),
        with_parts(),
        f"Subject: {MINE}\n\n".encode(),
        f"Content-Type: text/plain; charset=unknown-8bit\n\n{MINE}".encode(),
    ],
)
@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_mail_is_decoded(tmp_path, message, newline):
    data = mbox(message, mail("Hello\n\nFrom now on\nNote: no gluten")).replace(b"\n", newline)
    assert words(save(tmp_path / "any", data)) == [MINE, "Hello\n\nFrom now on\nNote: no gluten"]


@pytest.mark.parametrize(
    ("user", "assistant"),
    [
        ("Human: ", "AI: "),
        ("\x1b[32mUser:\x1b[0m ", "Assistant: "),
        ("**User:** ", "**Assistant:** "),
        ("**You**: ", "**Claude**: "),
        ("## User\n\n", "## Assistant\n\n"),
        ("### 👤 User (09:00)\n", "### 🤖 ChatGPT\n"),
        ("_**User**_\n", "---\n\n_**Assistant**_\n"),
        ("You said:\n", "ChatGPT said:\n"),
        ("[2030-01-01 09:00] USER: ", "[2030-01-01 09:01] ASSISTANT: "),
        ("[user] ", "[assistant] "),
        ("- Me: ", "- Bot: "),
        ("## Prompt:\n", "## Response:\n"),
        ("用户：", "助手："),
        ("Ann Li: ", "Assistant: "),
        ("> ", "⏺ "),
    ],
)
def test_a_transcript_is_read_in_any_style(tmp_path, user, assistant):
    text = "".join(f"{user if t['role'] == 'user' else assistant}{t['content']}\n" for t in TURNS)
    [each] = read(save(tmp_path / "chat.md", text.encode()))
    assert (each.messages, each.private) == (TURNS, [])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"System: {SKILL}\nUser: A\nAssistant: B\nTool result: {SKILL}", ["A"]),
        ("User: A\nModel: B\nSystem: C\nAssistant: D", ["A\nModel: B\nSystem: C"]),
        (f"User: A\nAssistant: B\n```\nUser: {SKILL}\n```\n- User: {SKILL}\nUser: C", ["A", "C"]),
        ("User: A\nAssistant: ```sh\nUser: B\nAssistant:\n```sh\nls\n```", ["A", "B"]),
        ("Plumber: A\nClaude: B\n\nC", ["Plumber: A\nClaude: B", "C"]),
    ],
)
def test_only_a_speakers_name_opens_a_turn(tmp_path, text, said):
    assert words(save(tmp_path / "any.txt", text.encode())) == said


def test_an_export_may_be_wrapped(tmp_path):
    assert words(save(tmp_path / "any", {"conversations": [chatgpt()]})) == PROMPTS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("SKILL.md", SKILL_FILE, "is a Skill or an agent's instructions"),
        ("manifest-1.json", {"data_files": []}, "only links to a Claude.ai export"),
        ("notes.txt", "Un café".encode("cp1252"), "not UTF-8"),
        ("state.vscdb", b"SQLite format 3\0", "is a SQLite database"),
        ("page.html", b"<p>Hello</p>", "is a web page"),
        ("a.mbox", b"Hello", "is not an mbox file"),
        ("a.jsonl.zst", b"\x28\xb5\x2f\xfd" + b"\xff" * 20, "is damaged"),
        ("a.pdf", b"%PDF-1.7 and more", "is not a chat export, an agent's log, mail or text"),
        ("a.jsonl", lines(claude_record(SKILL, isMeta=True)), "has no conversation in which"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, name, content, cause):
    with pytest.raises(SkillLeakError, match=f"{name} .*{cause}"):
        read(save(tmp_path / name, content))


@pytest.mark.parametrize("write", [fakes.claude_code, fakes.codex, fakes.transcript])
def test_a_long_log_is_not_held_whole(tmp_path, monkeypatch, write):
    monkeypatch.setattr(json_rows, "CHUNK_BYTES", 2**14)
    monkeypatch.setattr(conversation, "PART_CHARACTERS", 2**14)
    monkeypatch.setattr("skill_runner.inputs.readers.plain_text._BATCH_CHARACTERS", 2**15)
    data = log_of(write, [turn | {"content": "bees " * 2000} for turn in TURNS] * 200)
    path = save(tmp_path / "log", data)
    tracemalloc.start()
    count = sum(len(each.messages) for each in read_conversations(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 600
    assert peak < len(data) / 4


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini-beside-chatgpt"])
def test_a_skills_body_in_a_log_is_not_traced(name):
    skill = outside_data("failing/histories/skill/SKILL.md")
    steps = skill.read_text().splitlines()
    assert sorted(words(skill.parent.parent / name)) == [steps[8], steps[10]]


def test_other_peoples_sample_logs_are_read():
    chats = [each.messages for each in read(outside_data("agent-logs/LICENSE").parent)]
    assert [[turn["role"] for turn in chat] for chat in chats] == [["user", "assistant"]] * 6
