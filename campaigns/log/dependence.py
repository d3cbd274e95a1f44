"""Which entries build on which: those whose `grounds` include one of the other's `marks`.

An entry builds on an earlier one if it refers to it, read or overwrote what that one changed, or
concerns a row that it made. Both sets hold strings of these forms:

    key             an entry, or a row as a whole
    #id             an entry that another is `about`
    key:aspect      something about a row that was read or changed, from `Undoable.mark`
    key:group       entries that belong together, such as a call's answers. It is no entry's mark
    place           a value inside a row, changed there or somewhere within it
    =place          a value that was replaced whole
"""

from collections.abc import Iterable

from django.contrib.postgres.fields import ArrayField
from django.db.models import F, Func, Q, TextField

from campaigns.log.changes import CREATION, changes_by
from campaigns.models import Entry
from campaigns.models.entry import EntryQuerySet

GROUP = ":group"

# `grounds`, in SQL. The log has an index of it, so that an early entry is as quick to undo as any.
GROUNDS = Func(
    *map(F, ("reads", "cast", "about", "changes")),
    function="entry_grounds",
    output_field=ArrayField(TextField()),
)


def marks(entry: Entry) -> set[str]:
    """What the entry leaves for later ones to build on."""
    found = {entry.key, f"#{entry.pk}", *entry.affects}
    for change in changes_by(entry):
        *outer, own = _places(change.key, change.path)
        # A later change may be within this one's value, or may replace one that holds it.
        found |= {change.key} if change.path == CREATION else {own, *(f"={it}" for it in outer[1:])}
    return found


def grounds(entry: Entry) -> set[str]:
    """What the entry builds on."""
    found = {*entry.reads, *entry.cast, *([f"#{entry.about_id}"] if entry.about_id else [])}
    for change in changes_by(entry):
        places = _places(change.key, change.path)
        found |= {*places, f"={places[-1]}"}
    return found


def building_on(entries: Iterable[Entry], among: EntryQuerySet) -> EntryQuerySet:
    """Those that build directly on any of these."""
    builds = Q()
    for entry in entries:
        builds |= Q(number__gt=entry.number, grounds__overlap=sorted(marks(entry)))
    return among.alias(grounds=GROUNDS).filter(builds)


def groups_of(entry: Entry) -> list[str]:
    return [each for each in entry.reads if each.endswith(GROUP)]


def grouped_with(entry: Entry, among: EntryQuerySet) -> EntryQuerySet:
    """Those that `Action.group` put with this one, which is among them if there are any."""
    groups = groups_of(entry)
    return among.alias(grounds=GROUNDS).filter(grounds__overlap=groups) if groups else among.none()


def _places(key: str, path: tuple[str, ...]) -> list[str]:
    """The row, and each value on the way to the one at `path`."""
    return ["\n".join((key, *path[:depth])) for depth in range(len(path) + 1)]
