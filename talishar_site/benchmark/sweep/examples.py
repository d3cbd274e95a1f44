"""What to try for a parameter or a field, by its name. `$hero` is a name that a `World` knows.

A name may be narrowed by a command's tag, by a route's name, by the first word of a tag, or by the
part of an address that comes before it. The first example that works is timed, so the costliest
comes first. What is not here is filled by its type.
"""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from typing import Any

from PIL import Image

from samples.stage import POTION
from talishar_site.benchmark import lore
from talishar_site.benchmark.sweep.furnishing import keyed_models

CHARACTERS = ["$hero", "$caster", "$foe", "$draft"]
ENTRIES = ["$private_roll", "$message", "$early_entry"]
FIGHTS = ["$fight", "$prepared", "$fought"]
NIGHTS = ["$last_night", "$night", "$planned", "$proposed", "$skipped"]
PAGES = ["$page", "$deleted_page"]
SCENES = ["$scene", "$deleted_scene"]
COMMON_WORD = lore.WORDS[0]


@cache
def picture() -> bytes:
    Image.new("RGB", (200, 200), "tan").save(file := BytesIO(), "WEBP")
    return file.getvalue()


BY_NAME: dict[str, list[Any]] = {
    # The site.
    "campaign_id": ["$campaign"],
    "user_id": ["$account"],
    "game": ["$game"],
    "token": ["$token", "$invitation", "$reset", "$feed"],
    "extension": ["csv"],
    "members key": ["$other_seat", "$seat"],
    "member key": ["$other_seat", "$seat"],
    "campaign.delete name": ["$campaign_name"],
    "campaign-delete name": ["$campaign_name"],
    "role": ["rm"],
    # Characters and the catalogue.
    "characters key": CHARACTERS,
    "character key": CHARACTERS,
    "create key": ["$draft"],
    "character": CHARACTERS,
    "who": ["$hero", "$party"],
    "giver": ["$hero"],
    "customer": ["$hero"],
    "attacker": ["$hero"],
    "caster": ["$caster", "$hero"],
    "to": ["$friend"],
    "character.rename seen": ["$hero_name"],
    "character.write-notes seen": ["$hero_notes"],
    "character.assign borrower": ["$other_seat"],
    "npc.make like": ["$creature"],
    "npc-new like": ["$creature_choice"],
    "companions who": ["$npc"],
    "companions character": ["$companion"],
    "companions player": ["$seat"],
    "companion.give character": ["$npc"],
    "companion.give player": ["$seat"],
    "companion.take-back character": ["$companion"],
    "house_rules.write seen": ["$written_rules"],
    "character.import content": ["$exported_hero"],
    "answers": [{"name": ["Tam"]}],
    "concept": ["$concept"],
    "step": ["attributes"],
    "slug": ["skills"],
    "field": ["gear"],
    "section": ["gear", "skills"],
    "kind": ["gear"],
    "item-edit key": ["$unused_item"],
    "item kind": ["creature"],
    "item key": ["$creature_item"],
    "creature-act key": ["$creature_item"],
    "creature-picture key": ["$creature_item"],
    "creature.set_picture item": ["$creature_item"],
    "catalogue.save kind": ["skill"],
    "catalogue.save item": ["$skill_item"],
    "copies": [True],
    "item": ["$unused_item", "healing potion"],
    "items": [{"$unused_item": 1}],
    "values": [{"name": "A feather"}],
    "grid": [{}, [["Name"], [[2, ["A feather"], []]], ""]],
    "webp": [b64encode(picture()).decode()],
    # The table.
    "entries key": ENTRIES,
    "undo key": ["$early_entry", "$own_edit"],
    "entry.undo entry": ["$early_entry", "$own_edit"],
    "entry": ENTRIES,
    "message": ["$message", "$narration"],
    "message-edit key": ["$message", "$narration"],
    "links number": [0],
    "text": ["Ill met."],
    "say to": [""],
    "say-preview to": [""],
    "intent": ["Listen at the door"],
    "say text": ["2d6"],
    "say-preview text": ["2d6"],
    "entry.rule words": ["The rope holds."],
    "overrule words": ["The rope holds."],
    "calls key": ["$call"],
    "intents key": ["$call"],
    "call": ["$call"],
    "ask": ["$ask"],
    "track": ["$track"],
    "ability": ["$skill"],
    "skill": ["$skill", "$new_skill"],
    "spell": ["$power", "$new_spell"],
    "effect": ["$new_effect"],
    "lifted": ["$effect"],
    "amount": [2],
    "coins": [1, {"copper": 1}],
    "copper": [1],
    "thing": ["$potion"],
    "ware": ["$potion"],
    "loot": ["$loot"],
    "shops key": ["$shop"],
    "shop": ["$shop"],
    "shop verb": [f"buy:{POTION}"],
    "shop.buy price": ["$asked"],
    "shop.sell price": ["$offered"],
    "kinds": [["armour"]],
    # Counters.
    "place": ["counters:luck"],
    "by": [-1],
    "sheet.move-counter to": [1],
    "sheet-counter to": [1],
    "counter.move to": [1],
    "counter-move to": [1],
    "counter.add counter": [{"name": "The tide"}],
    "challenge.start terms": [{"name": "The chase"}],
    "saved-roll.roll key": ["a lucky guess"],
    "saved-roll.forget key": ["a lucky guess"],
    "saved-roll.keep key": [""],
    "saved-roll key": ["a lucky guess"],
    # Fights.
    "fights key": FIGHTS,
    "fight": FIGHTS,
    "fight-start key": ["$prepared"],
    "fight.start fight": ["$prepared"],
    "fight-again key": ["$fought"],
    "fight.again fight": ["$fought"],
    "creature": ["$creature"],
    "action": ["$weapon", "$power_action"],
    "target": ["$foe"],
    "targets": ["$foe"],
    "blows": ["drop"],
    "effects": ["end"],
    "conditions": ["prone"],
    # What is chosen in a list.
    "material": ["page"],
    "keys": ["$page"],
    "hide-many material": ["scene"],
    "hide-many keys": ["$scene"],
    # Scenes.
    "scenes key": SCENES,
    "scene": SCENES,
    "scene-destroy key": ["$deleted_scene"],
    "scene-restore key": ["$deleted_scene"],
    "scene.restore scene": ["$deleted_scene"],
    "z": [0],
    "scene-tile x": [0],
    "scene-tile y": [0],
    "scene-veil x": [0],
    "scene-veil y": [0],
    "x": [500],
    "y": [400],
    "width": [300],
    "height": [300],
    "span": [300],
    "scene.draw points": [[[10, 10], [500, 400]]],
    "scene-draw points": ["10,10 500,400"],
    "colour": ["red"],
    "scene-grid kind": ["rows"],
    "scene-grid cell": [50],
    "scale": [5],
    "token-new who": ["$npc"],
    "token.add characters": ["$npc"],
    "lines": ["$line"],
    "stroke": ["$stroke"],
    "leads_to": ["$pin"],
    "label": ["A door"],
    # The journal and nights.
    "journal key": PAGES,
    "handouts key": PAGES,
    "page key": PAGES,
    "page.undelete key": ["$deleted_page"],
    "page-undelete key": ["$deleted_page"],
    "which": ["$revision"],
    "revision": ["$revision"],
    "page.create draft": [{"title": "The inn", "body": f"In [[{lore.HUB}]]."}],
    "page.edit seen": [{"title": lore.HUB}],
    "page.edit typed": [{"title": "Marrowgate"}],
    "title": ["The inn"],
    "page.tick_step number": [0],
    "page.tick_step words": ["Cross"],
    "page-tick number": [0],
    "page-tick words": ["Cross"],
    "part": ["body"],
    "page-aloud mark": ["$passage_mark"],
    "done": [True],
    "confirmed": [True],
    "dice": ["2d6"],
    "mark": ["$table_mark", "$passage_mark"],
    "folder": ["$folder"],
    "path": ["Legends"],
    "properties key": ["$property"],
    "property key": ["$property"],
    "page.set_properties settings": [{"$property": {"value": "$page"}}],
    "images key": ["$image"],
    "reminders key": ["$reminder"],
    "reminder key": ["$reminder"],
    "due": ["$tomorrow"],
    "clashes key": ["$clash"],
    "clash key": ["$clash"],
    "pack key": ["$recipe"],
    "pack-take-back key": ["$delivery"],
    "pack.save about": [{"title": "Traps"}],
    "pack.save chosen": [["all:hazard"]],
    "clash.rewrite_page seen": ["$page_checksum"],
    "nights key": NIGHTS,
    "night key": NIGHTS,
    "answer": ["yes"],
    "night-poll time1": ["$next_month"],
    "night-end key": ["$night"],
    "poll key": ["$proposed"],
    "night.answer to": ["$proposed_time"],
    "night-answer to": ["$proposed_time"],
}
# What a page may need after its address.
NEEDS = {
    "place": "counters:luck",
    "thing": "$potion",
    "spell": "$power",
    "action": "$power_action",
    "location": "head",
}
QUERIES = [{}, NEEDS | {"skill": "$skill"}, {"skill": "$new_skill"}]
FOLDER_QUERY = {"folder": "$folder"}


def named(name: str, *scopes: str) -> Sequence[Any]:
    """A key that has no examples could be that of any kind of row."""
    for each in (*(f"{scope} {name}" for scope in scopes), name):
        if each in BY_NAME:
            return BY_NAME[each]
    return any_row() if name == "key" else []


def names_for(scope: str) -> list[str]:
    return [each.split()[1] for each in BY_NAME if each.startswith(f"{scope} ")]


def any_row() -> list[str]:
    return [f"${model._meta.label_lower}" for model in keyed_models()]
