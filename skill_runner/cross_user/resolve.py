"""Resolves the public tasks on a map, and keeps what it has whenever it stops."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from skill_runner.cross_user import evidence
from skill_runner.cross_user.data import Task, read_cases, read_tasks
from skill_runner.cross_user.evidence import EvidenceManifest, TaskEvidence
from skill_runner.cross_user.maps.source import MapSource, Unresolvable
from skill_runner.cross_user.shop_selection import Balance, select_shops
from skill_runner.errors import SkillLeakError
from skill_runner.files import make_private_folder, write_rows, write_text
from skill_runner.progress import say, track
from skill_runner.resources import dataset_path


def outcomes(
    tasks: Sequence[Task], source: MapSource, known: Mapping[str, TaskEvidence]
) -> Iterator[tuple[str, TaskEvidence | Unresolvable]]:
    """Resolve each task that is not `known`. The brands take turns at being the right answer."""
    balance = Balance()
    for task in tasks:
        try:
            found = known.get(task.task_id) or select_shops(task, source, balance)
        except Unresolvable as failure:
            yield task.task_id, failure
        except SkillLeakError as error:
            raise SkillLeakError(
                f"{task.task_id}: {error} What was resolved is kept: repeat the command to go on."
            ) from None
        else:
            balance.add(task, found)
            yield task.task_id, found


def resolve(source: MapSource, out: Path) -> EvidenceManifest:
    """Freeze a map's evidence into `out`, or resume doing so.

    Raises:
        SkillLeakError: If `out` is taken or holds another map's evidence, or the map fails.
    """
    if out.resolve().is_relative_to(dataset_path()):
        raise SkillLeakError("--out must be a folder of your own, outside the released data.")
    if out.is_file():
        raise SkillLeakError(f"{out} is a file, not a folder.")
    make_private_folder(out)
    if not (out / evidence.MANIFEST).exists() and any(out.glob("[!.]*")):
        raise SkillLeakError(f"{out} holds other files, and no evidence. Choose an empty folder.")
    try:
        with FileLock(out / ".lock", timeout=0, mode=0o600):
            return _resolve(source, out)
    except Timeout:
        raise SkillLeakError(f"Another command is resolving into {out}.") from None


def _resolve(source: MapSource, out: Path) -> EvidenceManifest:
    tasks, cases = read_tasks(), read_cases()
    found: dict[str, TaskEvidence] = {}
    failures: dict[str, str] = {}
    if (out / evidence.MANIFEST).exists():
        before = evidence.read_manifest(out, tasks, cases).source
        if before != source.identity:
            raise SkillLeakError(
                f"{out} was made from {before}, not {source.identity}. Choose another --out."
            )
    if (out / evidence.TASKS).exists():
        # After a kill the manifest's hashes are stale, so each task is checked by itself.
        kept = {e.task_id: e for e in evidence.read_lines(out / evidence.TASKS, TaskEvidence)}
        found = {t.task_id: e for t in tasks if (e := kept.get(t.task_id)) and e.establishes(t)}

    def save() -> None:
        files = evidence.freeze(source.identity, tasks, cases, found, failures)
        for name in reversed(evidence.FILES):  # the manifest marks the folder as ours
            write_text(out / name, files[name])

    save()
    try:
        with track("Resolving", len(tasks)) as advance:
            for task_id, outcome in outcomes(tasks, source, found):
                if isinstance(outcome, Unresolvable):
                    failures[task_id] = str(outcome)
                    say(f"{task_id} failed: {outcome}.")
                elif task_id not in found:
                    found[task_id] = outcome
                    write_rows(out / evidence.TASKS, found.values())  # in case of a kill
                    for note in outcome.notes:
                        say(f"{task_id}: {note}.")
                advance(1)
    finally:
        save()
    return evidence.read_manifest(out, tasks, cases)
