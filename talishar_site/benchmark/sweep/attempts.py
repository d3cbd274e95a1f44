"""All that can be done in a game, each with the requests that might do it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

from campaigns.commands import Command, game_of
from talishar_site.benchmark.sweep import arguments, examples, finding, site
from talishar_site.benchmark.sweep.finding import Route
from talishar_site.benchmark.sweep.world import World

MOST_ATTEMPTS = 24

Method = Literal["GET", "POST", "command"]


@dataclass(frozen=True, eq=False)
class Attempt:
    """A request, in a world's names."""

    method: Method
    route: str
    parameters: dict[str, Any]
    query: dict[str, str] = field(default_factory=dict)
    fields: dict[str, Any] = field(default_factory=dict)  # A command's.
    opened_by: "Attempt | None" = None  # The GET that shows a POST's form.
    eager: bool = False  # A form's optional fields are filled too.

    @property
    def is_at_table(self) -> bool:
        return "campaign_id" in self.parameters


@dataclass(frozen=True, eq=False)
class Action:
    name: str
    attempts: list[Attempt]
    command: type[Command] | None = None
    flaw: str = ""  # Why it has no attempts.


def actions(world: World) -> Iterator[Action]:
    """A command's button is left to that command."""
    game = world.campaign.game
    for kind in finding.commands():
        if game_of(kind) in ("", game):
            yield _command(world, kind)
    routes = [each for each in finding.routes() if each.game in ("", game) and not each.command]
    for route in (each for each in routes if each.name != site.ROUTE):
        is_longer = any(r.name == route.name and len(r.path) < len(route.path) for r in routes)
        name = f"{route.name}/{route.parameters[-1]}" if is_longer else route.name
        gets = _known(world, _gets(route))
        posts = [
            replace(get, method="POST", opened_by=get, eager=eager)
            for get in gets
            for eager in (True, False)
        ]
        flaw = "" if gets else "There is no example of one of its parameters."
        yield Action(f"GET {name}", gets, flaw=flaw)
        yield Action(f"POST {name}", posts, flaw=flaw)


def _command(world: World, kind: type[Command]) -> Action:
    tag = finding.tag_of(kind)
    parameters = {"campaign_id": "$campaign", "tag": tag}
    try:
        every = arguments.for_command(kind)
    except TypeError:
        return Action(tag, [], kind, "JSON cannot hold its fields, so only its form sends it.")
    attempts = _known(world, (Attempt("command", site.ROUTE, parameters, fields=f) for f in every))
    return Action(tag, attempts, kind, "" if attempts else "There is no example of a field.")


def _gets(route: Route) -> Iterator[Attempt]:
    choices = {name: _for_parameter(route, name) for name in route.parameters}
    queries = [examples.FOLDER_QUERY] if route.name.startswith("folder") else examples.QUERIES
    for address in arguments.combinations(choices):
        yield from (Attempt("GET", route.name, address, query) for query in queries)


def _for_parameter(route: Route, name: str) -> list[Any]:
    before = route.path.partition(f":{name}>")[0].split("/")[-2:][0]
    return list(examples.named(name, route.name, before) or examples.any_row())


def _known(world: World, attempts: Iterable[Attempt]) -> list[Attempt]:
    known = (each for each in attempts if world.knows([each.parameters, each.query, each.fields]))
    return list(islice(known, MOST_ATTEMPTS))
