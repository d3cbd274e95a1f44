"""Finds a way to do each action: an attempt that works, after other commands if need be."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from campaigns.commands import Command, game_of
from talishar_site.benchmark.sweep import examples
from talishar_site.benchmark.sweep.attempts import Action, Attempt
from talishar_site.benchmark.sweep.site import rolled_back
from talishar_site.benchmark.sweep.visitor import Answer, Request, Visitor
from talishar_site.benchmark.sweep.world import Role

OK, FORBIDDEN, NOT_FOUND, WRONG_METHOD = 200, 403, 404, 405
DONE = (OK, 204, 302)
MOST_RETRIED = 3  # Of an action's attempts, after each prelude.

Prelude = tuple[Attempt, ...]  # Commands that the RM sends first.


class Recipe(NamedTuple):
    name: str
    role: Role
    attempt: Attempt
    prelude: Prelude = ()


class Miss(NamedTuple):
    name: str
    role: Role
    reason: str


@dataclass(eq=False)
class _Refused:
    action: Action
    visitor: Visitor
    reason: str
    hopeful: list[Attempt]
    tried: set[Prelude] = field(default_factory=set)


class Search:
    """All that it sends is rolled back."""

    def __init__(self, rm: Visitor, player: Visitor) -> None:
        self.recipes: list[Recipe] = []
        self.forbidden: list[str] = []  # To the player.
        self._rm, self._player = rm, player
        self._refused: list[_Refused] = []
        self._commands: list[tuple[type[Command], Prelude]] = []  # With all that each takes.
        self._helpful: list[Prelude] = []

    @property
    def misses(self) -> list[Miss]:
        return [Miss(each.action.name, each.visitor.role, each.reason) for each in self._refused]

    def run(self, actions: Iterable[Action]) -> None:
        for action in actions:
            self._try_as_things_are(self._rm, action)
            if action.command and not action.command.for_players:
                self.forbidden.append(action.name)
            else:
                self._try_as_things_are(self._player, action)
        # Each that works may be the prelude that another was waiting for.
        while prelude := self._next_prelude():
            with rolled_back():
                perform(self._rm, prelude)
                self._refused = [each for each in self._refused if not self._retry(each, prelude)]

    def _try_as_things_are(self, visitor: Visitor, action: Action) -> None:
        worked = {each.attempt for each in self.recipes if each.role == visitor.role}
        opened = [each for each in action.attempts if each.opened_by in worked]
        refusals: dict[str, Attempt] = {}  # The first to be refused for each reason.
        for attempt in opened or action.attempts:
            request, answer = _rehearse(visitor, attempt)
            if answer.status == WRONG_METHOD or _only_shows(visitor, request, answer):
                return
            if answer.status in DONE:
                self._keep(visitor, action, attempt, ())
                self._add_search(visitor, action, attempt, answer)
                return
            if answer.status == FORBIDDEN and visitor is self._player and not action.command:
                self.forbidden.append(action.name)
                return
            refusals.setdefault(answer.reason, attempt)
        reasons = sorted(refusals, key=lambda reason: reason.startswith(str(NOT_FOUND)))
        hopeful = [refusals[each] for each in reasons[:MOST_RETRIED] if refusals[each].is_at_table]
        self._refused.append(_Refused(action, visitor, next(iter(reasons), action.flaw), hopeful))

    def _next_prelude(self) -> Prelude:
        return next((p for each in self._refused for p in self._untried(each)), ())

    def _untried(self, refused: _Refused) -> list[Prelude]:
        """Preludes that have helped others, and the commands that are its nearest kin."""
        preludes = list(self._helpful)
        if kind := refused.action.command:
            preludes += (p for other, p in self._commands if other.__module__ == kind.__module__)
            preludes += (p for other, p in self._commands if game_of(other) == game_of(kind) != "")
        return [each for each in preludes if each not in refused.tried and refused.hopeful]

    def _retry(self, refused: _Refused, prelude: Prelude) -> bool:
        if prelude not in self._untried(refused):
            return False
        refused.tried.add(prelude)
        for attempt in refused.hopeful:
            request, answer = _rehearse(refused.visitor, attempt)
            if answer.status in DONE and not _only_shows(refused.visitor, request, answer):
                self._keep(refused.visitor, refused.action, attempt, prelude)
                return True
        return False

    def _keep(self, visitor: Visitor, action: Action, attempt: Attempt, prelude: Prelude) -> None:
        self.recipes.append(Recipe(action.name, visitor.role, attempt, prelude))
        if action.command and visitor is self._rm:
            self._commands.append((action.command, (*prelude, attempt)))
        if prelude and prelude not in self._helpful:
            self._helpful.append(prelude)

    def _add_search(self, visitor: Visitor, action: Action, get: Attempt, page: Answer) -> None:
        if get.method == "GET" and b'name="q"' in page.body:
            searching = replace(get, query=get.query | {"q": examples.COMMON_WORD})
            self.recipes.append(Recipe(f"{action.name}?q", visitor.role, searching))


def perform(rm: Visitor, prelude: Prelude) -> None:
    for attempt in prelude:
        rm.send(rm.prepare(attempt))


def _rehearse(visitor: Visitor, attempt: Attempt) -> tuple[Request, Answer]:
    with rolled_back():
        request = visitor.prepare(attempt)
        return request, visitor.send(request)


def _only_shows(visitor: Visitor, request: Request, answer: Answer) -> bool:
    """A page that takes no form answers a POST as it does a GET."""
    if request.method != "POST" or answer.status != OK:
        return False
    shown = visitor.send(Request("GET", request.url))
    return shown.status == OK and len(shown.body) == len(answer.body)
