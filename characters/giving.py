"""The RM gives characters things from the catalogue."""

from typing import Annotated

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.game import GAMES
from campaigns.log.events import EntryKind, Looted, Who
from campaigns.models import Audience
from campaigns.refusals import find
from campaigns.writing import NOTED, Action
from characters import catalogue
from rules import belongings, counters
from rules.refusal import Refusal
from rules.report import Line, Report
from rules.supplies import supplied
from rules.words import listed

Quantity = Annotated[int, Meta(ge=1, le=belongings.MAX_QUANTITY)]


class GiveItems(Command, tag="catalogue.give"):
    """So many single things of each item. Only those who receive a secret item are told of it."""

    items: Annotated[dict[Key, Quantity], Meta(min_length=1, max_length=1000)]
    to: Annotated[list[Key], Meta(min_length=1, max_length=1000)]

    def run(self, action: Action) -> None:
        campaign, keys = action.campaign, list(dict.fromkeys(self.to))
        game, shelves = GAMES[campaign.game], catalogue.shelves(action.viewer)
        givable = campaign.items.filter(kind__in=[k.slug for k in game.kinds if k.givable])
        characters = [find(campaign.characters.in_play(), key=key) for key in keys]
        for key, number in self.items.items():
            record = catalogue.record_of(campaign.game, item := find(givable, key=key))
            lines: list[Line] = []
            for character in characters:
                sheet = character.sheet
                for each in belongings.counted(record, number):
                    sheet = game.receive(sheet, each, shelves)
                if sheet == character.sheet and len(characters) == 1:
                    raise Refusal(f"{character.name} already has that.")
                character.sheet, said = supplied(
                    character.sheet, sheet, action.context.counters, character.key, character.name
                )
                lines += said
            action.change(*characters)
            audience = Audience.PRIVATE if item.secret else Audience.PUBLIC
            if counters.is_secret(record) or not all(each.is_with_party for each in characters):
                audience = Audience.SECRET
            what = belongings.tally(record.name, number)
            verb = "receives" if len(characters) == 1 else "each receive"
            names = listed(each.name for each in characters)
            report = Report(f"{names} {verb} {what}.", parts=tuple(lines))
            takers = tuple(Who(each.key, each.name) for each in characters)
            event = Looted((what,), to=takers) if item.kind in belongings.SHELVES else NOTED
            action.log(EntryKind.GIFT, report, event, audience=audience, readers=keys, cast=keys)
