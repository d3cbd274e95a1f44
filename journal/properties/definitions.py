"""The commands that define properties, reveal them and remove them. None touches a page's text."""

from typing import Annotated

from django.utils import timezone
from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.refusals import FieldRefusal, find
from campaigns.writing import Action
from journal import locking, pages
from journal.markdown.fields import LONGEST_NAME, RESERVED, is_name, key_of
from journal.models import Page, Property
from journal.models.property import MOST_PROPERTIES, Options
from rules.names import fold
from rules.refusal import Refusal


class DefineProperty(Command, tag="property.define"):
    """A new property or, with a `key`, a change to that one."""

    name: Annotated[str, Meta(max_length=LONGEST_NAME)]
    kind: Property.Kind = Property.Kind.TEXT
    options: Options = []
    public: bool = False
    key: Key = ""

    def run(self, action: Action) -> Property:
        every, name = action.campaign.properties.all(), " ".join(self.name.split())
        row = find(every, key=self.key) if self.key else Property(field=key_of(name))
        if key_of(name) in RESERVED:
            raise FieldRefusal("name", f"Front matter uses “{name}” for something else.")
        if not is_name(name):
            reason = "Start it with a letter, and leave out quotes, brackets, #, = and colons."
            raise FieldRefusal("name", reason)
        others = [each for each in every if each != row]
        if twin := next((e for e in others if key_of(name) in (e.field, key_of(e.name))), None):
            raise FieldRefusal("name", f"The property {twin} has that name, or had it.")
        if len(others) >= MOST_PROPERTIES:
            raise Refusal(f"A journal has {MOST_PROPERTIES} properties at most. Remove one first.")
        options = {fold(each): " ".join(each.split()) for each in self.options if each.strip()}
        if self.kind == Property.Kind.CHOICE and not options:
            raise FieldRefusal("options", "List what can be chosen, one on each line.")
        locking.begin_edit(action.campaign)
        if row.public or self.public:
            _mark_as_edited(action, row)
        row.campaign, row.name, row.kind, row.public = action.campaign, name, self.kind, self.public
        row.options = list(options.values()) if self.kind == Property.Kind.CHOICE else []
        row.save()
        return row


class RemoveProperty(Command, tag="property.remove"):
    """Its values stay in front matter, hidden, so defining it again brings them back."""

    key: Key

    def run(self, action: Action) -> None:
        row = find(action.campaign.properties.all(), key=self.key)
        locking.begin_edit(action.campaign)
        if row.public:
            _mark_as_edited(action, row)
        row.delete()


def _mark_as_edited(action: Action, row: Property) -> None:
    """Their readers see these pages change, so any that is open is loaded again."""
    having = Page.objects.visible_to(action.viewer).filter(fields__contains={row.field: {}})
    pages.update(action, having, edited=timezone.now())
