"""The `Track` Protocol and the registry, through which shared code reaches any track."""

from skill_runner.tracks.protocol import Track
from skill_runner.tracks.registry import Registry

__all__ = ["Registry", "Track"]
