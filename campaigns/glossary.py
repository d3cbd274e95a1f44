"""Each game's words, linked to their meanings wherever a card or a prompt uses them."""

import re
from functools import cache, lru_cache

from django.urls import reverse
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString
from django.utils.text import slugify

from campaigns.game import GAMES, Term


def terms_of(game: str) -> dict[str, Term]:
    return {slugify(term.name): term for term in GAMES[game].terms}


@lru_cache(maxsize=256)
def explained(text: str, game: str) -> SafeString:
    """The text, with the first use of each term as a link."""
    pattern, addresses = _finder(game)
    pieces, done, linked = [], 0, set()
    for found in pattern.finditer(text) if addresses else ():
        if (address := addresses[str(found.lastgroup)]) not in linked:
            link = format_html('<a class="term" href="{}" data-dialog>{}</a>', address, found[0])
            pieces += [conditional_escape(text[done : found.start()]), link]
            done = found.end()
            linked.add(address)
    return SafeString("".join([*pieces, conditional_escape(text[done:])]))


@cache
def _finder(game: str) -> tuple[re.Pattern[str], dict[str, str]]:
    groups, addresses = [], {}
    for place, (slug, term) in enumerate(terms_of(game).items()):
        groups.append(f"(?P<t{place}>{term.pattern or f'(?i:{re.escape(term.name)})'})")
        addresses[f"t{place}"] = reverse("terms", args=[game], query={"of": slug})
    return re.compile(rf"(?<!\w)(?:{'|'.join(groups)})(?!\w)"), addresses
