from msgspec import structs

from campaigns.viewer import Viewer
from characters import catalogue
from rules.talislanta import creation
from rules.talislanta.items import Attributes
from tests.cast import Cast


def talislanta():
    """Ana's guard has a sabre at +7 and armour 3. Ben's thief has Small blades +5 and DEX +2."""
    cast = Cast("talislanta")
    shelves = catalogue.shelves(Viewer(cast.rm.member))

    def sheet(path, levels, **attributes):
        return creation.character(
            attributes=Attributes(**attributes),
            hit_points=20,
            race=None,
            paths=[shelves["path"][path]],
            levels={shelves["skill"][key]: level for key, level in levels.items()},
            skills=shelves["skill"],
            equipment={**shelves["gear"], **shelves["armour"], **shelves["weapon"]},
        )

    guard = sheet("caravan guard", {"long blades": 5}, CR=2, STR=3)
    thief = sheet("roof runner", {"small blades": 5}, DEX=2)
    cast.guard, cast.thief = cast.add(cast.ana, "Dravo", guard), cast.add(cast.ben, "Keshet", thief)
    return cast


def resheet(cast, character, change):
    row = cast.campaign.characters.get(pk=character.pk)
    row.sheet = change(row.sheet)
    row.save()


def with_a_mage(cast):
    """Dravo has WIL +2, Emberwork at level 6 and Kiln breath."""
    shelves = catalogue.shelves(Viewer(cast.rm.member))

    def taught(sheet):
        sheet = sheet.knowing(shelves["skill"]["emberwork"], 6)
        sheet = creation.receive(sheet, shelves["spell"]["kiln breath"])
        return structs.replace(sheet, attributes=Attributes(CR=2, WIL=2, MR=-2))

    resheet(cast, cast.guard, taught)
    return cast
