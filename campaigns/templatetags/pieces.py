"""A roll changes a row or two of a panel. The rest of it need not be rendered again."""

from collections import OrderedDict
from hashlib import blake2b
from threading import Lock

import msgspec
from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token, token_kwargs

MOST_CHARACTERS = 6 * 2**20

register = template.Library()


class Recent:
    """The pieces that were last used, up to a total length."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._pieces: OrderedDict[object, str] = OrderedDict()
        self._lock = Lock()

    def get(self, key: object) -> str | None:
        with self._lock:
            if key in self._pieces:
                self._pieces.move_to_end(key)
            return self._pieces.get(key)

    def keep(self, key: object, html: str) -> None:
        with self._lock:
            self._room += len(self._pieces.pop(key, "")) - len(html)
            self._pieces[key] = html
            while self._room < 0:
                self._room += len(self._pieces.popitem(last=False)[1])


recent = Recent(MOST_CHARACTERS)


class Piece(template.Node):
    def __init__(self, given: dict[str, FilterExpression], nodelist: NodeList) -> None:
        self.given, self.nodelist = given, nodelist

    def render(self, context: template.Context) -> str:
        values = {name: value.resolve(context) for name, value in self.given.items()}
        key = self, blake2b(msgspec.json.encode(values), digest_size=16).digest()
        if (html := recent.get(key)) is None:
            html = self.nodelist.render(context.new(values))
            recent.keep(key, html)
        return html


@register.tag
def piece(parser: Parser, token: Token) -> Piece:
    """`{% piece a=x b=y %}…{% endpiece %}` is rendered once for each set of values.

    Unlike `{% cache %}`, it can see nothing but those values, so it cannot go stale.
    """
    _, *words = token.split_contents()
    given = token_kwargs(words, parser)
    if words:
        raise template.TemplateSyntaxError("piece takes only name=value pairs.")
    nodelist = parser.parse(["endpiece"])
    parser.delete_first_token()
    return Piece(given, nodelist)
