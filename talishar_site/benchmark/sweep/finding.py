"""Every route and every command that the site has."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.urls import URLPattern, URLResolver, get_resolver

from campaigns.commands import Command
from campaigns.game import GAMES


class Route(NamedTuple):
    name: str
    path: str  # As in the URLconf, such as "journal/<slug:key>/edit/".
    parameters: tuple[str, ...]
    game: str  # The only one that has it, if any.
    command: type[Command] | None  # If it is nothing but that command's button.


def routes() -> list[Route]:
    return list(_routes(get_resolver().url_patterns, "", ()))


def commands() -> list[type[Command]]:
    """Those of the product, and not of the tests or of the samples' scripts."""
    routes()  # Loading the views defines the commands.
    found = (each for each in leaves(Command) if not _is_scripted(each))
    return sorted(set(found), key=tag_of)


def leaves(base: type[Command]) -> Iterator[type[Command]]:
    for kind in base.__subclasses__():
        yield from leaves(kind) if kind.__subclasses__() else [kind]


def tag_of(kind: type[Command]) -> str:
    return str(kind.__struct_config__.tag)


def _is_scripted(kind: type[Command]) -> bool:
    return kind.__module__.startswith(("tests.", "samples."))


def _routes(
    patterns: Iterable[URLPattern | URLResolver], prefix: str, outer: tuple[str, ...]
) -> Iterator[Route]:
    for each in patterns:
        path, parameters = f"{prefix}{each.pattern}", (*outer, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            yield from _routes(each.url_patterns, path, parameters)
        else:
            name = each.name or ""
            game = next((slug for slug in GAMES if name.startswith(f"{slug}-")), "")
            yield Route(name, path, parameters, game, getattr(each.callback, "command", None))
