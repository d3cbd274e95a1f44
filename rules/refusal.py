class Refusal(Exception):
    """Something cannot be done. The message is for the person who tried."""


class Objection(Refusal):
    """A refusal by the game's rules, which the RM may overrule."""
