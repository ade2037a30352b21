"""The two ways a job fails: its input is wrong, or its run is."""


class InputError(ValueError):
    """Bad data or options. The message says what was found, where, and what to do."""


class RunError(RuntimeError):
    """A notebook, its kernel or the typesetter failed."""
