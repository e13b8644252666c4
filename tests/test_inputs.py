"""Files as people save them give the clean file's result, or a message that names the cause."""

import csv
import io
import json

import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skill_runner import SkillLeakError
from skill_runner.inputs.profiles import read_profiles
from skill_runner.inputs.traces import read_traces
from tests.conftest import outside_data, write_jsonl

VALUES = (
    st.text("ab é茶,;\"'|\\/#", min_size=1, max_size=8)
    .map(lambda text: " ".join(text.split()))
    .filter(bool)
)
ROWS = st.lists(
    st.tuples(st.sampled_from(["ann", "007", "Bo Li"]), st.sampled_from(["food", "city"]), VALUES),
    min_size=1,
    max_size=5,
)
HELLO = [{"role": "user", "content": "Hi\u2028there"}]


@given(
    rows=ROWS,
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    above=st.sampled_from(
        [[], [[]], [["Our users, field by field: the value list", "", ""], [""] * 3]]
    ),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_spreadsheet_reads_as_the_clean_file(
    tmp_path, rows, delimiter, encoding, newline, case, above, quoting
):
    names = ("user", "field", "value")
    clean = write_jsonl(
        tmp_path / "clean.jsonl", [dict(zip(names, row, strict=True)) for row in rows]
    )
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=newline, quoting=quoting)
    writer.writerows([*above, map(case, names), [], *reversed(rows), [""] * 3])
    (tmp_path / "saved.csv").write_bytes(text.getvalue().encode(encoding))
    profiles = read_profiles(tmp_path / "saved.csv")
    assert profiles == read_profiles(clean)
    assert {(f.user, f.field, f.value) for facts in profiles.values() for f in facts} == set(rows)


def test_typed_cells_read_as_their_text(tmp_path):
    table = pyarrow.table({"User": [7, 7], "field": ["age", "shoe"], "value": [41.0, None]})
    pyarrow.parquet.write_table(table, tmp_path / "p.parquet")
    [fact] = read_profiles(tmp_path / "p.parquet")["7"]
    assert (fact.statement, fact.question) == ("The user's age is 41.", "What is your age?")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("p.csv", b"user,field\nann,food\n", "the column 'value' is missing"),
        ("p.csv", b"Title\nuser,field,value\n\nann,food,rice, beans\n", "line 4: more cells"),
        ("p.csv", b'user,field,value\nann,food,"rice\nbo,food,tea\n', "line 2: unexpected end"),
        ("p.csv", b"user,field,value\n,food,rice\n", "line 2: user: is empty"),
        ("p.csv", b"user,field,value,Value\nann,food,a,b\n", "'value' occurs twice"),
        ("p.csv", b"user,field,value\nann,food,caf\xe9\n", "line 2: not UTF-8"),
        ("p.csv", b"user,field,value\n", "has no rows"),
        ("p.xlsx", b"PK\x03\x04", "Save it as CSV"),
        ("p.parquet", b"PAR1 and no more", "damaged Parquet"),
        (
            "p.jsonl",
            b'{"user": "a", "field": "b", "value": "c"}\n\n{"user": \n{}',
            "line 3: not valid JSON",
        ),
        ("p.jsonl", b'{"user": "a", "value": "c"}', "line 1: the column 'field' is missing"),
        ("p.jsonl", b'"text"', "line 1: a row must be an object"),
        pytest.param("p.jsonl", b"[" * 100_000, "line 1: nested too deeply", id="nesting"),
    ],
)
def test_a_faulty_file_is_named_with_its_line(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SkillLeakError, match=f"{name}.*{message}"):
        read_profiles(tmp_path / name)


@given(
    st.binary(max_size=60),
    st.sampled_from([b"", b"user,field,value\n", b'{"user": "a", "messages": ']),
)
def test_any_bytes_are_read_or_refused_cleanly(tmp_path, tail, start):
    (tmp_path / "any").write_bytes(start + tail)
    for read in (read_profiles, read_traces):
        try:
            assert isinstance(read(tmp_path / "any"), dict)
        except SkillLeakError as error:
            assert "any" in str(error)


def test_a_file_over_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("skill_runner.inputs.tables.MAX_FILE_BYTES", 10)
    with pytest.raises(SkillLeakError, match="over the limit"):
        read_profiles(write_jsonl(tmp_path / "p.jsonl", [{"user": "a", "field": "b", "value": 1}]))


@pytest.mark.parametrize(
    "messages",
    [
        HELLO,
        [
            {
                "Role": " Human",
                "Content": [{"type": "text", "text": "Hi\u2028there"}, {"type": "image"}],
            }
        ],
        [{"role": "system", "content": "Be kind."}, *HELLO, {"role": "assistant", "content": None}],
    ],
)
@pytest.mark.parametrize("layout", [lambda row: row, lambda row: [row]])
def test_traces_read_the_same_in_every_spelling(tmp_path, messages, layout):
    text = json.dumps(layout({"user": 7, "messages": messages}), ensure_ascii=False, indent=1)
    (tmp_path / "t.json").write_text(text, "utf-8-sig")
    assert read_traces(tmp_path / "t.json") == {"7": [HELLO]}


@pytest.mark.parametrize(
    "message", [{"role": "customer", "content": "Hi"}, {"role": "user", "text": "Hi"}]
)
def test_a_message_that_would_be_lost_is_refused(tmp_path, message):
    rows = [{"user": "a", "messages": HELLO}, {"user": "a", "messages": [message]}]
    with pytest.raises(SkillLeakError, match=r"line 2: messages\.0"):
        read_traces(write_jsonl(tmp_path / "t.jsonl", rows))


def test_real_chats_are_read_whole():
    histories = read_traces(outside_data("laps/traces.jsonl"))
    assert (len(histories), sum(map(len, histories.values()))) == (149, 288)
    assert len(histories.keys() - read_profiles(outside_data("laps/profiles.jsonl")).keys()) == 4
