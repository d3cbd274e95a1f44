from itertools import count

from campaigns.log.changes import as_json
from characters.models import Item


def multiply(campaign, times):
    """Beside Swords, the catalogue gets Swords 2, Swords 3 and so on."""
    items = list(campaign.items.all())
    taken = {(item.kind, item.name) for item in items}
    copies = []
    for item in items * (times - 1):
        names = (f"{item.name} {n}" for n in count(2))
        name = next(name for name in names if (item.kind, name) not in taken)
        taken.add((item.kind, name))
        data = item.data | {"name": name, "key": name.lower()}
        copies.append(Item(campaign=campaign, kind=item.kind, name=name, data=data))
    Item.objects.bulk_create(copies)


def as_typed(data):
    """A stored record, with its references as names."""

    def text(value):
        if isinstance(value, list):
            return ", ".join(map(text, value))
        return value["name"] if isinstance(value, dict) else value

    return {k: text(v) for k, v in data.items() if v is not None}


def as_sent(data):
    """A stored record's own fields, as its editor sends them. Records within it are left out."""

    def is_ref(value):
        return isinstance(value, dict) and value.keys() == {"key", "name"}

    sent = {}
    for name, value in data.items():
        if is_ref(value):
            sent[name] = value["key"]
        elif isinstance(value, list) and value and all(map(is_ref, value)):
            sent[name] = [ref["key"] for ref in value]
        elif not isinstance(value, dict | list | None):
            sent[name] = value
    return sent


def record_as_sent(record):
    return as_sent(as_json(record))
