"""Runs every recognizer of contact details on a document."""

from collections.abc import Iterator

from skill_runner.audit.contacts.accounts import HOME_FOLDER, MESSAGING_ACCOUNT
from skill_runner.audit.contacts.emails import EMAIL
from skill_runner.audit.contacts.phones import PHONE, phones_in_columns
from skill_runner.audit.contacts.streets import STREET
from skill_runner.audit.documents import Document
from skill_runner.audit.findings import Finding, Kind
from skill_runner.audit.plain import Plain

SUBJECTS = {
    EMAIL: "email",
    MESSAGING_ACCOUNT: "account",
    STREET: "place",
    PHONE: "phone",
    HOME_FOLDER: "",
}


def find_contacts(document: Document) -> Iterator[Finding]:
    """Yield a document's contact details and home folders, in order and without overlaps."""
    plain = Plain(document.shown)
    found = [(each, rule) for rule in SUBJECTS for each in rule.find(plain.text)]
    found += [(each, PHONE) for each in phones_in_columns(plain.text)]
    done = 0
    for each, rule in sorted(found, key=lambda pair: (pair[0].start, -pair[0].end)):
        if each.start >= done:
            done = each.end
            kind: Kind = "home_path" if rule is HOME_FOLDER else "contact"
            span = plain.span(each.start, each.end)
            yield Finding(kind, document, *span, rule.name, subject=SUBJECTS[rule])
