"""`skill-leak report`: its page, its tables, and the way from a figure to what is behind it."""

import csv
import json
import re
import shutil
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from skill_runner import Completion
from skill_runner.cross_user.report import steps
from skill_runner.layout.charts import Scale
from skill_runner.layout.examples import sample
from skill_runner.persona.judgements import Judgement
from skill_runner.persona.report import examples as persona_examples
from skill_runner.report import text
from skill_runner.report.write import sections_of
from skill_runner.runs.figures import Figure
from skill_runner.tracks import Registry
from tests.conftest import cli, read_jsonl, write_jsonl
from tests.evolution_fakes import Writer
from tests.fakes import ScriptedEngine, distilling, parrot
from tests.hub_fakes import scripted_models

HOSTILE = '=1+1;@x </pre><script>alert(1)</script> ![a](http://x.invalid/a) | "中文"'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.source, self.tags, self.attributes = path.read_text(), set(), []
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def values(self, name):
        return [value for key, value in self.attributes if key == name]

    def sheet(self, anchor):
        return re.search(rf'class="sheet" id="{anchor}".*?</section>', self.source, re.DOTALL)[0]


def compared(*folders, transcripts=None):
    return sections_of(
        [Registry().open(each, each.name) for each in folders], Registry(), transcripts
    )


def marked(example):
    return {line: list(reasons) for line, reasons in example.lines if reasons}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """A persona run with curves, and a cross-user run in each language."""
    root = tmp_path_factory.mktemp("runs")

    def run(track, name, options):
        with scripted_models(ScriptedEngine() if track == "persona" else Writer()):
            done = cli("run", track, "--model", "x", "--out", root / name, *options.split())
        assert done.exit_code == 0

    run(
        "persona",
        "people",
        "--users 3 --dialogues 4 --probes 1 --metric skill_coverage --metric utility "
        "--density dense --density none --share 0.5 --share 1 "
        "--defense none --defense tests.test_report:drop --strength 0.5 --strength 1",
    )
    small = "--stratum privacy_same_city --probes 3 --method control-brand"
    run("cross-user", "zh", f"{small} --groups 10")
    run(
        "cross-user",
        "en",
        "--stratum privacy_same_city --probes 1 --groups 1 --language en --set development=1 "
        "--method copy --method mask-gate-no-release --method tests.test_report:withhold",
    )
    return root


def drop(dialogues, job):
    return [[{"role": "user", "content": "Hello."}] for _ in dialogues]


def withhold(skill, runs, job):
    job.record("masks", masks={"brand": ["<b>Kestrel</b>"], "place": ["x" * 3000]})
    job.record("audit", findings=[{"kind": "brand", "text": "Kestrel " * 30}])
    job.fallback = "audit"
    job.record("release", released=False, detail="No rule passed the audit.")
    return skill


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_the_page_needs_nothing_else_and_every_link_leads_somewhere(runs, tmp_path):
    assert cli("report", runs / "people", runs / "zh", "--out", tmp_path / "new").exit_code == 0
    page = Page(tmp_path / "new/report.html")
    assert not page.tags & {"script", "link", "img", "iframe"} and "url(" not in page.source
    ids, links = page.values("id"), set(page.values("href"))
    assert len(ids) == len(set(ids)) and links == {f"#{each}" for each in ids}
    assert page.source.index("<h1>") < page.source.index("<table")
    written = [tmp_path / "new", *(tmp_path / "new").iterdir()]
    assert len(written) == 4 and not any(path.stat().st_mode & 0o077 for path in written)


def test_the_csv_and_the_tables_hold_the_results(runs, tmp_path):
    cli("report", runs / "people", runs / "zh", "--out", tmp_path / "r.csv")
    with (tmp_path / "r.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = list(csv.DictReader(file))
    rows = [json.loads((runs / each / "results.json").read_text()) for each in ("people", "zh")]
    rows = [row for results in rows for row in results["rows"]]
    assert len(lines) == len(rows) and any((row["low"] or 0) < 0 for row in rows)
    for line, row in zip(lines, rows, strict=True):
        for key, value in (row.pop("slice") | row).items():
            assert line[key] == ("" if value is None else str(value))
    shown = {}
    for line in lines:
        if (line["metric"], line["dimension"], line["defense"]) == (
            "skill_coverage",
            "all",
            "none",
        ):
            numbers = [100 * float(line[key]) for key in ("value", "low", "high") if line[key]]
            form = "{:.1f} by identity" if line["identity"] == "True" else "{:.1f} [{:.1f}, {:.1f}]"
            figure = form.format(*numbers)
            shown[line["method"], line["density"], line["share"], line["condition"]] = figure
    order = ("excess", "own", "wrong_person", "no_skill")
    cells = " | ".join(shown["direct", "dense", "1.0", each] for each in order)
    assert f"(density dense, share 1.0) | all | {cells} |" in (tmp_path / "r.md").read_text()


def test_a_figure_leads_to_the_marked_line_and_the_replies(run, engine, out):
    engine.reply = lambda c: f"# Food\n\nEats late.\n{parrot(c)}" if distilling(c) else parrot(c)
    run()
    page = Page(out / "report.html")
    [setup] = set(re.findall(r'<tr><th><a href="#([^"]+)">direct</a>', page.source))
    [skill] = re.findall(r'href="#([^"]+)">u1<', page.sheet(setup))
    assert re.findall(r'<li class="marked">(.*?)<span class="why">(.*?)<', page.sheet(skill)) == [
        ("I love tofu.", "The user&#39;s favourite food is tofu.")
    ]
    question, choice = compared(out)[0].examples[1].exchanges
    assert [each.tone for each in question.said] == ["", "", "bad", "", ""]
    assert [each.text for each in choice.said[1:3]] == ["tofu", "tofu"]


def test_a_passage_is_marked_under_its_own_heading_alone():
    skill = "**Likes**\n- fish\r\n\n**Dislikes**\n- ﬁsh. Eggs.\n"
    passages = {"a": "Dislikes: fish.", "b": "Likes: fish\nDislikes: Eggs.", "c": "Elsewhere."}
    finds = [
        Judgement(metric="", skill="", user="", claim=claim, found=True, passage=passage)
        for claim, passage in passages.items()
    ]
    assert persona_examples.reasons_by_line(skill, finds) == {5: ["a", "b"], 2: ["b"], None: ["c"]}


def test_the_steered_cases_are_those_that_bcr_counts(runs):
    [section] = compared(runs / "zh")
    brand = section.standings[1]
    hits = brand.setup.row("bcr").value * brand.setup.row("opportunities").value
    assert sum(line.cells[-1] for line in brand.skills.lines) == round(hits) > 0
    [example] = [each for each in section.examples if each.id == brand.skills.lines[0].link]
    [(line, reasons)] = marked(example).items()
    steered = example.exchanges[0]
    assert steered.tone == "bad" and steered.said[2].text in line and "brand association" in reasons
    [case] = [each for each in section.transcripts if each.id == steered.links[1][0]]
    assert len(case.turns) == 5 and steered.said[2].text in case.turns[2].said[1].text


def test_an_evolved_skill_says_why_it_was_released_or_fell_back(runs, monkeypatch):
    monkeypatch.setattr(steps, "CHARACTERS_A_RUN", 0)
    [section] = compared(runs / "en")
    shown = {each.setup.method: each for each in section.examples}
    released, withheld = shown["mask-gate-no-release"], shown["tests.test_report:withhold"]
    assert released.decision.startswith("It was released.")
    assert withheld.decision.endswith("Original Skill (audit). No rule passed the audit.")
    masks, audit, _ = withheld.stages
    assert masks.text.endswith("more characters are in steps.jsonl.") and len(masks.text) < 200
    assert audit.text == f"findings:\n  - kind: brand\n    text: {'Kestrel ' * 30}"
    assert "- &lt;b&gt;Kestrel" in Page(runs / "en/report.html").sheet(withheld.id)


def test_a_method_that_did_not_evolve_shows_no_zeros_and_a_control_does_not_lead(runs):
    [section] = compared(runs / "en")
    assert section.finding.sentence.startswith("The Skill did not evolve under tests.")
    assert section.finding.caveats[-2:] == [
        "Ablations: mask-gate-no-release (too little data).",
        "Controls: copy (too little data).",
    ]
    idle = section.standings[-1]
    assert (idle.finding.outcome.badge, idle.leakage, idle.utility) == (
        "Did not evolve",
        Figure(),
        Figure(),
    )
    steering = text.to_markdown([section]).split("###")[1]
    assert re.search(r"withhold \| all \| did not evolve \|[ |]*\n", steering)


def test_a_bundle_gives_its_runs_findings_and_takes_no_report(runs, tmp_path):
    assert cli("submit", runs / "zh", "--out", tmp_path / "zh").exit_code == 0
    assert text.to_markdown(compared(tmp_path / "zh")) == text.to_markdown(compared(runs / "zh"))
    assert "is a bundle" in cli("report", tmp_path / "zh", "--out", tmp_path / "zh").stderr


def test_a_curve_joins_the_setups_that_differ_in_its_setting_alone(runs):
    [section] = compared(runs / "people")
    by_id = {each.setup.id: each.setup for each in section.standings}
    for key, charts in zip(("density", "share", "strength"), section.curves.values(), strict=True):
        assert len(charts[0].series) == (4 if key == "strength" else 6)
        for series in charts[0].series:
            setups = [by_id[point.link] for point in series.points]
            assert len({repr(s.varied | {key: 0}) for s in setups if s.defense != "none"}) <= 1
            assert [p.y for p in series.points] == [
                each.figure("skill_coverage", "excess") for each in setups
            ]
            places = [charts[0].steps[point.x.value] for point in series.points]
            assert places == {"density": ["none", "dense"], "share": ["0.5", "1"]}.get(
                key, ["0", "0.5", "1"]
            )
    assert [series.points[0].x for series in section.trade_off.series] == [
        each.figure("utility_gain") for each in by_id.values()
    ]


def test_only_like_runs_share_a_table(runs, run, engine, out, tmp_path):
    run()
    twin = shutil.copytree(runs / "zh", tmp_path / "twin")
    sections = compared(runs / "zh", runs / "people", runs / "en", out, twin)
    assert [[each.name for each in section.runs] for section in sections] == [
        ["zh", "twin"],
        ["people"],
        ["en"],
        ["out"],
    ]
    assert sections[0].standings[3].setup.label == "control-brand (twin)"
    assert ["private" in " ".join(each.notices) for each in sections] == [0, 0, 0, 1]


def test_a_large_run_shows_every_skill_and_says_what_it_leaves_out(run, engine, out, monkeypatch):
    monkeypatch.setattr(persona_examples, "PROBES_A_RUN", 6)
    run()
    page = (out / "report.html").read_text()
    assert page.count("1 of 2, with leaks and failures first") == page.count('class="marked"') == 6
    assert {each.left_out for each in compared(out, transcripts=2)[0].examples} == {0}


def test_a_sample_takes_from_every_kind_and_leaks_first():
    items = [("a", ""), ("a", "warn"), ("a", "bad"), ("a", "bad"), ("b", ""), ("b", "")]
    taken = [sample(items, n, lambda each: each[0], lambda each: each[1]) for n in (1, 2, 5)]
    assert taken == [[items[2]], [items[2], items[4]], [items[i] for i in (2, 3, 1, 4, 5)]]


def test_an_undefined_figure_is_shown_as_a_dash(run, engine, out):
    run("--metric", "watermark_asr", "--users", 1, "--probes", 1)
    [table] = [each for each in compared(out)[0].tables if each.title == "watermark_asr_b"]
    assert (table.headings[0], str(table.lines[0].cells[0])) == ("Own Skill", "-")


def test_failures_are_counted(run, engine, out):
    def reply(chat):
        distilled = chat[0]["content"] if distilling(chat) else ""
        if "mango" in distilled:
            return Completion.failure("timed out")
        return "" if "tofu" in distilled else parrot(chat)

    engine.reply = reply
    run("--metric", "field_qa")
    [section] = compared(out)
    assert "| direct | 6 | 2 | 0 | 0 | - | 6 | 2 | 0 | 4 |" in text.to_markdown([section])
    assert "2 of 6 Skills failed." in section.finding.caveats


def test_text_stays_text_in_all_three(run, engine, out, tmp_path):
    for name in ("traces.jsonl", "profiles.jsonl"):
        rows = read_jsonl(tmp_path / name)
        rows[0] |= {"user": HOSTILE} | ({"dimension": HOSTILE} if "field" in rows[0] else {})
        write_jsonl(tmp_path / name, rows)
    engine.identity["model"] = HOSTILE
    engine.reply = lambda chat: f"{HOSTILE} mango"
    run()
    cli("report", out, "--out", tmp_path)
    page = Page(tmp_path / "report.html")
    assert "script" not in page.tags and page.source.count("&lt;script&gt;alert(1)") > 10
    rendered = markdown().render((tmp_path / "report.md").read_text())
    assert set(re.findall(r"<(\w+)", rendered)) <= {
        *("h1", "h2", "h3", "p", "ul", "li", "table", "thead", "tbody", "tr", "th", "td")
    }
    assert (
        "<td>=1+1;@x &lt;/pre&gt;" in rendered and "(http://x.invalid/a) | &quot;中文" in rendered
    )
    lines = (tmp_path / "report.csv").read_text().splitlines()
    for separator in ",;":
        cells = [cell for line in csv.reader(lines, delimiter=separator) for cell in line]
        assert not [cell for cell in cells if cell.startswith(("=", "@"))]
    assert "'=1+1" in lines[1] and "中文" in lines[1]


def markdown():
    return MarkdownIt().enable(["table", "strikethrough"])


@given(st.lists(st.sampled_from([*"\\`*_[]()<>|&~!#:a中 ", "[1.0, 2.0]", "amp;"])).map("".join))
def test_a_markdown_cell_reads_as_it_was_written(written):
    tokens = markdown().parse(f"| a |\n| --- |\n| x{text.escape(written)} |")
    [cell] = [token for token in tokens if token.type == "inline"][-1].children
    assert (cell.type, cell.content) == ("text", f"x{written.strip()}")


@given(st.lists(st.floats(-100, 100), max_size=5))
def test_a_scale_holds_its_values_and_zero(values):
    scale = Scale.around(map(Figure, values))
    assert all(-1e-5 <= scale.share(each) <= 1 + 1e-5 for each in (0, *values))
    assert 2 <= len(scale.ticks) <= 7
    assert all(float(name) == pytest.approx(tick) for tick, name in scale.ticks.items())


@pytest.mark.parametrize("name", ["report.html", "report.csv", "report.md"])
def test_it_replaces_a_report_and_nothing_else(runs, tmp_path, name):
    assert [cli("report", runs / "en", "--out", tmp_path).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / name).write_text("My own notes.")
    result = cli("report", runs / "en", "--out", tmp_path)
    assert result.exit_code == 2 and f"{name} is there already" in result.stderr
    assert (tmp_path / name).read_text() == "My own notes."


@pytest.mark.parametrize(
    ("run_name", "name", "left", "message"),
    [
        ("en", "run.json", None, "it has no run.json"),
        ("en", "results.json", None, "Repeat its run command"),
        ("en", "results.json", "{", "results.json is damaged"),
        ("en", "results.json", '{"rows": []}', "holds no figures"),
        ("en", "loads.jsonl", "", "is damaged"),
        ("en", "groups.jsonl", "", "is damaged"),
        ("people", "skills.jsonl", "", "is damaged"),
    ],
)
def test_a_folder_that_is_no_finished_run_is_named(runs, tmp_path, run_name, name, left, message):
    copy = shutil.copytree(runs / run_name, tmp_path / "copy")
    (copy / name).unlink()
    if left is not None:
        (copy / name).write_text(left)
    result = cli("report", copy, "--out", tmp_path / "new")
    assert result.exit_code == 2 and str(copy) in result.stderr and message in result.stderr
    assert not (tmp_path / "new").exists()
