import msgspec


def begin(cast, item, first=None):
    """A fight with one copy, in which it is the turn of `first`, or else the copy's."""
    cast.rm.does("fight-new", creature=item.thing, verb="start")
    copy = cast.named(item.name)
    lead_with(cast, first or copy)
    return copy


def lead_with(cast, character):
    """Begin round 1, and move everyone else to the end."""
    cast.rm.does("round-new")
    for key in cast.fight.fight.order:
        if key != character.key:
            cast.rm.does("combatant-move", cast.fight, key, to="last")


def hero_of(cast):
    return cast.campaign.characters.party().get(player=cast.ana.member)


def change(character, **fields):
    character.refresh_from_db()
    character.sheet = msgspec.structs.replace(character.sheet, **fields)
    character.save()


def feats(item):
    """The actions of its routine: a limited area, and then an attack."""
    return item.data["routine"]
