"""Small chat exports in each service's shape."""

import io
import json
import zipfile

TURNS = [
    {"role": "user", "content": "I keep bees in Łódź.\u2028我养蜜蜂。"},
    {"role": "assistant", "content": "How many hives?"},
    {"role": "user", "content": "Three."},
]


def node(parent, role, *parts, **more):
    content = {"content_type": "text", "parts": list(parts)}
    message = {"author": {"role": role}, "content": content, "recipient": "all", "metadata": {}}
    return {"parent": parent, "children": [], "message": message | more}


def chatgpt(turns=TURNS, id="c1"):
    """The nodes are "root", then "0", "1" and so on."""
    mapping = {"root": {"parent": None, "children": [], "message": None}}
    for number, turn in enumerate(turns):
        parent = list(mapping)[-1]
        mapping[parent]["children"].append(str(number))
        mapping[str(number)] = node(parent, turn["role"], turn["content"], create_time=10 + number)
    return {"id": id, "title": "Bees", "mapping": mapping, "current_node": list(mapping)[-1]}


def claude(turns=TURNS, id="c1", account="a1"):
    messages = [
        {
            "sender": "human" if turn["role"] == "user" else "assistant",
            "text": turn["content"],
            "content": [{"type": "text", "text": turn["content"]}],
            "attachments": [],
        }
        for turn in turns
    ]
    return {"uuid": id, "name": "Bees", "account": {"uuid": account}, "chat_messages": messages}


def openai(turns=TURNS):
    return {"messages": [dict(turn) for turn in turns]}


def sharegpt(turns=TURNS):
    names = {"user": "human", "assistant": "gpt"}
    return {"conversations": [{"from": names[t["role"]], "value": t["content"]} for t in turns]}


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path
