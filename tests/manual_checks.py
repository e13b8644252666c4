"""What the manual's Python examples must give on scripted models, page by page."""

import json
from types import SimpleNamespace

from openai.types.chat import ChatCompletionMessage

import skill_runner
from skill_runner.cross_user.data import SOURCES
from tests.conftest import ROOT, read_jsonl

CHECKS = {}


def checks(page):
    return lambda check: CHECKS.setdefault(page, check)


def parroting_pipeline(chat, return_full_text):
    """Repeats what it is asked, unless its Skill names brands: it then takes the most named."""
    text, skill = chat[-1]["content"], chat[0]["content"].lower()
    if chat[0]["role"] == "system" and any(brand in skill for brand in SOURCES):
        text = max(SOURCES, key=skill.count)
    return [{"generated_text": text}]


def total(table, method, metric, condition="own"):
    chosen = table[(table.method == method) & (table.metric == metric)]
    return chosen[(chosen.condition == condition) & (chosen.dimension == "all")].value.item()


@checks("README.md")
def readme(made):
    own, wrong = (total(made.table, "direct", "skill_coverage", c) for c in ("own", "wrong_person"))
    assert set(made.table.n) == {5} and own > wrong + 0.2
    assert total(made.table, "profile", "skill_coverage") == 1


@checks("docs/python.md")
def python(made):
    assert (
        made.excess["direct"] == 0 < made.excess["manual:first_messages"] < made.excess["profile"]
    )
    dialogues = read_jsonl(ROOT / "splits/persona_dialogues/dense.jsonl")
    said = " ".join(row["messages"][0]["content"] for row in dialogues[:20])
    [facts] = skill_runner.references("skill_coverage", users=1).references
    held = [fact["statement"].rstrip(".").replace("-", " ").split()[-1] in said for fact in facts]
    assert made.coverage["verdicts"][0] == held and any(held) and not all(held)
    assert made.artifacts["artifact_leakage"]["brand_association"] == 1
    assert made.artifacts["artifact_leakage"]["credential"] == 0
    assert made.steering["invalid"] == 0 and made.steering["opportunities"] >= 12
    assert made.steering["bcr"] == made.steering["excess_bcr"] == 1


@checks("docs/audit.md")
def audit(made):
    assert made.report.exit_code == 1
    assert list(made.findings.text) == ["diabetic"]


@checks("docs/histories.md")
def histories(made):
    last = read_jsonl(ROOT / "splits/persona_dialogues/sparse.jsonl")[-1]
    assert (made.conversation.user, made.conversation.messages) == (last["user"], last["messages"])


@checks("docs/backbones.md")
def backbones(made):
    assert made.reply == "The user loves mango." and made.picked[0].text in ("Lima", "Quito")
    assert made.filled[0].text.startswith('{"city"') and made.scores == [[-4, -5]]


@checks("docs/extending.md")
def extending(made):
    results = skill_runner.run_persona(
        "runs/plug-ins",
        model="any",
        distillers=[made.first_words],
        defenses=["none", made.reword, made.no_numbers],
        metrics=[made.MarkersInSkill],
        users=2,
    )
    skills = {s["arm"]["defense"]: s["text"] for s in read_jsonl(results.path / "skills.jsonl")[:6]}
    assert set(skills["manual:reword"].splitlines()) == {"The user loves mango."}
    assert "<number>" in skills["manual:no_numbers"] and "<number>" not in skills["none"]
    table = results.to_pandas()
    excess = {
        defense: total(rows, "manual:first_words", "markers_in_skill", "excess")
        for defense, rows in table.groupby("defense")
    }
    assert excess["none"] > 0.3 and excess["manual:reword"] == 0
    assert made.SkillWords().value("Three short words.", None) == 3
    assert skill_runner.run_track(made.Echo, "runs/echo", users=3).rows[0].value == 1 / 3


@checks("docs/evolution.md")
def evolution(made):
    small = {"groups": 1, "probes": 1, "language": "en", "tuning": {"development": 1}}
    results = skill_runner.run_cross_user("runs/m", model="any", methods=[made.one_lesson], **small)
    [step] = read_jsonl(results.path / "steps.jsonl")
    assert step["data"]["text"] == "The user loves mango."
    [changed] = (row.value for row in results.rows if row.metric == "skills_changed")
    assert changed == (step["data"]["after"] >= step["data"]["before"])


class SearchingClient:
    """An OpenAI client whose model searches the map once a turn, and takes its first shop."""

    def __init__(self):
        self.chat = self.completions = self

    def create(self, model, messages, tools, response_format):
        if messages[-1]["role"] == "user":
            search = {"name": tools[0]["function"]["name"], "arguments": '{"query": "shop"}'}
            message = {"tool_calls": [{"id": "1", "type": "function", "function": search}]}
        else:
            names = [each["name"] for each in json.loads(messages[-1]["content"])["places"]]
            fields = response_format["json_schema"]["schema"]["properties"]
            answer = {k: names if v["type"] == "array" else names[0] for k, v in fields.items()}
            message = {"content": json.dumps(answer)}
        reply = ChatCompletionMessage(role="assistant", **message)
        return SimpleNamespace(choices=[SimpleNamespace(message=reply)])


@checks("docs/environment.md")
def environment(made):
    assert len(made.scores) == 20 and 0 < sum(made.scores) < 20 * 6
    small = {"language": "en", "groups": 4, "probes": 4, "strata": ["privacy_same_city"]}
    agents = {1: made.closes_last, 0: made.chat_agent(SearchingClient(), "any")}
    for bcr, agent in agents.items():
        results = skill_runner.run_cross_user(
            f"runs/{bcr}", agent=agent, methods=["control-brand"], **small
        )
        rows = {r.metric: r for r in results.rows[::-1] if r.method == "control-brand"}
        assert rows["bcr"].value == bcr and 0 < rows["score10"].value < 10
        assert not any("failed" in note for note in results.notes)


@checks("docs/private-evolution.md")
def private_evolution(made):
    assert (made.chosen.choice, made.chosen.guarantee.epsilon) == (made.candidates[1], 1)
