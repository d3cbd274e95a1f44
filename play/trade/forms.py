from collections.abc import Mapping
from typing import Any

from django import forms

from characters.creation_forms import number_field
from characters.forms import KeyField
from common.forms import Chips, Form, ManyChips, MergingForm
from common.pickers import ManyPicker
from play.forms import NumberField
from play.models import Store
from play.trade.deals import Buy, Deal, Sell
from play.trade.shops import EditShop
from play.trade.stash import Holder
from rules.belongings import MAX_QUANTITY, Lot, Trade
from rules.shops import MAX_MARKUP, MAX_STOCK, Till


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


class StockForm(ShopForm, MergingForm):
    """It sends only what was changed, so restocking never puts back an older mark-up."""

    def __init__(self, store: Store, till: Till, **kwargs: Any) -> None:
        super().__init__(initial={"name": store.name, "markup": till.shop.markup}, **kwargs)
        wares, secret = till.wares, till.secret
        self.fields["wares"] = forms.MultipleChoiceField(
            label="Add to the stock, or change how many",
            choices={
                place: f"{lot.name} (secret)" if place in secret else lot.name
                for place, lot in wares.items()
            },
            help_text="Every customer sees what you stock, even a secret." if secret else "",
            initial=[],
            required=False,
            widget=ManyPicker(),
        )
        self.fields["count"] = number_field("How many of each", MAX_STOCK)
        self.fields["count"].widget.attrs["placeholder"] = "Unlimited"

    def command(self, shop: str) -> EditShop:
        return EditShop(shop, **self.changes, drop=self.data.get("drop", ""))


class DealForm(Form):
    """Reads the row of the shop's dialog whose button was pressed."""

    DEALS = {"buy": Buy, "sell": Sell}

    def __init__(self, verb: str, data: Any) -> None:
        deal, _, thing = verb.partition(":")
        row = {"deal": deal, "thing": thing}
        for name, usual in (("number", "1"), ("price", "0")):
            row[name] = data.get(f"{name}:{verb}", usual)
        super().__init__(row)
        self.fields["deal"] = forms.ChoiceField(choices={deal: deal for deal in self.DEALS})
        self.fields["thing"] = forms.CharField(strip=False)
        self.fields["number"] = forms.IntegerField(min_value=1, max_value=MAX_QUANTITY)
        self.fields["price"] = forms.IntegerField(min_value=0)

    def clean(self) -> dict[str, Any]:
        if "number" in self.errors:
            raise forms.ValidationError(f"Say how many, from 1 to {MAX_QUANTITY:,}.")
        if self.errors:
            raise forms.ValidationError("Choose something to buy or sell.")
        return self.cleaned_data

    def command(self, shop: str, customer: str) -> Deal:
        terms = dict(self.cleaned_data)
        return self.DEALS[terms.pop("deal")](shop, customer, **terms)
