"""The Price column, as a shopkeeper would write it."""

import re
from dataclasses import dataclass

from django.forms import ValidationError

from characters.spreadsheets.cells import Number, Option, Values, Vocabulary
from characters.spreadsheets.numbers import whole
from rules.names import fold

PRICE, COIN = "price", "coin"
PRICED = re.compile(r"([-+]?\d[-\d.,' ]*?) ?([a-z]+)\.?(?: (?:crown|piece|coin)s?)?")
# A cell that is formatted as money is saved with the sign of the computer's own currency.
CURRENCY = re.compile(r"^[$£€¥₹¤] ?(?=[-\d])|(?<=[-\d]) ?(?:[$£€¥₹¤]|coins?)$")
EACH = re.compile(r" (?:each|ea\.?|apiece)$")
SEVERAL_COINS = re.compile(r"\d ?[a-z]+[.,]? (?:and )?\d")


@dataclass(frozen=True, kw_only=True)
class Price(Number):
    coins: Option | None = None

    def read(self, text: str, known: Vocabulary) -> Values:
        """'2 gp' gives the coin as well."""
        text = CURRENCY.sub("", EACH.sub("", fold(text)))
        if SEVERAL_COINS.search(text):
            raise ValidationError("This names several coins. Give the price in one.")
        if not (priced := PRICED.fullmatch(text)):
            return super().read(text, known)
        if self.coins is None:
            raise ValidationError(
                f"This game has one kind of coin. Write the number without “{priced[2]}”."
            )
        short = {coin[0] + end: coin for coin in self.coins.options for end in ("", "p", "c")}
        coin = str(short.get(priced[2], priced[2]))
        return super().read(priced[1], known) | self.coins.read(coin, known)

    def value(self, text: str, known: Vocabulary) -> object:
        return 0 if text == "free" else self.within_limits(whole(text, expect_thousands=True))
