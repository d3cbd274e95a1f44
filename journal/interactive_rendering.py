"""Renderers that turn the dice, tables and checks in a page's text into buttons."""

from collections.abc import Iterator
from itertools import takewhile

from django.forms.utils import flatatt
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.html import escape, format_html_join
from markdown_it.token import Token

from common.glyphs import icon
from journal.links.finding import Found
from journal.links.targets import Characters, Hazards, Pages, Skills
from journal.markdown.dice import DiceSpan, dice_in
from journal.markdown.passages import passages
from journal.markdown.plugins import block_at
from journal.markdown.references import Reference
from journal.markdown.rollers import table_name, tag_in
from journal.markdown.runs import Change, Run
from journal.markdown.table_faults import faults
from journal.markdown.tables import Table, mark_of, tables
from journal.rendering import Rendering, raw
from journal.skill_checks import TERMS, Checks
from rules.names import fold

TO_FIRST_HEADER = 4  # Tokens, from the opening of a table.


class Proofread(Rendering):
    """Adds a note on each table's mistakes, for those who may edit the page."""

    def written(self, tokens: list[Token]) -> str:
        tokens, notes = list(tokens), []
        is_editor = not self.page or self.page.is_editable_by(self.viewer)
        for index, table in list(tables(self.document, tokens)):
            if not self._affords_a_button():
                break
            tokens[index + TO_FIRST_HEADER] = self._header(tokens[index + TO_FIRST_HEADER], table)
            if is_editor and (found := list(faults(table))):
                notes.append((index + len(block_at(tokens, index)), _note(found)))
        for index, note in reversed(notes):
            tokens.insert(index, raw(note))
        return super().written(tokens)

    def _header(self, cell: Token, table: Table) -> Token:
        return cell

    def _affords_a_button(self) -> bool:
        self.allowance.buttons -= 1
        return self.allowance.buttons >= 0


class Rollable(Proofread):
    """Adds buttons that roll dice and tables."""

    def _header(self, cell: Token, table: Table) -> Token:
        if not (die := table.die) or not any(row.spans for row in table.rows):
            return cell
        attrs = self._rolling("page-table", part=self.links.part, mark=table.mark)
        attrs["aria-label"] = f"Roll {die.dice} on {table.name}"
        button = raw(_button("die", attrs, f"{icon('dices')} {escape(die.dice)}"))
        children = Run(cell.children or ()).changed([(die.start, die.stop, button)])
        return Token("inline", "", 0, children=list(children))

    def _inlines(self, tokens: list[Token]) -> Iterator[Token]:
        if self.allowance.buttons < 0:
            return super()._inlines(tokens)
        run = Run(tokens)
        taps = takewhile(lambda tap: self._affords_a_button(), self._taps(run))
        return super()._inlines(list(run.changed(taps)))

    def _taps(self, run: Run) -> Iterator[Change]:
        yield from map(self._dice_button, dice_in(run.text))
        yield from self._rollers(run)

    def _dice_button(self, written: DiceSpan) -> Change:
        start, stop, dice = written
        attrs = self._rolling("page-dice", dice=dice) | {"aria-label": f"Roll {dice}"}
        return start, stop, raw(_button("dice", attrs, escape(dice)))

    def _rollers(self, run: Run) -> Iterator[Change]:
        for at, token in run.placed():
            reference = self.document.reference(token) if token.type == "reference" else None
            if tag := tag_in(token):
                yield at, at + 1, self._roller_button(token, f"#{tag}", "1")
            elif reference and reference.roller and (name := self._table_named(reference)):
                yield at, at + 1, self._roller_button(token, name, reference.roller.times)

    def _roller_button(self, token: Token, name: str, times: str) -> Token:
        mark = mark_of(self.document, [token])
        attrs = self._rolling("page-table", part=self.links.part, mark=mark)
        attrs["aria-label"] = f"Roll on {name}"
        label = escape(name if times == "1" else f"{times} × {name}")
        return raw(_button("roller", attrs, f"{icon('dices')} {label}"))

    def _table_named(self, reference: Reference) -> str:
        """The table's name, or "" if the reader cannot see its page."""
        if found := self.links.follow(reference):
            is_page = isinstance(found.target.kind, Pages)
            return table_name(found.target.name, found.heading) if is_page else ""
        return table_name("", reference.target[1:]) if reference.target.startswith("#") else ""

    def _rolling(self, route: str, **values: str) -> dict[str, str]:
        return self._posting(route, self.links.key, **values)


class Runnable(Rollable):
    """For the RM at the table. Adds buttons to read aloud, call for checks and act on links."""

    @cached_property
    def checks(self) -> Checks:
        return self.within.checks if isinstance(self.within, Runnable) else Checks(self.viewer)

    def written(self, tokens: list[Token]) -> str:
        framed: list[Token] = []
        done = 0
        for start, stop, mark, paragraphs in passages(self.document, tokens):
            if not self._affords_a_button():
                break
            attrs = self._posting("page-aloud", self.links.key, part=self.links.part, mark=mark)
            framed += [*tokens[done:start], raw('<div class="passage">'), *tokens[start:stop]]
            framed.append(raw(f"{_aloud(paragraphs[0], attrs)}</div>"))
            done = stop
        return super().written([*framed, *tokens[done:]])

    def _taps(self, run: Run) -> Iterator[Change]:
        """Checks are found first and blanked out, so that no dice are found inside them."""
        rest = list(run.text)
        for seek in (self._linked_checks, self._written_checks):
            for start, stop, tap in seek(run, "".join(rest)):
                rest[start:stop] = "\n" * (stop - start)
                yield start, stop, tap
        yield from map(self._dice_button, dice_in("".join(rest)))
        yield from self._rollers(run)

    def _linked_checks(self, run: Run, text: str) -> Iterator[Change]:
        """`[[Climbing]] at 2` holds the skill's key, where plain words go by its name."""
        links = ((at, token) for at, token in run.placed() if token.type == "reference")
        for at, token in links:
            reference = self.document.reference(token)
            found = None if reference.roller else self.links.follow(reference)
            if found and isinstance(found.target.kind, Skills):
                terms = TERMS.match(text, at + 1)
                stop = terms.end() if terms else at + 1
                label = self._label(reference, found) + escape(text[at + 1 : stop])
                yield at, stop, _check(self.checks.url(found.target.name, terms), label)

    def _written_checks(self, run: Run, text: str) -> Iterator[Change]:
        for start, stop, url in self.checks.written_in(text):
            yield start, stop, _check(url, escape(text[start:stop]))

    def _label(self, reference: Reference, found: Found | None = None) -> str:
        """A hazard's button has the name that its card will, unless its link has a label."""
        is_hazard = found and isinstance(found.target.kind, Hazards)
        has_words = reference.label.strip() or reference.pictures or reference.is_in_link
        if found and is_hazard and not has_words and reference.name != fold(found.target.name):
            return escape(found.target.name)
        return super()._label(reference, found)

    def _leading_to(self, found: Found, label: str) -> str:
        target, kind = found.target, found.target.kind
        args = [self.viewer.campaign.pk, target.key]
        if isinstance(kind, Characters):
            return f'<a href="{reverse("sheet", args=args)}" data-sheet>{label}</a>'
        if not kind.verb or target.is_spent:
            return super()._leading_to(found, label)
        attrs, inside = {"title": f"{kind.verb} {target.name}"}, f"{icon(kind.icon)} {label}"
        if kind.deed_route and not kind.is_done(target):
            attrs |= self._posting(kind.deed_route, target.key, **kind.deed_values)
            return _button("deed", attrs | {"aria-label": attrs["title"]}, inside)
        attrs["href"] = kind.dialog(self.viewer, target)
        return f'<a class="tap deed" data-dialog{flatatt(attrs)}>{inside}</a>'

    def _rolling(self, route: str, **values: str) -> dict[str, str]:
        return super()._rolling(route, **values) | {"hx-include": "#openly"}


def _button(kind: str, attrs: dict[str, str], inside: str) -> str:
    return f'<button type="button" class="tap {kind}"{flatatt(attrs)}>{inside}</button>'


def _note(faults: list[str]) -> str:
    sentences = format_html_join(" ", "{}", ([fault] for fault in faults))
    return f'<p class="faults" title="Only its editors see this">{sentences}</p>'


def _aloud(words: str, attrs: dict[str, str]) -> str:
    """Two taps, since a thumb that only meant to scroll must not publish the RM's notes."""
    named = flatatt({"title": "Read aloud", "aria-label": f"Read aloud: {words[:40]}"})
    button = _button("aloud", attrs | {"aria-description": words[:40]}, "Read this to everyone")
    return f'<details name="aloud"><summary{named}>{icon("speech")}</summary>{button}</details>'


def _check(url: str, label: str) -> Token:
    attrs = flatatt({"href": url, "title": "Call for this roll"})
    return raw(f'<a class="tap deed" data-dialog{attrs}>{icon("megaphone")} {label}</a>')
