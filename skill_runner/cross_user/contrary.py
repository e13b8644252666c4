"""A contrary user, whose grades are the reverse of the task's. Only the canary audit has one."""

CONTRARY = "contrary "  # before a pseudonym


def as_graded_by(user: str, turn_scores: list[float] | None) -> list[float] | None:
    """Give a played case's scores as this user grades it."""
    if turn_scores and user.startswith(CONTRARY):
        return [1 - score for score in turn_scores]
    return turn_scores
