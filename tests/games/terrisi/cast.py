from campaigns.models import Campaign
from campaigns.viewer import Viewer
from characters import catalogue
from rules.terrisi import belongings
from rules.terrisi.attributes import Attributes
from rules.terrisi.coins import GOLD
from rules.terrisi.sheet import Identity, Purse, Sheet, Skill
from tests.cast import Cast


def terrisi():
    """Ana's warrior has BS 2, WS 3 and three shots. Ben's mystic has Wisdom 3 and Will Power 2."""
    cast = Cast("terrisi")
    # The defaults, on which stored campaigns play, and not the preset that new ones start on.
    Campaign.objects.filter(pk=cast.campaign.pk).update(house_rules={})
    shelves = catalogue.shelves(Viewer(cast.rm.member))
    things = {key: thing for shelf in shelves.values() for key, thing in shelf.items()}

    def sheet(character_class, belongs, **attributes):
        made = Sheet(
            identity=Identity(character_class=character_class),
            attributes=Attributes(**attributes),
            skills={"climbing": Skill(name="Climbing", percent=46)},
            purse=Purse(copper=GOLD),
        )
        for key in belongs:
            made = belongings.receive(made, things[key])
        return made

    arms = ["swords", "bows", "longsword", "longbow", "arrows", "iron helm"]
    warrior = sheet("dalthwin/warrior", arms, bow_skill=2, weapon_skill=3, dexterity=10)
    mystic = sheet("herrissani/mystic", ["kindle"], wisdom=3, will_power=2, dexterity=2)
    cast.warrior = cast.add(cast.ana, "Hrodna", warrior)
    cast.mystic = cast.add(cast.ben, "Issik", mystic)
    return cast
