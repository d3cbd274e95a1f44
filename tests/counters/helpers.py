from msgspec import structs

from campaigns.commands import execute
from campaigns.viewer import Viewer
from journal.counters import AddCounter
from rules.counters import Counter


def send(person, command):
    return execute(Viewer(person.member.campaign.members.get(pk=person.member.pk)), command).value


def hold(cast, character, **shelves):
    """Put things straight onto a sheet, as `counters=[luck]`."""
    character = cast.campaign.characters.get(pk=character.pk)
    sheet = character.sheet
    held = {
        shelf: getattr(sheet, shelf) | {thing.key: thing for thing in things}
        for shelf, things in shelves.items()
    }
    character.sheet = structs.replace(sheet, **held)
    character.save()


def shared(cast, name, page="", **fields):
    return send(cast.rm, AddCounter(Counter(name=name, **fields), page))


def value_of(row):
    return type(row).objects.get(pk=row.pk).counter.value


def undo_last(person, cast):
    person.does("undo", cast.last)
