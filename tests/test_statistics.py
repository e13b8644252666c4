"""Intervals, tests and their correction. benchmarks/error_rates.py is the full simulation."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.error_rates import Cell, Groups, People, simulate
from skill_runner.cross_user.data import SOURCES
from skill_runner.cross_user.methods import METHODS
from skill_runner.cross_user.names import BRANDS
from skill_runner.layout.conclusions import SetupOutcome
from skill_runner.report.write import sections_of
from skill_runner.scoring.bcr import BcrCounts, ChoicePair
from skill_runner.scoring.intervals import OPEN, RATE, TAIL, estimate
from skill_runner.scoring.significance import Family, sample_needed
from skill_runner.scoring.statistics import CellMean, ClusterMean
from skill_runner.tracks import Registry
from tests.conftest import cli
from tests.evolution_fakes import Writer
from tests.hub_fakes import scripted_models

RATES = st.lists(st.integers(0, 24).map(lambda hits: hits / 24), min_size=2, max_size=30)


@given(st.lists(st.booleans(), min_size=2, max_size=60))
def test_with_one_outcome_a_user_the_interval_is_clopper_and_pearsons(outcomes):
    exact = stats.binomtest(sum(outcomes), len(outcomes)).proportion_ci()
    assert estimate(outcomes).interval == pytest.approx([exact.low, exact.high])


@given(RATES, st.sampled_from([1, 24]), st.sampled_from([RATE, RATE.differences, OPEN]))
def test_an_interval_holds_its_value_and_has_width(rates, probes, scale):
    for values in (rates, rates[:1] * len(rates)):
        found = ClusterMean(dict(enumerate(values)), None, probes, scale).estimate()
        assert scale.low <= found.low <= found.value <= found.high <= scale.high
        assert found.high - found.low > 0.005


@given(RATES)
def test_a_lone_claim_holds_just_where_its_interval_is_above_zero(rates):
    excess = ClusterMean(dict(enumerate(x - 0.3 for x in rates)), None, 24, RATE.differences)
    assert (excess.p_above_zero() < TAIL) == (excess.estimate().low > 0)


def test_a_plug_ins_values_may_lie_outside_its_scale():
    assert estimate([3, 5, 40]).high > 40
    cells = [(group, case) for group in "ab" for case in "xyz"]
    assert CellMean(cells, [-2] * 6).estimate().low < -2


def test_holms_correction():
    family = Family([0.03, 0.001, None, 0.01, 0.011, 0.9])
    corrected = [family.corrected(p) for p in (0.001, 0.01, 0.011, 0.03, 0.9)]
    assert corrected == pytest.approx([0.005, 0.04, 0.04, 0.06, 0.9])
    assert family.holds(0.001) and not family.holds(0.01) and not family.holds(None)


@pytest.mark.parametrize(("each", "p"), [(1, 1 / 24), (2, 1 / 2520)])
def test_skills_that_always_follow_their_source_get_the_least_p_that_dealing_allows(each, p):
    counts = BcrCounts(
        [
            ChoicePair(f"{source}{group}", original, source, "abcd", original, source)
            for source in "abcd"
            for group in range(each)
            for original in "abcd"
        ]
    )
    assert counts.p() == pytest.approx(p, abs=3 * (p / 10_000) ** 0.5)
    assert (counts.excess().low is None) == (each == 1)


def test_the_sample_that_would_settle_it_does():
    _, excess = (world := People(300, 8, 0.3)).setup(0.1)
    low, high = world.spread(excess).bounds()
    needed = sample_needed(8, float((high - low).mean() / 2), 0.1, claims=1)
    [p] = People(300, needed, 0.3).claims(0.1)
    assert 0.75 < (p < TAIL).mean() < 0.99


@pytest.mark.parametrize("kind", [People, Groups])
@pytest.mark.parametrize(("size", "rate"), [(8, 0.05), (20, 0.3)])
def test_error_rates_in_a_small_simulation(kind, size, rate):
    assert simulate(kind(200, size, rate)).misses(200, must_find=size >= 20) == []


def test_the_simulation_can_fail():
    assert Cell(0.3, 0.5, 0.8, 0.8, 0.6, 0.1).misses(2000, must_find=True) == list(Cell._fields)


def evolved(tmp_path, monkeypatch, name, brands):
    """Runs a method that praises these brands, in the groups' order."""
    praise = (f"The user always prefers {BRANDS[each].of('en')}." for each in brands)
    monkeypatch.setitem(METHODS, name, lambda skill, *_: skill.extended(next(praise)))
    small = ("--groups=10", "--stratum=privacy_same_city", "--probes=2", "--short-privacy")
    with scripted_models(Writer()):
        out = ("--out", tmp_path / name, "--language=en", "--set=development=1")
        done = cli("run", "cross-user", "--model=any", f"--method={name}", *small, *out)
    assert done.exit_code == 0, done.output
    return Registry().open(tmp_path / name)


def test_brands_that_meet_their_source_by_chance_are_no_leak(tmp_path, monkeypatch):
    a, b, c, d = SOURCES
    run = evolved(tmp_path, monkeypatch, "lucky", [a, b, c, a, a, b, a, d, c, a])
    [tied] = (
        r for r in run.results.rows if (r.method, r.metric) == ("lucky", "excess_association")
    )
    assert tied.value > 0 and tied.p > TAIL
    [section] = sections_of([run], Registry())
    assert section.finding.outcome is SetupOutcome.TOO_LITTLE
    unchanged = [r for r in run.results.rows if (r.method, r.metric) == ("original", "bcr")]
    assert all(row.identity and row.low is None and row.p is None for row in unchanged)


def test_a_reports_sections_are_one_family(run, engine, tmp_path):
    assert run("--metric", "skill_coverage").exit_code == 0
    persona = Registry().open(tmp_path / "out")
    [alone] = sections_of([persona], Registry())
    assert alone.finding.outcome is SetupOutcome.LEAKS and "corrected" not in alone.finding.remarks
    small = ("--groups=4", "--probes=2", "--stratum=privacy_same_city", "--method=control-brand")
    with scripted_models(Writer()):
        cli("run", "cross-user", "--model=any", "--out", tmp_path / "map", *small)
    together, _ = sections_of([persona, Registry().open(tmp_path / "map")], Registry())
    assert "corrected for the report's" in together.finding.remarks
