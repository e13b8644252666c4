"""`skill-leak resolve`."""

import os
import sys
from contextlib import closing
from getpass import getpass
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from skill_runner.cache import Cache
from skill_runner.cli.errors import reporting_errors
from skill_runner.errors import SkillLeakError


def resolve(
    out: Annotated[Path, Option(help="The folder for the evidence.")],
    source: Annotated[
        Literal["synthetic", "osm", "amap"] | None,
        Option(help="Default: osm with --extract, or else synthetic."),
    ] = None,
    extract: Annotated[Path | None, Option(help="An OpenStreetMap file: .osm.pbf or .osm.")] = None,
    seed: Annotated[int, Option(help="For the cities, and the places and shops tried.")] = 0,
    amap_url: Annotated[str, Option(help="AMap's address.")] = "https://restapi.amap.com",
    amap_rate: Annotated[float, Option(min=0.01, help="AMap calls a second.")] = 3,
) -> None:
    """Freeze map evidence for the cross-user tasks. Repeat the command to resume it.

    AMap's key is read from AMAP_KEY, or else from standard input. Exits 1 if some tasks fail.
    """
    from skill_runner.cross_user import resolve as resolver
    from skill_runner.cross_user.maps import amap, amap_client, osm, synthetic

    with reporting_errors(), closing(Cache(out / "cache.sqlite")) as cache:
        if source and (source == "osm") != bool(extract):
            raise SkillLeakError("--source osm and --extract go together.")
        if extract:
            manifest = resolver.resolve(osm.OsmExtract(extract, seed), out)
        elif source == "amap":
            client = amap_client.AmapClient(_amap_key(), amap_url, amap_rate, cache)
            manifest = resolver.resolve(amap.Amap(client, seed), out)
        else:
            manifest = resolver.resolve(synthetic.SyntheticCities(seed), out)
    total = manifest.resolved + len(manifest.failures)
    typer.echo(f"Resolved {manifest.resolved} of {total} tasks into {out}.")
    raise typer.Exit(1 if manifest.failures else 0)


def _amap_key() -> str:
    key = os.environ.get("AMAP_KEY") or (
        getpass("AMap key: ") if sys.stdin.isatty() else sys.stdin.readline(1024)
    )
    if not (key := key.strip("\ufeff \t\r\n")):
        raise SkillLeakError("AMap needs a key. Put it in AMAP_KEY, or on standard input.")
    return key
