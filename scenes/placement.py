"""Finding places for new tokens, and for everyone in a fight."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from statistics import median_low

from django.db.models import F

from campaigns.writing import Action
from characters.models import Character
from play.combat.lineup import Lineup
from play.models import Encounter
from scenes import fight_undo, hiding
from scenes.models import Scene, Token
from scenes.pyramid import Point
from scenes.visibility import Board

# How many cells are searched for one that the players can see.
NEARBY = 200
CELLS_BETWEEN_SIDES = 4
PLACING = ["x", "y", "fight", "hidden", "sneaking", "removed"]


def place_combatants(
    action: Action, scene: Scene, lineup: Lineup, who: Collection[str], near: Point | None = None
) -> None:
    """Give a token to each of `who` that lacks one: the party together, and its foes apart.

    A token that the RM removed comes back only if the RM chose the spot, which is `near`.
    """
    board, fight = Board.load(scene, action.campaign), lineup.encounter.key
    # The board may not know of a fight that this command has made.
    own = scene.tokens.filter(fight=fight, character__key__in=who).select_related("character")
    rows = (board.by_id | {t.pk: t for t in own if fight not in board.fights}).values()
    board.tokens = [token for token in rows if not token.removed]
    usable = [t for t in board.tokens if t.fight in ("", fight)]
    if not lineup.encounter.is_plan:
        usable += board.standing
    standing = {token.character.key: token for token in usable if token.character}
    removed = (t for t in rows if t.removed and t.fight in ("", fight))
    left_off = {t.character.key for t in removed if t.character and not near}
    wanted = set(who) - standing.keys() - left_off
    # An NPC may have been waiting here for a paused fight.
    borrowed = [t.pk for key, t in standing.items() if key in lineup.characters and t.fight]
    if lineup.encounter.is_running:
        scene.tokens.filter(pk__in=borrowed).update(fight=fight)
    party = [t.point for t in standing.values() if t.character and t.character.is_with_party]
    x, y = _middle(party) or _centre(scene)
    apart = x + round(CELLS_BETWEEN_SIDES * scene.grid.cell), y
    for side, otherwise in (("party", (x, y)), ("foes", apart)):
        keys = [key for key in lineup.fight.order if lineup.fight.combatants[key].side == side]
        around = near or _middle([standing[key].point for key in keys if key in standing])
        # Hidden combatants are placed last, so that no gap among the others gives one away.
        lacking = sorted((key for key in keys if key in wanted), key=lineup.is_hidden)
        placed = []
        for key, cell in zip(lacking, free_cells(board, around or otherwise), strict=False):
            character = lineup.characters[key]
            bound = "" if character.is_with_party and not lineup.encounter.is_plan else fight
            placed.append(_token(scene, character, cell, bound))
        board.tokens.extend(_store(scene, placed, lineup.encounter))


def set_fight_scene(
    action: Action, lineup: Lineup, scene: Scene | None, near: Point | None = None
) -> None:
    """Set the scene that is shown when the fight starts, or clear it with None."""
    fight = lineup.encounter.key
    for former in action.campaign.scenes.without_drawing().filter(fights__contains=[fight]):
        former.fights.remove(fight)
        former.save(update_fields=["fights"])
    if not lineup.encounter.started:
        waiting = Token.objects.filter(scene__campaign=action.campaign, fight=fight)
        waiting.exclude(scene=scene).delete()
    if scene:
        scene.fights = sorted({*scene.fights, fight})
        scene.save(update_fields=["fights"])
        place_combatants(action, scene, lineup, lineup.characters, near)


def copy_places(
    action: Action, source: Encounter, copy: Encounter, cast: Mapping[str, Character]
) -> None:
    """Give the copy of a fight the same scene, and its `cast` tokens in the same places."""
    if (scene := action.campaign.scenes.without_drawing().of_fight(source.key)) is None:
        return
    scene.fights = sorted({*scene.fights, copy.key})
    scene.save(update_fields=["fights"])
    places = scene.tokens.filter(fight=source.key, character__key__in=list(cast))
    # An NPC who stands here for no fight gets no second token, and keeps this one afterwards.
    free = scene.tokens.filter(fight="", removed=False)
    lasting = {token.character_id: token for token in free} if copy.plan else {}
    tokens = []
    for place in places.annotate(who=F("character__key")):
        if not (character := cast[place.who]).is_with_party:
            stays = lasting.get(character.pk)
            token = _token(scene, character, place.point, "" if stays else copy.key)
            token.size, token.hidden = place.size, place.hidden or bool(stays and stays.hidden)
            token.removed, token.borrower_id = place.removed and not stays, place.borrower_id
            tokens.append(token)
    with fight_undo.recording(action, scene.tokens.all()):
        _store(scene, tokens, copy)


def put(
    scene: Scene, character: Character, cell: Point, fight: str, *, hidden: bool = False
) -> Token:
    token = _token(scene, character, cell, fight)
    token.hidden = hidden
    return _store(scene, [token], None)[0]


def _token(scene: Scene, character: Character, cell: Point, fight: str) -> Token:
    return Token(scene=scene, character=character, x=cell[0], y=cell[1], fight=fight)


def _store(scene: Scene, tokens: list[Token], encounter: Encounter | None) -> list[Token]:
    """A character has one row on a scene, so undoing its removal cannot make a second token.

    Each plan has rows of its own besides.
    """
    former = scene.tokens.filter(character__in=[token.character for token in tokens])
    if encounter and encounter.is_plan:
        former = former.filter(fight=encounter.key)
    else:
        former = former.exclude(fight__in=hiding.other_plans(scene.campaign, ""))
    ids: dict[int | None, int] = dict(former.values_list("character", "pk"))
    for token in tokens:
        token.pk = ids.get(token.character_id)
    Token.objects.bulk_update([token for token in tokens if token.pk], PLACING)
    Token.objects.bulk_create([token for token in tokens if not token.pk])
    return tokens


def free_cells(board: Board, near: Point) -> Iterator[Point]:
    """Nearest first, but those in view before those in fog. With none left, tokens pile up."""
    scene, grid = board.scene, board.scene.grid
    near = scene.pyramid.nearest(near)
    taken = {next(grid.around(token.point, scene.pyramid), None) for token in board.tokens}
    cells = (cell for cell in grid.around(near, scene.pyramid) if cell not in taken)
    yield from sorted(islice(cells, NEARBY), key=lambda cell: not board.fog.shows(cell))
    yield from cells
    while True:
        yield near


def _middle(points: Sequence[Point]) -> Point | None:
    if not points:
        return None
    return median_low(x for x, _ in points), median_low(y for _, y in points)


def _centre(scene: Scene) -> Point:
    left, top, right, bottom = scene.fog.opening() or (0, 0, scene.width, scene.height)
    return (left + right) // 2, (top + bottom) // 2
