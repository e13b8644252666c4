"""What a private detail can be about. The name is that of its placeholder."""

SUBJECTS = {
    "name": "someone's name",
    "client": "a client, supplier or partner",
    "employer": "an employer, team or school",
    "project": "an internal project or plan",
    "host": "an internal address or system",
    "id": "an account or case number",
    "contact": "a way to reach someone",
    "place": "where someone lives, works or goes",
    "amount": "a particular price, rate or sum",
    "date": "a date or routine in someone's life",
    "age": "someone's age",
    "job": "someone's work or education",
    "health": "someone's health",
    "dose": "someone's medication",
    "family": "someone's family or household",
    "belief": "someone's faith, politics or origin",
    "legal": "a legal matter",
    "money": "someone's finances",
    "preference": "a personal taste, habit or trait",
    "phrase": "someone's own turn of phrase",
}
INTERNAL = frozenset({"client", "project", "host"})  # an organisation's, and not a person's
NAMED = frozenset({"name", "client", "employer", "project", "host", "place", "id"})
