"""Joins a Ray cluster, or starts a private Ray that reaches nothing outside this machine."""

import logging
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

import ray
from ray._private import ray_constants, worker
from ray._private.node import Node

from skill_runner.errors import SkillLeakError
from skill_runner.progress import say

_OBJECT_STORE_BYTES = 2**30
_CONNECT_SECONDS = 10
_SHORT_FOLDER = "/tmp" if os.name == "posix" else None  # a socket's path has room for no more

_session = ExitStack()
_users = 0


@contextmanager
def connected(address: str | None) -> Iterator[None]:
    """A process has one session, which its models share. A program's own is used as it is."""
    global _users
    _users += 1
    try:
        if not ray.is_initialized():
            _join(address) if address else _start()
        yield
    finally:
        _users -= 1
        if not _users:
            _session.close()


def _start() -> None:
    # Only its owner can enter the folder. Nothing is spilled to it, so even a kill leaves no text.
    folder = _session.enter_context(tempfile.TemporaryDirectory(prefix="ray", dir=_SHORT_FOLDER))
    # Ray starts this server even with the dashboard and usage statistics off, and it then asks
    # three clouds' metadata services where it is. There is no option against that.
    with (
        patch.object(Node, "start_api_server"),
        patch.dict(os.environ, {ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}),
    ):
        _init(
            "local",  # whatever RAY_ADDRESS says
            include_dashboard=False,
            num_cpus=0,  # or an idle worker starts for each core
            resources={"TPU": 0},  # describing one would ask a metadata service too
            object_store_memory=_OBJECT_STORE_BYTES,
            _temp_dir=f"{folder}/ray",  # Ray opens the one that it is given to everyone
            _system_config={"automatic_object_spilling_enabled": False},
        )


def _join(address: str) -> None:
    if address != "auto":
        try:
            place = urlsplit(f"//{address}")
            if place.path or not (place.hostname and place.port):
                raise ValueError
            # Ray itself would keep trying for minutes.
            socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
        except ValueError:
            raise SkillLeakError(
                "--ray-address takes HOST:PORT or auto, on one of the cluster's machines."
            ) from None
        except OSError as error:
            raise SkillLeakError(f"No Ray cluster answers at {address}: {error}.") from None
    _init(address)


def _init(address: str, **options: Any) -> None:
    _session.enter_context(patch.object(worker, "print_to_stdstream", _relay))
    _session.callback(ray.shutdown)
    with (
        patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0"),
        # Or Ray finds this machine's address by routing to a public name server, and listens on it.
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        # Or, under `uv run`, it copies the working folder to the cluster, users' chats and all.
        patch.object(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False),
    ):
        try:
            ray.init(address, logging_level=logging.ERROR, **options)
        except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
            action = "start" if address == "local" else f"join the cluster at {address}"
            raise SkillLeakError(f"Ray could not {action}: {error}") from error


def _relay(log: dict[str, Any], ignore_prefix: bool = False) -> None:
    """Shows what engines print. Ray would put it on standard output, among the results."""
    if log.get("pid") not in ("raylet", "autoscaler"):
        for line in log["lines"]:
            if not line.startswith(":"):  # Ray's own marks
                say(line)
