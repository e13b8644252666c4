"""What a fix puts in the place of a finding, and that the file stays well formed."""

import ast
import csv
import json
import re
import string
import tomllib
from xml.etree import ElementTree

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from skill_runner.audit.documents import Document
from tests.audit_samples import KEY, audited, cleaned, fixed
from tests.test_audit_secrets import SECRETS

NAMES = ["SKILL.md", "a.json", "a.yaml", "a.py", "a.toml", "a.csv", "a.xml"]
PIECES = [*string.punctuation, "\n", "\n\n", "```", "```json\n", "---\n", "- ", "1. ", "> ", "    "]
texts = st.lists(st.sampled_from([*PIECES, "Go on. ", "|a|b|\n|-|-|\n"]) | st.text(max_size=5))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("2. Ask ⟦name|Priya⟧ first.\n", "2. Ask <name> first.\n"),
        ("Plan meals. The user is ⟦health|diabetic⟧. Check stock.\n", "Plan meals. Check stock.\n"),
        ("A.\n\nThe user is ⟦health|diabetic⟧.\n\nShe is a ⟦job|nurse⟧.\n\nB.\n", "A.\n\nB.\n"),
        ("- Plan.\n- ⟦health|Type 1 diabetic⟧\n- Shop.\n", "- Plan.\n- Shop.\n"),
        ("1. Plan.\n2. ⟦date|School run at 8⟧\n3. Shop.\n", "1. Plan.\n2. <date>\n3. Shop.\n"),
        ("- ⟦client|Oxbow⟧\n  - Send a PDF.\n", "- <client>\n  - Send a PDF.\n"),
        ("## ⟦client|Oxbow⟧\n\nGo.\n", "## <client>\n\nGo.\n"),
        ("不放糖，因为用户⟦health|患有糖尿病⟧。", "不放糖，因为用户<health>。"),
        ("Warn **⟦name|Priya** Nair⟧ early.", "Warn **<name>** early."),
        ("Her ⟦family|son is *a nurse⟧*, so be exact.", "Her <family>, so be exact."),
        ("Mind _⟦health|back pain_ and gout⟧ in plans.", "Mind <health> in plans."),
        ("See [⟦name|Priya](https://priya.dev⟧) today.", "See [<name>]() today."),
        (
            "| A | B |\n|---|---|\n| ⟦name|Ann | asthma⟧ |\n",
            "| A | B |\n|---|---|\n| <name> | <name> |\n",
        ),
        ("A | B\n--- | ---\n⟦name|Ann⟧ | 2\n", "A | B\n--- | ---\n<name> | 2\n"),
        ("```sh\nssh ⟦host|db-2.corp⟧\n```\n", "```sh\nssh REDACTED_HOST\n```\n"),
        ('```json\n{"age": ⟦age|34⟧}\n```\n', '```json\n{"age": "<age>"}\n```\n'),
        ("---\nname: ⟦name|priya⟧-mail\n---\nGo.", "---\nname: redacted-name-mail\n---\nGo."),
    ],
)
def test_the_span_goes_and_the_step_stays(before, after):
    assert cleaned(before) == after


def test_a_value_has_one_placeholder_throughout():
    assert cleaned("Ask ⟦name|Christina⟧, ⟦name|Christian⟧.") == "Ask <name>, <name-2>."
    assert cleaned("<p>Ask M&⟦name|uuml;ller⟧</p>", "a.xml") == "<p>Ask M&lt;name&gt;</p>"
    text = "Bill ⟦client|Oxbow⟧, ⟦client|Wren⟧, ⟦client|OXBOW⟧, ⟦name|Ann Lee⟧ and ⟦name|Ann⟧."
    assert cleaned(text) == "Bill <client>, <client-2>, <client>, <name> and <name>."


@pytest.mark.parametrize(
    ("name", "parse", "text"),
    [
        ("a.json", json.loads, '{"who": "Ann \\"A\\" Lee\\n", "age": 34, "kids": ["Bo", "Cy"]}'),
        ("a.toml", tomllib.loads, "age = 34 # years\nkids = [\"Bo\", 'Cy']\nn = '''Ann\nLee'''\n"),
        ("a.yaml", yaml.safe_load, 'who: "Ann Lee"\nkids:\n  - Bo Lee\n  - age: 4\nn: [Cy, Di]\n'),
        ("a.xml", ElementTree.fromstring, '<me id="Ann Lee"><b>Bo</b> &amp; Cy<age>34</age></me>'),
        ("a.py", ast.parse, "x = f(\"Ann Lee\", ['Bo'])  # Cy Lee\n"),
        (
            "a.csv",
            lambda text: [(a, b) for a, b in csv.reader(text.splitlines())],
            'who,age\n"Lee, Ann",34\n',
        ),
    ],
)
def test_no_span_of_words_breaks_a_format(name, parse, text):
    words = [each.span() for each in re.finditer(r"\b[A-Z]\w*|\d+", text)]
    for at, (start, _) in enumerate(words):
        for _, end in words[at:]:
            copy = cleaned(f"{text[:start]}⟦name|{text[start:end]}⟧{text[end:]}", name)
            assert copy != text
            parse(copy)


def test_front_matter_stays_valid_and_has_no_angle_brackets():
    front = cleaned('---\ndescription: ⟦name|Ann⟧ plans "meals"\n---\nCook.').split("---")[1]
    assert yaml.safe_load(front) == {"description": 'REDACTED_NAME plans "meals"'}


@pytest.mark.parametrize(("around", "secret"), SECRETS[::6])
def test_a_secret_is_replaced(around, secret):
    assert secret not in fixed(around.format(secret))


def test_an_xml_attribute_stays_well_formed():
    copy = fixed('<s><add key="DbPassword" value="Zq8vW2kLp47x" /></s>', name="a.xml")
    assert ElementTree.fromstring(copy)[0].attrib == {"key": "DbPassword", "value": "<secret>"}


@given(texts, texts, st.sampled_from(NAMES))
def test_no_line_is_left_out_of_the_sentences(before, after, name):
    document = Document(name, f"{''.join(before)}\n\nQuince marmalade\n{''.join(after)}")
    assert any("Quince marmalade" in each.raw for each in document.sentences)


@given(texts, st.sampled_from(NAMES))
def test_sentences_and_blocks_are_in_order_and_apart(pieces, name):
    document = Document(name, "".join(pieces))
    for parts in (document.sentences, document.blocks):
        edges = [edge for each in parts for edge in (each.start, each.end)]
        assert edges == sorted(edges)


@given(texts, texts, st.sampled_from(NAMES))
def test_any_text_is_audited_and_no_key_outlives_it(before, after, name):
    text = "".join([*before[:6], f" {KEY} ", *after[:6]])
    findings = audited(text, "I love spaghetti.", name=name).findings
    assert all(KEY[4:] not in each.text and each.start < each.end for each in findings)
    assert KEY[4:] not in fixed(text, name=name)
