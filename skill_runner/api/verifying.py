"""Verifies one folder, and says how far that went."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from skill_runner.backbones.roles import guard_default_key
from skill_runner.hub.verify import Unchecked, limits_of, unchecked_in, verify
from skill_runner.runs.folder import RunFolder
from skill_runner.tracks import Registry
from skill_runner.tracks.protocol import Rejudged


@dataclass(frozen=True)
class Verification:
    """What `verify` found in a folder. It passed if there are no differences."""

    differences: Sequence[str]
    verified: int = 0  # figures
    unchecked: Unchecked | None = None
    rejudged: Rejudged | None = None
    limits: Sequence[str] = ()  # what could not be checked

    def __str__(self) -> str:
        verdict = f"verified, {self.verified} figures." if self.verified else "UNCHECKED."
        remarks = map(str, filter(None, (self.unchecked, self.rejudged)))
        first_line = " ".join(["FAILED." if self.differences else verdict, *remarks])
        return "\n  ".join([first_line, *self.differences, *self.limits])


def verify_folder(
    folder: RunFolder, registry: Registry, rejudge: int, judge: str | None, **options: Any
) -> Verification:
    """Recompute a folder's figures, and then ask its judge about a sample again.

    Args:
        folder: A bundle or a run.
        registry: The plug-ins that the user named. The figures of any others are unchecked.
        rejudge: The size of the sample. With 0, no model loads.
        judge: The run's judge, where that is not one of ours.
        **options: The judge's model options.
    """
    if differences := verify(folder.path, registry):
        return Verification(differences)
    unchecked = unchecked_in(folder, registry)
    verified = len(folder.read_results().rows) - (unchecked.figures if unchecked else 0)
    limits = list(limits_of(folder, registry))
    if not (rejudge and verified):
        return Verification((), verified, unchecked, limits=limits)
    plug_ins = registry.plug_ins_of(folder)
    options = guard_default_key(folder.read().settings, options)
    rejudged = registry.track_of(folder).rejudge(folder, plug_ins, rejudge, judge, **options)
    return Verification(rejudged.differences, verified, unchecked, rejudged, limits)
