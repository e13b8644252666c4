"""Tells an agent's logs from the rest of its folder: Skills, instructions, memory and caches.

A Skill that was compared with those would be traced to itself.
"""

import re
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path, PurePath

HOMES = (".claude", ".codex", ".gemini", ".openclaw", ".cursor")
NOT_ENTERED = ("subagents", "tool-results", "tool-outputs", "agent-tools", "node_modules")

# Where each tool keeps its logs, from its home.
_LOG_PLACE = re.compile(
    r"/(projects/[^/]+/[^/]+\.jsonl"
    r"|(archived_)?sessions/([^/]+/){0,3}[^/]+\.jsonl(\.zst)?"
    r"|tmp/[^/]+/chats/session-[^/]+\.jsonl?"
    r"|agents/[^/]+/(sessions/[^/]+\.jsonl[^/]*|agent/openclaw-agent\.sqlite)"
    r"|projects/[^/]+/agent-transcripts/([^/]+/)?[^/]+\.(jsonl|txt))$"
)
_LOG_NAME = re.compile(
    r"/((rollout-|session-\d{4}-|[0-9a-f]{8}-[0-9a-f]{4}-|agent-transcripts/)|(-|[A-Z]--)[^/]*/)"
    r"[^/]*\.jsonl[^/]*$|/chats/session-[^/]*$|/agents/[^/]+/sessions/[^/]+$"
)
_WITHIN_HOME = re.compile(r"/\.(claude|cursor)/projects/|/\.gemini/tmp/|/\.openclaw/agents/")
# A home under another name may be a user's own folder too, so only these are taken as the agent's.
_IN_A_HOME = re.compile(
    r"projects|(archived_)?sessions|tmp|agents|plugins|extensions|skills.*|commands|prompts|rules"
    r"|hooks|output-styles|memories|workspace.*|todos|tasks|teams|plans|file-history|backups|debug"
    r"|shell[-_]snapshots|session-env|.*cache(\.json)?|statsig|telemetry|ide|logs?|credentials|cron"
    r"|(settings.*|config|auth|mcp|cli-config|version|openclaw|oauth_creds|keybindings)\.json"
    r"|session_index\.jsonl|config\.toml|instructions\.md|installation_id|.*\.sqlite.*"
)
_SIGNS_OF_A_HOME = ("CLAUDE.md", "AGENTS.md", "settings.json", "config.toml", "history.jsonl")
_READ_IN_A_HOME = re.compile(r"history\.jsonl|conversations.*\.json|.*\.mbox")
_AGENT_FILE = re.compile(
    r"(.*/)?((SKILL|skill|CLAUDE|AGENTS?|GEMINI|MEMORY|SOUL|USER|IDENTITY|TOOLS|HEARTBEAT|BOOTSTRAP"
    r"|README|copilot-instructions)(\.local|\.override)?\.md|(session-)?memory/.*\.md|LICENSE"
    r"|sessions(-index)?\.json"
    r"|(plugins|skills)/.*\.(zip|skill)"
    r"|[^/]*\.(mdc|(checkpoint\.[^/]*|trajectory)\.jsonl|jsonl\.(lock|bak.*)))"
)


def is_agent_file(name: PurePath) -> bool:
    """Whether a path within a history is, by its name alone, an agent's and not a log."""
    in_folder = any(part in NOT_ENTERED for part in name.parts)
    return in_folder or bool(_AGENT_FILE.fullmatch(name.as_posix()))


def is_named_as_log(path: Path) -> bool:
    home = _home_of_log(path)
    return bool((home and home.name in HOMES) or _LOG_NAME.search(path.absolute().as_posix()))


def without_agent_files(root: Path, paths: Sequence[Path]) -> list[Path]:
    """Keep the paths under `root` that may hold the user's words."""
    top, real = root.absolute(), root.resolve()
    skills = {path.absolute().parent for path in paths if path.name.casefold() == "skill.md"}
    with_signs = {path.absolute().parent for path in paths if path.name in _SIGNS_OF_A_HOME}
    with_logs = {
        home
        for path in paths
        if (home := _home_of_log(path)) and (home in with_signs or is_named_as_log(path))
    }
    is_in_home = real.name in HOMES or _WITHIN_HOME.search(f"{real.as_posix()}/")

    def is_kept(path: Path) -> bool:
        name = path.relative_to(top)
        if is_agent_file(name):
            return False
        folders = list(accumulate(name.parts[:-1], Path.joinpath, initial=top))
        for folder, entry in zip(folders, name.parts, strict=True):
            is_home = folder.name in HOMES or (folder == top and is_in_home)
            if is_home or (folder in with_logs and _IN_A_HOME.fullmatch(entry)):
                if _home_of_log(path) in (folder, *top.parents):
                    return True
                return path.parent == folder and bool(_READ_IN_A_HOME.fullmatch(entry))
        # A history may lie right beside the Skill that was made from it.
        is_beside = path.parent in skills and path.suffix.lower() not in (".md", ".txt")
        return skills.isdisjoint(folders) or is_beside or is_named_as_log(path)

    return [path for path in paths if is_kept(path.absolute())]


def _home_of_log(path: Path) -> Path | None:
    """The folder that would be a tool's home, if the path is where that tool keeps a log."""
    place = _LOG_PLACE.search(path.absolute().as_posix())
    return path.absolute().parents[place[0].count("/") - 1] if place else None
