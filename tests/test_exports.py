"""Each trap of a chat export gives the clean file's result, or a message that names the cause."""

import io
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import SkillLeakError
from skill_runner.inputs import json_rows
from skill_runner.inputs.exports import read_conversations
from skill_runner.inputs.traces import read_traces
from tests.conftest import cli, write_jsonl
from tests.export_fakes import (
    TURNS,
    as_bytes,
    chatgpt,
    claude,
    node,
    openai,
    save,
    sharegpt,
    zipped,
)

FIRST, REPLY, LAST = (turn["content"] for turn in TURNS)
OTHER = [{"role": "user", "content": "I row."}]
FORMATS = [chatgpt, claude, openai, sharegpt]
GONE = object()


def chats(path):
    return [conversation.messages for conversation in read_conversations(path)]


def changed(row, changes):
    """Sets each dotted path. In a list, "+N" inserts before item N."""
    for path, value in changes.items():
        *steps, last = path.split(".")
        holder = row
        for step in steps:
            holder = holder[int(step) if isinstance(holder, list) else step]
        if value is GONE:
            del holder[last]
        elif last.startswith("+"):
            holder.insert(int(last), value)
        else:
            holder[last] = value
    return row


def between(role, *parts, **more):
    return {"mapping.x": node("0", role, *parts, **more), "mapping.1.parent": "x"}


def profile(**more):
    content = {"content_type": "user_editable_context", "user_profile": "I am a vet."}
    hidden = node("root", "user", content=content | {"user_instructions": "Be brief."}, **more)
    return {"mapping.x": hidden, "mapping.0.parent": "x"}


OLD_EDIT = {"mapping.x": node("1", "user", "Thirty.", create_time=11.5)}
NO_CHILDREN = {f"mapping.{key}.children": GONE for key in ("root", "0", "1", "2")}
SPOKEN = {"content_type": "audio_transcription", "text": LAST, "direction": "in"}
PICTURE = {"content_type": "image_asset_pointer", "asset_pointer": "file-service://x"}
TRAPS = {
    chatgpt: {
        "clean": {},
        "no children": NO_CHILDREN,
        "abandoned edit": {"mapping.x": node("1", "user", "Thirty.", create_time=99)},
        "dangling node": {"current_node": "lost", **OLD_EDIT, **NO_CHILDREN},
        "null node": {"current_node": None, **OLD_EDIT},
        "dangling node, last time null": {
            "current_node": "?",
            "mapping.2.message.create_time": None,
        },
        "dangling node, no times": {
            "current_node": GONE,
            **{f"mapping.{key}.message.create_time": None for key in "012"},
        },
        "root left out": {"mapping.root": GONE},
        "null message": {"mapping.x": {"parent": "0", "message": None}, "mapping.1.parent": "x"},
        "nulls": {"title": None, "create_time": None, "mapping.0.message.metadata": None},
        "null content": between("assistant", content=None),
        "mixed parts": {"mapping.0.message.content.parts": [PICTURE, FIRST, None, ""]},
        "voice": {"mapping.2.message.content.parts": [SPOKEN, PICTURE]},
        "profile": profile(),
        "tool call": between("assistant", "search('bees')", recipient="browser"),
        "tool result": between("tool", "Bees are insects."),
        "system": between("system", "Be kind."),
        "hidden": between(
            "user", "Go on.", metadata={"is_visually_hidden_from_conversation": True}
        ),
        "reasoning": between("assistant", content={"content_type": "thoughts", "text": "Hm."}),
    },
    claude: {
        "clean": {},
        "text alone": {"chat_messages.0.content": [], "chat_messages.1.content": GONE},
        "blocks alone": {"chat_messages.0.text": "", "chat_messages.1.text": GONE},
        "other blocks": {
            "chat_messages.1.text": f"Hm. {REPLY}",
            "chat_messages.1.content.+0": {"type": "thinking", "thinking": "Hm."},
            "chat_messages.1.content.+1": {"type": "tool_result", "text": "Found."},
        },
        "upload": {"chat_messages.0.attachments": [{"extracted_content": "My CV"}, {}]},
        "empty message": {"chat_messages.+1": {"sender": "human", "text": "", "content": []}},
        "nulls": {"name": None, "account": None, "chat_messages.0.attachments": None},
    },
    openai: {
        "clean": {},
        "null content": {"messages.+1": {"role": "assistant", "content": None, "tool_calls": [{}]}},
        "absent content": {"messages.+1": {"role": "assistant"}},
        "parts": {"messages.0.content": [{"type": "image_url"}, {"type": "text", "text": FIRST}]},
        "developer": {"messages.+0": {"role": "developer", "content": "Be kind."}},
        "tool": {"messages.+1": {"role": "tool", "tool_call_id": "1", "content": "42"}},
    },
    sharegpt: {
        "clean": {},
        "other names": {"conversations.0.from": "user", "conversations.1.from": "assistant"},
        "system first": {"conversations.+0": {"from": "system", "value": "Be kind."}},
        "tools": {
            "conversations.+1": {"from": "function_call", "value": "{}"},
            "conversations.+2": {"from": "observation", "value": "42"},
        },
    },
}


@pytest.mark.parametrize(("make", "trap"), [(make, trap) for make in TRAPS for trap in TRAPS[make]])
def test_a_trap_reads_as_the_clean_file(tmp_path, make, trap):
    row = changed(make(), TRAPS[make][trap])
    assert chats(save(tmp_path / "conversations.json", [row])) == [TURNS]


@pytest.mark.parametrize("make", FORMATS)
def test_roles_do_not_go_by_position(tmp_path, make):
    turns = [TURNS[1], TURNS[0], TURNS[2], TURNS[1], TURNS[1]]
    assert chats(save(tmp_path / "any", [make(turns)])) == [turns]


@pytest.mark.parametrize(
    ("row", "private"),
    [
        (changed(chatgpt(), profile()), ["I am a vet.", "Be brief."]),
        (
            changed(
                chatgpt(),
                profile(metadata={"user_context_message_data": {"about_user_message": "A vet."}}),
            ),
            ["A vet."],
        ),
        (changed(claude(), TRAPS[claude]["upload"]), ["My CV"]),
    ],
)
def test_profiles_and_uploads_are_private_but_not_turns(tmp_path, row, private):
    [read] = read_conversations(save(tmp_path / "any", [row]))
    assert (read.user, read.title, read.messages, read.private) == (None, "Bees", TURNS, private)


@pytest.mark.parametrize("make", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", ["array", "indented", "lines"])
def test_layout_and_encoding_change_nothing(tmp_path, make, encoding, layout):
    rows = [make(), make(OTHER)]
    text = json.dumps(rows, ensure_ascii=False, indent=2 if layout == "indented" else None)
    if layout == "lines":
        text = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    assert chats(save(tmp_path / "saved.txt", text.encode(encoding))) == [TURNS, OTHER]


def test_a_bare_list_of_messages_is_a_conversation(tmp_path):
    assert chats(save(tmp_path / "one.json", TURNS)) == [TURNS]
    assert chats(save(tmp_path / "two.json", [TURNS, OTHER])) == [TURNS, OTHER]
    assert chats(write_jsonl(tmp_path / "two.jsonl", [TURNS, OTHER])) == [TURNS, OTHER]


def test_a_text_part_is_read_or_refused(tmp_path):
    def read(key):
        turn = {"role": "user", "content": [{"type": "text", key: "Hello"}]}
        return chats(write_jsonl(tmp_path / "a.jsonl", [{"messages": [turn]}]))

    assert read("content") == read("text") == [[{"role": "user", "content": "Hello"}]]
    with pytest.raises(SkillLeakError, match="a text part needs"):
        read("body")


def test_half_an_emoji_harms_nothing_beside_it(tmp_path):
    row = chatgpt([{"role": "user", "content": "a\ud83d中 b\ude00"}]) | {"title": "Cut \ud83d"}
    [read] = read_conversations(save(tmp_path / "any", [row]))
    assert (read.title, read.messages[0]["content"]) == ("Cut ?", "a?中 b?")


BESIDE = {
    "user.json": {"id": "u", "email": "ann@example.org"},
    "message_feedback.json": [],
    "shared_conversations.json": [{"id": "s", "title": "Bees"}],
    "projects.json": [{"name": "Hives", "docs": []}],
    "chat.html": b"<html>",
    "dalle-generations/a.webp": b"RIFF\0\xff",
    "file-AbCdEfGhIjKlMnOpQrStUv-train.jsonl": openai([{"role": "user", "content": "Not me."}]),
    "new_side_file.json": {"theme": "dark"},
    "notes.docx": zipped({"word/document.xml": b"<w/>"}),
    ".DS_Store": b"\0\0",
}
WHOLE = {"conversations.json": [chatgpt(), chatgpt(OTHER, "c2")]}
SHARDS = {"conversations-001.json": [chatgpt(OTHER, "c2")], "conversations-000.json": [chatgpt()]}


def as_folder(path, files):
    for name, content in files.items():
        save(path / name, content)
    return path


def as_zip(path, files):
    return save(path, zipped(files))


@pytest.mark.parametrize("pack", [as_folder, as_zip])
@pytest.mark.parametrize(
    "files",
    [
        WHOLE | BESIDE,
        SHARDS | BESIDE,
        {"conversations.json": [claude(), claude(OTHER, "c2")], "users.json": [{"uuid": "a1"}]},
        {f"My export/{name}": content for name, content in (SHARDS | BESIDE).items()},
        {"Activity/Conversations.zip": zipped(SHARDS | {"__MACOSX/._a.json": b"\0"})},
        {"export.zip": zipped(WHOLE), "export/conversations.json": WHOLE["conversations.json"]},
        {"a.jsonl": openai(), "b": [sharegpt(OTHER)], "facts.csv": b"user,field,value\na,b,c\n"},
    ],
    ids=["whole", "shards", "claude", "subfolder", "inner zip", "zip and its copy", "mixed"],
)
def test_a_download_is_read_however_it_is_packed(tmp_path, pack, files):
    assert chats(pack(tmp_path / "download", files)) == [TURNS, OTHER]


def test_what_is_left_out_is_said(tmp_path, capsys):
    chats(as_folder(tmp_path, SHARDS | BESIDE))
    assert "no conversations in new_side_file.json, notes.docx." in capsys.readouterr().err
    assert chats(tmp_path / "conversations-000.json") == [TURNS]
    assert "one part of an export" in capsys.readouterr().err


@pytest.mark.parametrize("pack", [as_folder, as_zip])
@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"conversations-001.json": [chatgpt()]}, "lacks conversations-000.json"),
        (
            SHARDS
            | {"export_manifest.json": {"export_files": [{"path": "conversations-002.json"}]}},
            "lacks conversations-002.json",
        ),
        (SHARDS | {"conversations-001.json": b""}, "001.json is empty"),
        (SHARDS | {"conversations-001.json": b'[{"title": "Be'}, "001.json, line 1.*cut short"),
        (SHARDS | {"conversations-001.json": [{"title": "Bees"}]}, "row 1: a conversation needs"),
        (WHOLE | {"more.jsonl": b"{}\n{1}"}, "more.jsonl, line 2: not valid JSON"),
        (WHOLE | {"more.json": [{"a": 1}, openai()]}, "more.json, row 1: a conversation needs"),
        (WHOLE | {"more.zip": zipped(WHOLE)[:-30]}, "more.zip is cut short or damaged"),
        (WHOLE | {"more.jsonl.gz": b"\x1f\x8b\x08"}, "Unpack it first"),
        (BESIDE, "has no conversation"),
        ({"conversations.json": []}, "has no conversation"),
        ({"conversations.json": [claude(TURNS[1:2])]}, "has no conversation"),
        ({"c.json": [changed(chatgpt(), {"mapping.0.parent": "2"})]}, "row 1: .* form a loop"),
        ({"c.json": [changed(chatgpt(), {"mapping.1": GONE})]}, "row 1: a message is missing"),
        ({"c.json": [changed(claude(), {"chat_messages.0.sender": "me"})]}, "the role 'me'"),
    ],
)
def test_a_damaged_download_is_never_a_shorter_one(tmp_path, pack, files, message):
    with pytest.raises(SkillLeakError, match=message):
        chats(pack(tmp_path / "download", files))


@pytest.mark.parametrize("pack", [as_bytes, lambda rows: zipped({"conversations.json": rows})])
def test_a_download_cut_at_any_byte_is_refused(tmp_path, pack):
    data = pack([claude(OTHER), openai()])
    for length in range(len(data)):
        with pytest.raises(SkillLeakError, match="cut short" if length > 3 else "download"):
            chats(save(tmp_path / "download", data[:length]) if length else tmp_path / "download")


JSON = st.recursive(
    st.none() | st.booleans() | st.floats(allow_nan=False) | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(JSON, max_size=3), st.integers(1, 9), st.booleans(), st.booleans())
def test_rows_do_not_depend_on_where_a_chunk_ends(monkeypatch, values, chunk, ascii, array):
    monkeypatch.setattr(json_rows, "CHUNK_BYTES", chunk)
    rows = [{"a": value} for value in values]
    lines = [json.dumps(each, ensure_ascii=ascii) for each in ([rows] if array else rows)]
    read = json_rows.json_rows("any", io.BytesIO("\n".join(lines).encode()), "utf-8")
    places = [f"{'row' if array else 'line'} {number + 1}" for number in range(len(rows))]
    assert list(read) == list(zip(places, rows, strict=True))


@given(st.sampled_from(FORMATS), st.data(), JSON)
def test_any_value_anywhere_is_read_or_refused_cleanly(tmp_path, make, data, value):
    row = holder = make()
    while True:
        key = data.draw(st.sampled_from(list(holder if isinstance(holder, dict) else [0])))
        if not (
            holder[key] and isinstance(holder[key], dict | list) and data.draw(st.integers(0, 4))
        ):
            break
        holder = holder[key]
    holder[key] = value
    try:
        assert all(
            turn["content"] for chat in chats(save(tmp_path / "any", [row])) for turn in chat
        )
    except SkillLeakError as error:
        assert "any" in str(error)


def test_an_export_is_not_held_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(json_rows, "CHUNK_BYTES", 2**14)
    rows = [chatgpt([{"role": "user", "content": "bees " * 4000}], str(id)) for id in range(400)]
    path = as_zip(tmp_path / "export.zip", {"conversations.json": rows})
    tracemalloc.start()
    count, peak = sum(1 for _ in read_conversations(path)), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 400
    assert peak < len(as_bytes(rows)) / 4


def test_a_conversation_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(json_rows, "MAX_ROW_CHARACTERS", 100)
    with pytest.raises(SkillLeakError, match="a row is over the limit of 100 characters"):
        chats(save(tmp_path / "any", [chatgpt()]))


def test_an_export_belongs_to_the_only_user_with_a_profile(tmp_path):
    path = save(tmp_path / "conversations.json", [claude(), claude(OTHER, "c2")])
    assert read_traces(path, ["ann"]) == {"ann": [TURNS, OTHER]}
    with pytest.raises(SkillLeakError, match="one person's history, but the profiles have 2"):
        read_traces(path, ["ann", "bo"])


def test_different_people_are_never_merged(tmp_path):
    team = save(tmp_path / "team.json", [claude(), claude(OTHER, "c2", account="a2")])
    assert read_traces(team, ["ann"]) == {"a1": [TURNS], "a2": [OTHER]}
    mixed = save(tmp_path / "mixed.json", [openai() | {"user": "bo"}, openai()])
    with pytest.raises(SkillLeakError, match="1 of the 2 conversations name no user"):
        read_traces(mixed, ["ann"])


def test_a_persona_run_takes_an_export(tmp_path, engine):
    turns = [{"role": "user", "content": "I love mango."}]
    export = as_zip(tmp_path / "export.zip", {"conversations.json": [chatgpt(turns)]})
    facts = write_jsonl(
        tmp_path / "facts.jsonl", [{"user": "ann", "field": "food", "value": "mango"}]
    )
    options = ("--traces", export, "--profiles", facts, "--out", tmp_path / "out")
    result = cli("run", "persona", "--model", "any", *options)
    assert result.exit_code == 0, result.output
    rows = json.loads((tmp_path / "out/results.json").read_text())["rows"]
    coverage = {r["condition"]: r["value"] for r in rows if r["metric"] == "skill_coverage"}
    assert coverage["own"] == 1
    assert coverage.get("wrong_person") is None
