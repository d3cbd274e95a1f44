"""Who sees a token, and who may move it. Every such decision is made here."""

from collections import defaultdict
from copy import copy
from typing import Any, cast

from django.db.models import Q
from django.utils.functional import cached_property

from campaigns import snapshots
from campaigns.models import Campaign, Member
from campaigns.viewer import Viewer
from play.models import Encounter
from play.table import TableState
from rules.turns import Fight
from scenes import pins
from scenes.models import Scene, Stroke, Token

DEFERRED_FIELDS = (
    "character__data",
    "character__notes",
    "character__companion_notes",
    "character__choices",
)


class Board:
    """A scene and its tokens, loaded once however many people are looking. It holds secrets."""

    def __init__(self, table: TableState, scene: Scene) -> None:
        self.table, self.scene, self.fog = table, scene, scene.fog

    @classmethod
    def load(cls, scene: Scene, campaign: Campaign) -> "Board":
        """With the fights as they are stored, since a running command may have changed its own."""
        return cls(TableState(campaign), scene)

    @classmethod
    def shared(cls, table: TableState, key: str) -> "Board | None":
        """One to read but not to change, whose rows are kept with the table's."""

        def rows() -> list[Any]:
            scenes = Scene.objects.existing().defer("prepared")
            if not (scene := scenes.filter(campaign=campaign, key=key).first()):
                return []
            board = cls(table, scene)
            return [scene, board.destinations, *board.by_id.values(), *board.strokes]

        if (Board, key) not in table.shared:
            campaign, board = table.campaign, None
            if found := snapshots.derived(campaign, (Board, key), rows):
                board = cls(table, copy(found[0]))
                board.scene.campaign, board.destinations = campaign, found[1]
                board.by_id = {row.pk: row for row in found if isinstance(row, Token)}
                board.strokes = [row for row in found if isinstance(row, Stroke)]
            table.shared[Board, key] = board
        return cast("Board | None", table.shared[Board, key])

    @cached_property
    def tokens(self) -> list[Token]:
        return [token for token in self.by_id.values() if not token.removed]

    @cached_property
    def by_id(self) -> dict[int, Token]:
        """Unlike `tokens`, this includes removed tokens."""
        rows = self.scene.tokens.filter(Q(fight="") | Q(fight__in=list(self.fights)))
        rows = rows.select_related("character").defer(*DEFERRED_FIELDS)
        return {token.pk: token for token in rows if self._is_current(token)}

    @cached_property
    def strokes(self) -> list[Stroke]:
        """Newest first."""
        rows = self.scene.strokes.select_related("by").defer("masks", "erased", "reset")
        return list(rows.order_by("-pk"))

    @cached_property
    def destinations(self) -> dict[str, pins.Destination]:
        return pins.destinations(self.table.campaign, {token.leads_to for token in self.tokens})

    @cached_property
    def standing(self) -> list[Token]:
        """Unlike `tokens`, this leaves out those that only keep a place for a prepared fight."""
        return [token for token in self.tokens if token.fight not in self.plans]

    @cached_property
    def plans(self) -> set[str]:
        return {encounter.key for encounter in self.table.encounters if encounter.is_plan}

    def holds(self, token: Token) -> bool:
        return not token.removed and self._is_current(token)

    def hiding_in(self, token: Token) -> list[Encounter]:
        """The fights in which a hidden combatant hides this token. A running one comes first."""
        key = token.character.key if token.character else ""
        running, fights = self.fights.get(self.table.campaign.fight), self._hidden_in.get(key, [])
        if token.fight in self.plans:
            return [each for each in fights if each.key == token.fight]
        if running and key in running.combatants:
            return [each for each in fights if each.is_running]
        return [each for each in fights if each.begun]

    def is_concealed(self, token: Token) -> bool:
        """Whether the RM has hidden the token or its combatant."""
        return token.hidden or bool(self.hiding_in(token))

    def is_waiting(self, token: Token) -> bool:
        """A token that belongs to a fight is hidden until that fight is running."""
        return token.fight not in ("", self.table.campaign.fight)

    def is_hidden(self, token: Token) -> bool:
        return self.is_waiting(token) or self.is_concealed(token)

    def is_in_plain_sight(self, token: Token) -> bool:
        return self.fog.shows(token.point) and not self.is_hidden(token)

    def may_move(self, viewer: Viewer, token: Token) -> bool:
        return viewer.is_rm or (self.scene.is_shown and self._is_theirs(viewer, token))

    def seen_by(self, viewer: Viewer) -> list[tuple[Token, pins.PinTarget | None]]:
        """Players see their own tokens even in the fog, or they could not move them out again."""
        places = pins.seen_by(viewer, self.destinations)
        # While a plan is being run here, its own tokens would lie under those of the run.
        being_run = {e.plan for e in self.table.encounters if e.plan and e.key in self.scene.fights}
        return [
            (token, places.get(token.leads_to))
            for token in self.tokens
            if token.fight not in being_run
            if viewer.is_rm or token.pk in self._in_plain_sight or self._is_theirs(viewer, token)
            if not token.leads_to or token.leads_to in places
        ]

    @cached_property
    def _in_plain_sight(self) -> set[int]:
        return {token.pk for token in self.tokens if self.is_in_plain_sight(token)}

    def _is_current(self, token: Token) -> bool:
        """A fight's tokens are left out once it ends. Their rows stay, in case that is undone."""
        if token.character and token.character.void:
            return False
        if token.fight and token.character:
            return token.character.key in self.fights.get(token.fight, Fight()).combatants
        return True

    def _is_theirs(self, viewer: Viewer, token: Token) -> bool:
        """A player's character who hides in a fight hides only from the others."""
        if token.character and token.character.is_played_by(viewer.member):
            return (token.sneaking or not token.hidden) and not self.is_waiting(token)
        return token.borrower_id == viewer.member.pk and not self.is_hidden(token)

    @cached_property
    def fights(self) -> dict[str, Fight]:
        return {encounter.key: encounter.fight for encounter in self.table.encounters}

    @cached_property
    def _hidden_in(self) -> dict[str, list[Encounter]]:
        """By character, the fights in which they are hidden."""
        found = defaultdict(list)
        for encounter in self.table.encounters:
            for key, combatant in self.fights[encounter.key].combatants.items():
                if combatant.hidden:
                    found[key].append(encounter)
        return found


def onlooker(campaign: Campaign) -> Viewer:
    """A player with no token of their own, as whom the RM can look at a scene."""
    return Viewer(Member(pk=0, campaign=campaign), characters={})


def shows_portrait(viewer: Viewer, key: str) -> bool:
    table, bearing = TableState.of(viewer.campaign), Q(character__portrait=key)
    scenes = Scene.objects.visible_to(viewer).filter(tokens__in=Token.objects.filter(bearing))
    return any(
        token.character and token.character.portrait == key
        for scene in scenes.distinct()
        for token, _ in Board(table, scene).seen_by(viewer)
    )
