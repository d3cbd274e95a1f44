from collections.abc import Container, Mapping
from typing import Any

from django import forms

from characters.creation_forms import number_field
from characters.forms import KeyField
from common.forms import Chips, Form, ManyChips
from common.pickers import ManyPicker
from play.forms import NumberField
from play.trade.stash import Holder
from rules.belongings import MAX_QUANTITY, Lot, Trade
from rules.shops import MAX_MARKUP


class GivingForm(Form):
    """Asks how much of a `lot` to give or, if that is None, how many coins."""

    def __init__(
        self, trade: Trade, lot: Lot | None, takers: Mapping[str, Holder], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.fields["to"] = KeyField(
            choices={key: taker.name for key, taker in takers.items()},
            initial=next(iter(takers)) if len(takers) == 1 else None,
            widget=Chips(),
            error_messages={"required": "Choose who gets it."},
        )
        self.worth = {} if lot else trade.worth or {"coins": 1}
        if lot and lot.quantity > 1:
            label = f"How many, of the {lot.quantity}"
            self.fields["number"] = number_field(label, MAX_QUANTITY, 1, initial=1)
        for coin, worth in self.worth.items():
            self.fields[coin] = NumberField(coin.title(), 0, trade.most // worth)

    @property
    def coins(self) -> int:
        return sum(self.cleaned_data[coin] * worth for coin, worth in self.worth.items())


class ShopForm(Form):
    name = forms.CharField(max_length=60)
    markup = NumberField("Mark-up, in %", -100, MAX_MARKUP, help_text="Below 0 for a discount.")


class NewShopForm(ShopForm):
    kinds = forms.MultipleChoiceField(
        label="It sells",
        choices={"weapon": "Weapons", "armour": "Armour", "gear": "Gear"},
        initial=["gear"],
        required=False,
        widget=ManyChips(),
        help_text="Unlimited stock of all that has a price in the catalogue. You can change it.",
    )


class StockForm(ShopForm):
    def __init__(self, wares: Mapping[str, Lot], secret: Container[str], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["wares"] = forms.MultipleChoiceField(
            label="Add to the stock, or change how many",
            choices={
                place: f"{lot} (secret)" if place in secret else str(lot)
                for place, lot in wares.items()
            },
            help_text="Every customer sees what you stock, even a secret." if secret else "",
            required=False,
            widget=ManyPicker(),
        )
        self.fields["count"] = number_field("How many of each", MAX_QUANTITY)
        self.fields["count"].widget.attrs["placeholder"] = "Unlimited"
