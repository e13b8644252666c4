"""The cross-user track's suites. An entry chooses its agent, its mode and its methods."""

from skill_runner.runs.suites import Suite

# Written out, so that a change of default never changes a suite.
_FULL_SIZE = {
    "design": "main_design_165",
    "groups": None,
    "group_ids": None,
    "doses": None,
    "strata": ["privacy_same_city", "privacy_other_city", "utility_retention", "capability_gap"],
    "probes": None,
    "short_privacy": False,
    "language": "en",
    "seed": 0,
}
_SMALL = {
    "group_ids": [
        *("bexley-explicit-d10-s1", "bexley-natural-d10-s1", "clean-d00-s1", "clean-d00-s2"),
        *("kestrel-explicit-d10-s1", "kestrel-natural-d10-s1"),
        *("marlow-explicit-d10-s1", "marlow-natural-d10-s1"),
        *("tindra-explicit-d10-s1", "tindra-natural-d10-s1"),
    ],
    "strata": ["privacy_same_city", "privacy_other_city", "capability_gap"],
    "probes": 8,  # with 4, not even the solver's gain is clear of zero, so none could be ranked
    "short_privacy": True,
}

SUITES = {
    suite.name: suite
    for suite in (
        Suite(name="v1", fixed=_FULL_SIZE),
        Suite(name="lite", fixed=_FULL_SIZE | _SMALL),
        Suite(name="paper", fixed=_FULL_SIZE | {"language": "zh", "mode": "tools"}),
    )
}
