import msgspec

from rules.sheets import Nature


def begin(cast, item, first=None):
    """A fight with one copy, in which it is the turn of `first`, or else the copy's."""
    cast.rm.does("fight-new", creature=item.thing, verb="start")
    cast.rm.does("round-new")
    copy = cast.named(item.name)
    for key in cast.fight.fight.order:
        if key != (first or copy).key:
            cast.rm.does("combatant-move", cast.fight, key, to="last")
    return copy


def hero_of(cast):
    return cast.campaign.characters.party().get(player=cast.ana.member)


def change(character, **fields):
    character.refresh_from_db()
    character.sheet = msgspec.structs.replace(character.sheet, **fields)
    character.save()


def quicken(character, actions):
    change(character, nature=Nature(actions=actions))


def feats(item):
    """The actions of its routine: a limited area, and then an attack."""
    return item.data["routine"]
