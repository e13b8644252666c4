"""Faults that a user can mend. The command line prints these without a traceback."""


class SkillLeakError(Exception):
    """A fault that the user can mend. Its message names the cause."""


class ContextError(SkillLeakError):
    """A prompt and its reply do not fit the model. Prompts are never cut to fit."""


class CapabilityError(SkillLeakError):
    """The backbone cannot do what was asked."""
