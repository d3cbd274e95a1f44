"""The five races and their 25 classes."""

from collections.abc import Mapping
from dataclasses import dataclass

from rules.fields import key_for
from rules.terrisi import tables
from rules.terrisi.attributes import ATTRIBUTES, SHORT, AttributeName, Attributes
from rules.words import signed


@dataclass(frozen=True)
class Race:
    name: str
    modifiers: Mapping[AttributeName, int]
    description: str

    @property
    def key(self) -> str:
        return key_for(self.name)

    @property
    def classes(self) -> list["CharacterClass"]:
        return [each for each in CLASSES.values() if each.race is self]

    @property
    def terms(self) -> str:
        """'+1 Dex, +1 Wis, −1 BS'."""
        return ", ".join(f"{signed(n)} {SHORT[name]}" for name, n in self.modifiers.items())

    def applied_to(self, scores: Attributes) -> Attributes:
        totals = {name: scores.of(name) + self.modifiers.get(name, 0) for name in ATTRIBUTES}
        return Attributes(
            **{name: max(tables.LEAST, min(tables.MOST, total)) for name, total in totals.items()}
        )


@dataclass(frozen=True)
class CharacterClass:
    race: Race
    name: str
    description: str
    starred: bool = False  # Needs the GM's consent, and starts richer.
    caster: bool = False
    guilded: bool = False

    @property
    def key(self) -> str:
        """With the race, because two races have a Warrior."""
        return key_for(f"{self.race.name}/{self.name}")

    @property
    def title(self) -> str:
        """'Dalthwin Warrior', but not 'Elashini Elashini Mage'."""
        return f"{self.race.name} {self.name.removeprefix(self.race.name).strip()}"


DAL_THRI = Race("Dal-Thri", {}, "Proud and nearly human; their one realm is now many warlords’.")
SKILLIAK = Race(
    "Skilliak",
    {"dexterity": 1, "wisdom": 1, "bow_skill": -1},
    "Clever, clawed rat-folk, whose tunnels and assassins reach almost everywhere.",
)
ELASHINI = Race(
    "Elashini",
    {"dexterity": 1, "bow_skill": 1, "strength": -1},
    "Slender archers of the Ilverian Wood, who broke the Skilliak invasion among its trees.",
)
HERRISSANI = Race(
    "Herrissani",
    {"dexterity": 1, "toughness": 1, "wisdom": -1},
    "Swift, thick-skinned reptile folk, who keep to their desert and out of others’ wars.",
)
DALTHWIN = Race(
    "Dalthwin",
    {"toughness": 1, "strength": 1, "dexterity": -1},
    "Stocky mountain folk who live for honour, and alone can bind magic into things.",
)

RACES = {race.key: race for race in (DAL_THRI, SKILLIAK, ELASHINI, HERRISSANI, DALTHWIN)}

_CLASSES = (
    CharacterClass(DAL_THRI, "Warlord", "Holds a scrap of the old realm by force.", starred=True),
    CharacterClass(
        DAL_THRI, "Mage", "Studies in one of twelve choosy guilds.", caster=True, guilded=True
    ),
    CharacterClass(DAL_THRI, "Knight", "Keeps, or sells, the code of a vanished kingdom."),
    CharacterClass(DAL_THRI, "Squire", "Young, ambitious and apprenticed to a knight."),
    CharacterClass(DAL_THRI, "Peasant", "Works a warlord’s land and wants something better."),
    CharacterClass(SKILLIAK, "Wise one", "The seer whose counsel steers a pack.", starred=True),
    CharacterClass(SKILLIAK, "Pack master", "Commands a pack, or thinks so.", starred=True),
    CharacterClass(SKILLIAK, "Spell crafter", "Keeps plague magic on a tight rein.", caster=True),
    CharacterClass(SKILLIAK, "Soldier", "A veteran whose brooch commands bed and board."),
    CharacterClass(SKILLIAK, "Laborer", "Keeps the tunnels going and ignores the surface."),
    CharacterClass(
        ELASHINI, "Elashini Prince/Princess", "Founds towns and proposes their laws.", starred=True
    ),
    CharacterClass(ELASHINI, "Elashini Mage", "Charged with setting the world right.", caster=True),
    CharacterClass(ELASHINI, "Companion", "A forest hermit who talks with animals."),
    CharacterClass(ELASHINI, "Elashini Warrior", "Guards the Wood, mostly by bow and ambush."),
    CharacterClass(ELASHINI, "Elashini Citizen", "Lives in peace, with an eye on the border."),
    CharacterClass(HERRISSANI, "Chief", "Took the throne in single combat.", starred=True),
    CharacterClass(HERRISSANI, "Mystic", "A shaman whose rites suit the desert.", caster=True),
    CharacterClass(HERRISSANI, "Beastmaster mystic", "Takes the shapes of animals."),
    CharacterClass(HERRISSANI, "Warrior", "Hunts deadly game, and seldom grows old."),
    CharacterClass(HERRISSANI, "Commoner", "Does the daily work that desert life depends on."),
    CharacterClass(HERRISSANI, "Slave", "Owned by another, as many in the desert are."),
    CharacterClass(DALTHWIN, "Lord", "Rules a buried city, and is ranked by deeds.", starred=True),
    CharacterClass(DALTHWIN, "Rune Crafter", "Casts nothing, but forges enchanted things."),
    CharacterClass(DALTHWIN, "Warrior", "Of those who held the Skilliaks back underground."),
    CharacterClass(DALTHWIN, "Dweller", "Roams the caves for ore and room to build."),
)

CLASSES = {each.key: each for each in _CLASSES}
