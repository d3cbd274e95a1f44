"""House rules. Each default is our ruling where the rulebook is silent or contradicts itself."""

from typing import Annotated, Literal

from rules.fields import Record, explained


class House(Record, frozen=True):
    creation: Annotated[
        Literal["in order", "arranged", "typed"],
        explained(
            "Starting attributes",
            "How a new character gets Physical, Mental and Perception.",
            {
                "in order": "Roll 1d20 each, in order",
                "arranged": "Roll three d20 and arrange them freely",
                "typed": "Type them in",
            },
        ),
    ] = "in order"
    skill_modifier: Annotated[
        Literal["full", "as written", "third", "none"],
        explained(
            "Attribute modifier on skill checks",
            "As written, an attribute of 7 or less can never pass CN 4, so we let sixes roll on.",
            {
                "full": "On each die; a six that falls short rolls on",
                "as written": "On each die; sixes roll on only above CN 6",
                "third": "A third of it, rounded toward zero",
                "none": "No attribute modifier",
            },
        ),
    ] = "full"
    attribute_modifier: Annotated[
        bool,
        explained(
            "Modifier on attribute checks",
            "An attribute already sets the dice and the CN of its own checks.",
            {False: "Situational modifiers only", True: "Add the attribute's modifier too"},
        ),
    ] = False
    check_xp: Annotated[
        Literal["every", "called"],
        explained(
            "XP for checks",
            "Keeping XP for called checks stops anyone rolling just to gain levels.",
            {"every": "Every check earns XP", "called": "Only checks that the RM called for"},
        ),
    ] = "every"
    initiative: Annotated[
        Literal["every round", "once"],
        explained(
            "Initiative",
            "Rolling once keeps the same order for the whole fight.",
            {"every round": "Rolled every round", "once": "Rolled once per fight"},
        ),
    ] = "every round"
    combat_face: Annotated[
        Literal[4, 5],
        explained(
            "A combat die succeeds on",
            "The rulebook gives CN 4, but its example asks for more than 4.",
            {4: "4 or more", 5: "5 or more"},
        ),
    ] = 4
    least_damage: Annotated[
        Literal[0, 1],
        explained(
            "A hit deals at least",
            "A weak attacker's modifier can cancel the whole blow.",
            {0: "0 before protection", 1: "1 before protection"},
        ),
    ] = 0
    innate_protection: Annotated[
        Literal[0, 1],
        explained(
            "Innate protection",
            "Without protection there is nothing for a defence roll to multiply.",
            {0: "None: no protection, no defence roll", 1: "1, rolled with the skill's dice"},
        ),
    ] = 0
    defences: Annotated[
        Literal["own", "separate"],
        explained(
            "Defending skills",
            "The rulebook names one set in its rules and the other in its encounter advice.",
            {
                "own": "Defense, Magic and Psionic",
                "separate": "Defense, Magic Defense and Psionic Defense",
            },
        ),
    ] = "own"
    combat_xp: Annotated[
        bool,
        explained(
            "XP in combat",
            "For the skill behind an attack or defence roll with a success.",
            {True: "10 XP", False: "None"},
        ),
    ] = True
    rest_divisor: Annotated[
        Literal[4, 3],
        explained(
            "A good rest regains",
            "The rule says a quarter, but its example takes 4 from 12.",
            {4: "A quarter of the full level", 3: "A third of the full level"},
        ),
    ] = 4


PRESETS = {
    "Our rulings": House(),
    "As written": House(skill_modifier="as written"),
    "Gentler": House(skill_modifier="third", innate_protection=1, rest_divisor=3),
}
