"""A text as HTML for one reader."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import nh3
from django.forms.utils import flatatt
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it.token import Token

from campaigns.models import Audience
from campaigns.viewer import Viewer
from characters import catalogue, entries
from common.glyphs import icon
from journal import asides, revisions
from journal.links import Links
from journal.links.finding import Found, is_alias
from journal.links.kinds import KINDS, Target
from journal.links.targets import InCatalogue, Pages, Pictures
from journal.markdown import query_blocks, source
from journal.markdown.budget import MOST_STEPS, Budget
from journal.markdown.document import Document, markdown
from journal.markdown.headings import Anchor, anchor, distinct, is_plain
from journal.markdown.hiding import Aside
from journal.markdown.parsing import parsed
from journal.markdown.references import FILE, HEADING, Reference
from journal.markdown.steps import steps
from journal.models import Link, Page
from journal.models.page import TEXT_LENGTH
from journal.properties import queries
from journal.properties.tables import Table
from rules.creatures import Shelves
from rules.names import fold

DEEPEST_EMBED, MOST_EMBEDS, MOST_BUTTONS = 4, 60, 1000
MOST_TABLES = 10  # Of properties.
STEPS_IN_LABEL = 100


@dataclass
class RenderLimits:
    """The limits that a page and its embeds share. Past them, an embed becomes a link."""

    steps: int = MOST_STEPS
    embeds: int = MOST_EMBEDS
    characters: int = 2 * TEXT_LENGTH
    buttons: int = MOST_BUTTONS
    tables: int = MOST_TABLES
    documents: dict[tuple[str, str], Document] = field(default_factory=dict)
    ids: dict[str, dict[tuple[str, Anchor], str]] = field(default_factory=dict)  # By page.


class Rendering:
    """With `shown`, it is for a screen that players may see, so even the RM gets no secrets."""

    def __init__(
        self,
        text: str,
        links: Links,
        page: Page | None = None,
        *,
        shown: bool = False,
        within: "Rendering | None" = None,
    ) -> None:
        self.links, self.viewer, self.page = links, links.viewer, page
        self.text, self.shown, self.within = text, shown, within
        self.depth: int = within.depth + 1 if within else 0
        self.allowance: RenderLimits = within.allowance if within else RenderLimits()
        self.document, self.heading = self._parsed(links.key, links.part, text), ""
        links.load(self.document.references)

    def html(self) -> SafeString:
        written = _cleaner.clean(self.written(self.document.tokens))
        return SafeString(written + self._unclosed() + self._given_away())

    def own(self, hidden: Iterable[Aside]) -> list[Aside]:
        """The asides that the viewer may read, spelled as in the editor."""
        is_theirs = asides.readable(self.viewer, self.page)
        # A preview has no key, and all of its text is the viewer's.
        own = (each for each in hidden if is_theirs(each) or not self.links.key)
        return [replace(each, text=self.links.editable(each.text)) for each in own]

    def _unclosed(self) -> str:
        """A warning to its writer about an unclosed mark, which hides the rest of the text."""
        unclosed = self.own(self.document.unclosed)
        if self.shown or not unclosed:
            return ""
        return render_to_string("journal/parts.html#unclosed", {"aside": unclosed[0]})

    def _given_away(self) -> str:
        """A warning to the RM that players read the name in a link to something secret."""
        is_read = self.page and self.page.audience != Audience.SECRET
        if self.shown or not (self.viewer.is_rm and is_read and self.links.part == Link.Part.BODY):
            return ""
        if not self._things_named(self.document.references):
            return ""
        named = self._things_named(source.references(self.text))  # Without the hidden asides.
        secret = self.viewer.campaign.items.filter(key__in=named, secret=True)
        names = sorted(named[key] for key in secret.values_list("key", flat=True))
        return render_to_string("journal/parts.html#given-away", {"names": names}) if names else ""

    def _things_named(self, references: Iterable[Reference]) -> dict[str, str]:
        """By the key of a thing in the catalogue, the words of a link to it that has no label."""
        return {
            found.target.key: reference.words
            for reference in references
            if reference.is_ours and not reference.label.strip()
            if (found := self.links.follow(reference))
            and isinstance(found.target.kind, InCatalogue)
        }

    def _parsed(self, key: str, part: str, text: str) -> Document:
        documents = self.allowance.documents
        if (key, part) not in documents:
            documents[key, part] = parsed(text, unveiled=self.viewer.is_rm and not self.shown)
            self.allowance.characters -= len(text)
            self.allowance.steps -= documents[key, part].steps
        return documents[key, part]

    def _places(self, page: Page) -> dict[tuple[str, Anchor], str]:
        """The HTML id of each heading and block, unique across the parts that the viewer sees."""
        parts = [Link.Part.BODY.value] if self.shown else revisions.parts_for(self.viewer)
        outlines = {p: self._parsed(page.key, p, getattr(page, p)).outline for p in parts}
        places = [(part, place) for part, outline in outlines.items() for place in outline.ids]
        ids = distinct(outlines[part].ids[place] for part, place in places)
        return dict(zip(places, ids, strict=True))

    def _anchor(self, key: str, heading: str) -> str:
        """The HTML id for a heading. An ambiguous one is looked up by parsing its page."""
        spare = self.allowance
        if not is_plain(heading) and min(spare.characters, spare.steps) >= 0:
            if key not in spare.ids:
                page = Page.objects.visible_to(self.viewer).filter(key=key).first()
                spare.ids[key] = self._places(page) if page else {}
            for part in Link.Part.values:
                document = spare.documents.get((key, part))
                if document and (place := document.outline.find(heading)):
                    return spare.ids[key].get((part, place)) or document.outline.ids[place]
        return anchor(HEADING.split(heading)[-1])

    @cached_property
    def _ids(self) -> dict[str, str]:
        """New ids for the RM's part, so that they do not repeat the body's on the same screen."""
        if not (self.page and self.links.part == Link.Part.SECRET):
            return {}
        own = self.document.outline.ids
        every = self._places(self.page).items()
        return {own[place]: name for (part, place), name in every if part == Link.Part.SECRET}

    def written(self, tokens: list[Token]) -> str:
        env = {"docId": f"{self.links.key}{self.links.part}"}
        return str(markdown.renderer.render(list(self._blocks(tokens)), markdown.options, env))

    def _blocks(self, tokens: list[Token]) -> Iterator[Token]:
        """Yields copies of changed tokens, since a text that is embedded twice shares them."""
        boxes = dict(self._boxes())
        box: list[Token] = []
        for token in tokens:
            if token.type == "inline":
                children, box = [*box, *self._inlines(token.children or [])], []
                yield Token("inline", "", 0, children=children)
            elif query := token.meta.get("query"):
                yield from self._answer(query)
            elif token.type == "fence" and (table := self._table(token)):
                yield raw(table)
            elif token.meta.keys() & {"anchor", "checked"} or token.tag == "h1":
                name = token.meta.get("anchor") if not self.depth else None
                named = {"id": self._ids.get(name, name)} if name else {}
                box = [raw(boxes[id(token)])] if id(token) in boxes else box
                tag = "h2" if token.tag == "h1" else token.tag  # The page's title is its only h1.
                yield token.copy(tag=tag, attrs=token.attrs | named, meta={})
            else:
                yield token

    def _answer(self, query: Aside) -> Iterator[Token]:
        """A query's table. One that gives none is shown as code, but only to its writer."""
        code = query_blocks.as_code(query)
        if table := self._table(code):
            yield raw(table)
        elif not self.shown and self.own([query]):
            yield code

    def _table(self, fence: Token) -> str:
        """The table of properties that a block of code asks for, if it is such a query."""
        if fence.info.strip().lower() != queries.LANGUAGE or self.allowance.tables <= 0:
            return ""
        if not (query := queries.parse(fence.content)):
            return ""
        self.allowance.tables -= 1
        query.knows_former_names = bool(
            self.page and self.page.author.is_rm and not self.page.shared
        )
        if self.shown and self.viewer.is_rm:
            return Table(Viewer.onlooker(self.viewer.campaign), query).embedded()
        return Table(self.viewer, query, self.links.finder).embedded()

    def _boxes(self) -> Iterator[tuple[int, str]]:
        """The checkbox of each step, which whoever may edit the page can tick."""
        page = self.page if self.page and self.page.is_editable_by(self.viewer) else None
        for number, (item, words) in enumerate(steps(self.document)):
            attrs = {"checked": item.meta["checked"], "aria-label": words or "A step"}
            if page and not self.shown:
                values = {"part": self.links.part, "number": number, "words": words}
                attrs |= {"name": "done", **self._posting("page-tick", page.key, **values)}
            else:
                attrs["disabled"] = True
            yield id(item), format_html('<input type="checkbox"{}> ', flatatt(attrs))

    def _posting(self, route: str, key: str, **values: object) -> dict[str, str]:
        url = reverse(route, args=[self.viewer.campaign.pk, key])
        return {"hx-post": url, "hx-vals": json.dumps(values), "hx-swap": "none"}

    def _inlines(self, tokens: list[Token]) -> Iterator[Token]:
        return map(self._inline, tokens)

    def _inline(self, token: Token) -> Token:
        match token.type:
            case "reference":
                return raw(self._reference(self.document.reference(token)))
            case "tag":
                query = {"tag": fold(token.content)}
                url = reverse("journal", args=[self.viewer.campaign.pk], query=query)
                return raw(format_html('<a class="tag" href="{}">#{}</a>', url, token.content))
            case "image":
                # Pages load nothing that the journal has not looked up.
                return raw(escape(self.document.words(token.children or ())))
        return token

    def _reference(self, reference: Reference) -> str:
        if not reference.is_ours:
            return _elsewhere(reference)
        found = self._followed(reference)
        if not found and reference.target.startswith("#"):
            if not self.page or not (reference.embeds or self.depth):
                name = self._anchor(self.links.key, reference.target[1:])
                return _link(f"#{name}", self._label(reference))
            if itself := self.links.finder.get(f"{Pages.slug}:{self.page.key}"):
                found = Found(itself, reference.target[1:])
        if not found:
            return self._dead_end(reference)
        is_picture = isinstance(found.target.kind, Pictures) and not Pictures.is_pdf(found.target)
        if reference.embeds and is_picture:
            return self._picture(reference, found)
        if reference.is_in_link:
            return self._label(reference, found)
        if reference.embeds and isinstance(found.target.kind, Pages):
            return self._embed(reference, found)
        if reference.embeds and found.target.kind.embeds and not self.shown:
            return self._stat_blocks(reference, found)
        return self._leading_to(found, self._label(reference, found))

    def _followed(self, reference: Reference) -> Found | None:
        """Follow a link. For the RM, a link by alias is marked hidden: players cannot follow it."""
        found = self.links.follow(reference)
        if not (found and self.viewer.is_rm and reference.name not in self.links.held):
            return found
        if not is_alias(reference.target, self.links.folder, found.target):
            return found
        hidden = found.target._replace(audience=Audience.SECRET)
        return None if self.shown else found._replace(target=hidden)

    def _leading_to(self, found: Found, label: str) -> str:
        target, heading = found
        if self.shown and self.viewer.is_rm and target.kind.verb:
            return label
        url = target.kind.url(self.viewer, target)
        if isinstance(target.kind, InCatalogue):
            return f'<a href="{url}" data-dialog>{label}</a>'
        if heading and not isinstance(target.kind, Pictures):
            url += f"#{self._anchor(target.key, heading)}"
        return _link(url, label) + self._if_hidden(target)

    def _if_hidden(self, target: Target) -> str:
        """An icon that tells the RM that some players cannot see the target."""
        if not self.viewer.is_rm or self.shown or target.audience == Audience.PUBLIC:
            return ""
        is_secret = target.audience == Audience.SECRET
        words = "Hidden from players" if is_secret else "For chosen players"
        mark = '<span class="kept-back" role="img" title="{0}" aria-label="{0}">{1}</span>'
        return format_html(mark, words, icon("eye-off" if is_secret else "lock"))

    def _label(self, reference: Reference, found: Found | None = None) -> str:
        if reference.pictures:
            pictures = "".join(map(self._reference, reference.pictures))
            return f"{pictures} {self._marked_up(reference.words)}".strip()
        if (reference.embeds or reference.roller) and found:
            words = found.target.name
        elif reference.label.strip():
            return self._marked_up(reference.words)
        elif found and reference.name == fold(found.target.name):
            words = reference.target
        elif found and reference.name == found.target.id:
            words = found.target.name
        else:
            words = reference.words
        names_a_page = reference.embeds or not reference.target.startswith("#")
        heading = found.heading.rpartition("#")[2] if found and names_a_page else ""
        return escape(f"{words} › {heading}" if heading[:1] not in ("", "^") else words)

    def _marked_up(self, label: str) -> str:
        if not set(label) & set("*_`~=\\&") or self.allowance.steps < 0:
            return escape(label)
        # The joiner keeps a label such as "1. The *gate*" from being read as a list.
        document = Document(f"\u2060{label}", Budget(STEPS_IN_LABEL))
        self.allowance.steps -= STEPS_IN_LABEL
        tokens = document.tokens[1:2] if not document.references else []
        children = [each for token in tokens for each in token.children or () if each.tag != "a"]
        html = markdown.renderer.render(list(map(self._inline, children)), markdown.options, {})
        return html.replace("\u2060", "", 1) or escape(label)

    def _dead_end(self, reference: Reference) -> str:
        """A link that does not resolve. A player is not told whether its target is hidden."""
        if not self.viewer.is_rm or self.shown:
            # In place of a stat block they get the word that was typed. A hidden page leaves none.
            kind = KINDS.get(self.links.held.get(reference.name, "").partition(":")[0])
            if reference.embeds and kind and kind.embeds:
                reference = replace(reference, embeds=False, label="")
            return self._label(reference)
        name = HEADING.split(reference.target)[0].removesuffix(".md")
        label = self._label(reference) or escape(name)
        if FILE.search(name) or reference.is_in_link or name.startswith(f"{Pictures.slug}:"):
            missing = '<span class="unwritten" title="This file is not in the journal">{}</span>'
            return format_html(missing, SafeString(label))
        folder, _, title = name.rpartition("/")
        folder = self.links.folder if not folder or folder.startswith(".") else folder
        query = {"title": title} | ({"folder": folder} if folder else {})
        url = reverse("page-new", args=[self.viewer.campaign.pk], query=query)
        unwritten = '<a class="unwritten" href="{}" title="Not written yet">{}</a>'
        return format_html(unwritten, url, SafeString(label))

    def _picture(self, reference: Reference, found: Found) -> str:
        url, kind = found.target.kind.url(self.viewer, found.target), f"picture {reference.side}"
        alt = reference.description or "A picture"
        width = flatatt({"width": reference.width or None})
        picture = format_html('<img src="{}" alt="{}" loading="lazy"{}>', url, alt, width)
        if reference.is_in_link:
            return picture
        return format_html('<a class="{}" href="{}">{}</a>', kind.strip(), url, picture)

    def _embed(self, reference: Reference, found: Found) -> str:
        link, spare = self._leading_to(found, self._label(reference, found)), self.allowance
        spare.embeds -= 1
        if self.depth >= DEEPEST_EMBED or min(spare.embeds, spare.characters, spare.steps) < 0:
            return "" if self.shown else link
        page = Page.objects.visible_to(self.viewer).get(key=found.target.key)
        if self.shown and self.viewer.is_rm and page.audience != Audience.PUBLIC:
            return ""
        if self.is_inside(page, found.heading):
            return link
        parts = [self._part(page, Link.Part.BODY, found.heading)]
        if self.viewer.is_rm and not self.shown:
            secret = self._part(page, Link.Part.SECRET, found.heading)
            parts += [secret and f'<div class="aside">{secret}</div>']
        veiled = " veiled" if self._if_hidden(found.target) else ""
        return f'<div class="embed{veiled}"><p class="kicker">{link}</p>{"".join(parts)}</div>'

    def _stat_blocks(self, reference: Reference, found: Found) -> str:
        """A thing, or a fight's link and its creatures. Only the RM's links find either."""
        link, spare = self._leading_to(found, self._label(reference, found)), self.allowance
        blocks = []
        for item in found.target.kind.embedded(self.viewer, found.target):
            spare.embeds -= 1
            if min(spare.embeds, spare.characters) < 0:
                return link
            blocks.append(entries.drawn(self.viewer, item, self.shelves, linked=True))
            spare.characters -= len(blocks[-1]) // 2
        return "".join(blocks if isinstance(found.target.kind, InCatalogue) else [link, *blocks])

    @cached_property
    def shelves(self) -> Shelves:
        return self.within.shelves if self.within else catalogue.shelves(self.viewer)

    def _part(self, page: Page, part: str, heading: str) -> str:
        if not (text := getattr(page, part)):
            return ""
        links = Links(self.viewer, page.key, part, page.folder, finder=self.links.finder)
        inner = type(self)(text, links, page, shown=self.shown, within=self)
        inner.heading = heading
        tokens = inner.document.section(heading) if heading else inner.document.tokens
        html = inner.written(tokens)
        self.allowance.characters -= len(html) // 2
        return html

    def is_inside(self, page: Page, heading: str) -> bool:
        here = (self.page, self.heading) == (page, heading)
        return here or bool(self.within and self.within.is_inside(page, heading))


def raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)


def _elsewhere(picture: Reference) -> str:
    """Pages load nothing from other sites, and a `data:` address is nothing to read."""
    if picture.is_in_link or not picture.target.lower().startswith(("http:", "https:", "//")):
        return escape(picture.description or "A picture")
    return _link(picture.target, escape(picture.description or picture.target))


def _link(url: str, label: str) -> str:
    return f'<a href="{escape(url)}">{label}</a>'


# The SVG tags and attributes that icons use.
SHAPES = ("svg", "path", "rect", "circle", "line", "polyline")
GEOMETRY = {"viewBox", "aria-hidden", "d", "points", "width", "height", "r", "rx", "ry", "cx", "cy"}
GEOMETRY |= {"x", "y", "x1", "y1", "x2", "y2", "fill", "stroke"}
GEOMETRY |= {"stroke-width", "stroke-linecap", "stroke-linejoin"}

# Users' text is already escaped. Sanitising the result is a second line of defence.
_cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | {"input", "section", "button", *SHAPES},
    attributes={
        "*": {"class", "id", "title", "aria-label", "hx-post", "hx-vals", "hx-swap"},
        "a": {"href", "data-dialog", "data-sheet"},
        "button": {"type", "hx-include", "aria-description"},
        **dict.fromkeys(SHAPES, GEOMETRY),
        "details": {"open", "name"},
        "img": {"src", "alt", "width", "loading"},
        "input": {"type", "name", "checked", "disabled"},
        "ol": {"start"},
        "span": {"role"},
        "th": {"scope"},
    },
    url_schemes={"http", "https", "mailto"},
)
