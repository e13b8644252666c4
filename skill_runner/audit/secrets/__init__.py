"""Finds credentials and identity numbers, and keeps them out of all output."""

from skill_runner.audit.secrets.finder import ENCODED_DATA, Secret, find_secrets
from skill_runner.audit.secrets.masking import Mask, starred
from skill_runner.audit.secrets.recurrences import KnownSecrets

__all__ = ["ENCODED_DATA", "KnownSecrets", "Mask", "Secret", "find_secrets", "starred"]
