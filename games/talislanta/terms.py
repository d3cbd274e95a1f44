"""The words on Talislanta's cards."""

from campaigns.game import Term
from rules.talislanta.items import ATTRIBUTES

TERMS = (
    Term(
        "Modifier",
        "All that is added to the d20: your rating, less the difficulty, with any bonus, penalty "
        "or effect. The total is looked up on the Action Table.",
    ),
    Term(
        "Difficulty",
        "What the GM takes off your roll. An easy task has one below 0. When someone resists you, "
        "it is their rating.",
        "difficulty|opposes|opposed",
    ),
    Term("Rating", "A skill's level plus its attribute. It is added to the d20."),
    Term("Doubled", "An attribute that is used without a skill counts twice."),
    Term(
        "Untrained",
        "Without the skill you add only its attribute. The GM may set a substitution penalty too.",
        "untrained|substitution penalty",
    ),
    Term("Mishap", "The worst result. You fail, and something goes wrong besides."),
    Term("Partial success", "You get some of what you meant to. An attack deals half its damage."),
    Term("Full success", "You get what you meant to. An attack deals all its damage."),
    Term("Critical success", "The best result. The GM says what more comes of it."),
    Term(
        "Hit points",
        "How much damage you can take. At 0 you are down until you are healed.",
        "hit points?",
    ),
    Term("XP", "Experience, which the GM awards. Spend it on skills from your sheet.", "XP"),
    Term(
        "Attributes",
        "STR is strength, DEX dexterity, CON constitution, SPD speed, PER perception, CHA "
        "charisma, WIL will and INT intelligence. CR and MR are your gifts for combat and for "
        "magic. 0 is ordinary.",
        "|".join(ATTRIBUTES),
    ),
)
