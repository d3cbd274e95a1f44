"""A page's text with what can be tapped in it. Nothing in it needs special marks."""

from collections.abc import Iterator
from itertools import pairwise

from django.forms.utils import flatatt
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.html import escape
from markdown_it.token import Token

from campaigns.glyphs import icon
from journal.checks import TERMS, Checks
from journal.links.finding import Found
from journal.links.targets import Characters, Skills
from journal.markdown.dice import RollableTable, dice_in, dice_in_code, tables
from journal.markdown.passages import passages
from journal.rendering import Rendering, raw

TO_FIRST_HEADER = 4  # Tokens, from the opening of a table.


class Rollable(Rendering):
    """Its dice and its tables roll."""

    def _written(self, tokens: list[Token]) -> str:
        tokens = list(tokens)
        for index, table in list(tables(self.document, tokens)):
            if self._affords_a_button():
                header = Token("inline", "", 0, children=[raw(self._table_button(table))])
                tokens[index + TO_FIRST_HEADER] = header
        return super()._written(tokens)

    def _inlines(self, tokens: list[Token]) -> Iterator[Token]:
        in_link = False
        for token in tokens:
            in_link = (in_link or token.type == "link_open") and token.type != "link_close"
            if in_link or self.allowance.buttons < 0:
                yield self._inline(token)
            elif token.type == "text":
                yield raw(self._prose(token.content))
            elif dice := dice_in_code(token):
                yield raw(self._dice_button(dice))
            else:
                yield self._inline(token)

    def _prose(self, text: str) -> str:
        html, done = [], 0
        for dice in dice_in(text):
            if not self._affords_a_button():
                break
            html += [escape(text[done : dice.start()]), self._dice_button(dice[0])]
            done = dice.end()
        return "".join([*html, escape(text[done:])])

    def _dice_button(self, dice: str) -> str:
        attrs = self._rolling("page-dice", dice=dice) | {"aria-label": f"Roll {dice}"}
        return _button("dice", attrs, escape(dice))

    def _table_button(self, table: RollableTable) -> str:
        attrs = self._rolling("page-table", part=self.links.part, mark=table.mark)
        attrs["aria-label"] = f"Roll {table.die} on {table.name}"
        return _button("die", attrs, f"{icon('dices')} {escape(table.die)}")

    def _rolling(self, route: str, **values: str) -> dict[str, str]:
        return self._posting(route, self.links.key, **values)

    def _affords_a_button(self) -> bool:
        self.allowance.buttons -= 1
        return self.allowance.buttons >= 0


class Runnable(Rollable):
    """The RM's, beside the log: it is read aloud, its checks are called, and its links act."""

    @cached_property
    def checks(self) -> Checks:
        return self.within.checks if isinstance(self.within, Runnable) else Checks(self.viewer)

    def _written(self, tokens: list[Token]) -> str:
        framed: list[Token] = []
        done = 0
        for start, stop, mark, paragraphs in passages(self.document, tokens):
            if not self._affords_a_button():
                break
            attrs = self._posting("page-aloud", self.links.key, part=self.links.part, mark=mark)
            framed += [*tokens[done:start], raw('<div class="passage">'), *tokens[start:stop]]
            framed.append(raw(f"{_aloud(paragraphs[0], attrs)}</div>"))
            done = stop
        return super()._written([*framed, *tokens[done:]])

    def _inlines(self, tokens: list[Token]) -> Iterator[Token]:
        return super()._inlines(list(self._with_linked_checks(tokens)))

    def _with_linked_checks(self, tokens: list[Token]) -> Iterator[Token]:
        """`[[Climbing]] at 2` holds the skill's key, where plain words go by its name."""
        taken = 0
        for token, following in pairwise([*tokens, raw("")]):
            reference = self.document.reference(token) if token.type == "reference" else None
            found = reference and self.links.follow(reference)
            if reference and found and isinstance(found.target.kind, Skills):
                terms = TERMS.match(following.content) if following.type == "text" else None
                taken = terms.end() if terms else 0
                label = self._label(reference, found) + escape(following.content[:taken])
                yield raw(_check(self.checks.url(found.target.name, terms), label))
            else:
                yield token.copy(content=token.content[taken:]) if taken else token
                taken = 0

    def _prose(self, text: str) -> str:
        html, done = [], 0
        for start, stop, url in self.checks.written_in(text):
            if not self._affords_a_button():
                break
            html += [super()._prose(text[done:start]), _check(url, escape(text[start:stop]))]
            done = stop
        return "".join([*html, super()._prose(text[done:])])

    def _leading_to(self, found: Found, label: str) -> str:
        target, kind = found.target, found.target.kind
        args = [self.viewer.campaign.pk, target.key]
        if isinstance(kind, Characters):
            return f'<a href="{reverse("sheet", args=args)}" data-sheet>{label}</a>'
        if not kind.verb or target.is_spent:
            return super()._leading_to(found, label)
        attrs, inside = {"title": f"{kind.verb} {target.name}"}, f"{icon(kind.icon)} {label}"
        if kind.deed_route:
            attrs |= self._posting(kind.deed_route, target.key) | {"aria-label": attrs["title"]}
            return _button("deed", attrs, inside)
        attrs["href"] = kind.dialog(self.viewer, target)
        return f'<a class="tap deed" data-dialog{flatatt(attrs)}>{inside}</a>'

    def _rolling(self, route: str, **values: str) -> dict[str, str]:
        return super()._rolling(route, **values) | {"hx-include": "#openly"}


def _button(kind: str, attrs: dict[str, str], inside: str) -> str:
    return f'<button type="button" class="tap {kind}"{flatatt(attrs)}>{inside}</button>'


def _aloud(words: str, attrs: dict[str, str]) -> str:
    """Two taps, since a thumb that only meant to scroll must not publish the RM's notes."""
    named = flatatt({"title": "Read aloud", "aria-label": f"Read aloud: {words[:40]}"})
    button = _button("aloud", attrs | {"aria-description": words[:40]}, "Read this to everyone")
    return f'<details name="aloud"><summary{named}>{icon("speech")}</summary>{button}</details>'


def _check(url: str, label: str) -> str:
    attrs = flatatt({"href": url, "title": "Call for this roll"})
    return f'<a class="tap deed" data-dialog{attrs}>{icon("megaphone")} {label}</a>'
