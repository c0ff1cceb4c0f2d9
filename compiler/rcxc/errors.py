"""Failures that a user can mend. The command line prints these without a traceback."""


class UserError(Exception):
    """A fault in the input, the set-up or the hardware: its cause, and the next step."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"error: {self.message}" + (f"\nhint: {self.hint}" if self.hint else "")


class MissingToolError(UserError):
    """An outside program that a target needs is not installed."""
