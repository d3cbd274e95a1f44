"""The exceptions by which rules and commands refuse."""


class Refusal(Exception):
    """Something cannot be done. The message is for a person, and the `code` for a program."""

    code = "refused"

    def __init__(self, message: str = "", code: str = "") -> None:
        super().__init__(message)
        self.code = code or self.code


class Objection(Refusal):
    """A refusal by the game's rules, which the RM may overrule by waiving its code."""
