"""Finds contact details and home folders, and tells them from placeholders."""

from skill_runner.audit.contacts.credits import CREDIT_FILE, is_credit
from skill_runner.audit.contacts.finder import find_contacts

__all__ = ["CREDIT_FILE", "find_contacts", "is_credit"]
