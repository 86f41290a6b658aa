"""The error that the user, not the programmer, can put right."""

USER_ERROR = 2  # the exit status after one


class MsoinnError(ValueError):
    """Bad input or settings. The message names the cause and is shown without a traceback."""
