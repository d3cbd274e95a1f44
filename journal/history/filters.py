"""The history's filters. Each looks only at what its viewer could read on the card."""

import json
from datetime import datetime, time, tzinfo
from functools import partial
from typing import Any

from django import forms
from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, Exists, F, Func, OuterRef, Q
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce

from campaigns.date_fields import DateField, day_typed
from campaigns.game import GAMES, SKILL
from campaigns.log.events import EntryKind
from campaigns.log.paging import LogSpan, number_of, page_of
from campaigns.models import Entry
from campaigns.models.entry import EntryQuerySet, restated, withdrawals
from campaigns.viewer import Viewer
from characters import catalogue
from characters.models import Character
from common.forms import Form
from journal import search_terms
from journal.search import indexes
from journal.search.sources import RECENT
from journal.search_terms import MOST_SOUGHT, Terms
from rules.clock import midnight
from rules.names import fold
from rules.report import EVERYONE

TONES = {"success": "good", "mixed": "mixed", "failure": "bad"}
TOPICS = {"level": ["level"], "fall": ["fall", "death"]}
RESULTS = {
    "": "Any",
    "success": "Success",
    "mixed": "In between",
    "failure": "Failure",
    "level": "A new level",
    "fall": "A fall or a death",
}
OWN_TRACK = "concat(part->>'character', ' ', part->>'track')"
NAMES_SKILL = f"ARRAY[lower(part->>'subject'), part->>'track', {OWN_TRACK}] && %s::text[]"

# A condition on a `part` of a report, and the value for its placeholder.
Test = tuple[str, Any]


def readable(viewer: Viewer) -> EntryQuerySet:
    """The visible entries that were not withdrawn, with their reports aliased as `told`."""
    entries = Entry.objects.visible_to(viewer).exclude(kind=EntryKind.WITHDRAWAL)
    gone = Exists(withdrawals().filter(result__isnull=True))
    return entries.filter(~gone).alias(told=Coalesce(restated(), "facts"))


def part_is_seen(viewer: Viewer) -> Test:
    """`Viewer.reading`, in SQL."""
    if viewer.is_rm:
        return "%s", True
    since = json.dumps({EVERYONE: 0, **viewer.since})
    return "(%s::jsonb ->> coalesce(part->>'seen_by', ''))::integer < number", since


def has_part(viewer: Viewer, *tests: Test, report: str = "told") -> Q:
    """Entries with one part that the viewer may see and that passes every test."""
    conditions, values = zip(part_is_seen(viewer), *tests, strict=True)
    found = Func(
        F(report),
        RawSQL(" AND ".join(conditions), values),
        template="EXISTS (SELECT FROM jsonb_array_elements(%(expressions)s)",
        arg_joiner="->'parts') part WHERE ",
        output_field=BooleanField(),
    )
    return Q(found)


class Among(Func):
    """Like `IN`, but the subquery runs once even where Postgres has no statistics yet."""

    template, arg_joiner = "%(expressions)s)", " = ANY("
    output_field = BooleanField()


class DayField(forms.DateField):
    widget = forms.DateInput(attrs={"type": "date"})
    # What a date picker sends. 01/02/2027 is not the same day for everyone.
    input_formats = ["%Y-%m-%d"]
    default_error_messages = {"invalid": "Write the date as year-month-day, such as 2027-01-31."}


class FilterForm(Form):
    q = forms.CharField(
        label="Search",
        max_length=200,
        required=False,
        widget=forms.SearchInput(attrs={"placeholder": "Any words"}),
    )
    character = forms.ChoiceField(required=False)
    player = forms.ChoiceField(required=False)
    kind = forms.ChoiceField(required=False)
    skill = forms.CharField(
        max_length=200, required=False, widget=forms.TextInput(attrs={"list": "skills"})
    )
    result = forms.ChoiceField(choices=RESULTS, required=False)
    night = forms.ChoiceField(label="Game night", required=False)
    date = DateField(label="Date in the game")
    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)

    folded = ("character", "player", "kind", "skill", "result", "night", "date", "since", "until")

    def __init__(self, viewer: Viewer, data: Any, zone: tzinfo) -> None:
        super().__init__(data)
        self.zone = zone
        self.viewer, campaign = viewer, viewer.campaign
        known = self.characters = campaign.characters.known_to(viewer)
        # Creatures are too many to list, but a link from a creature's sheet may name it.
        asked = key if (key := data.get("character", "")).isalnum() else ""
        listed = known.filter(~Q(kind=Character.Kind.CREATURE) | Q(key=asked))
        self.nights = {n.key: n for n in campaign.nights.begun().defer("recap").reverse()}
        # A program may ask for a kind of which there is none yet.
        kinds = sorted(set(EntryKind) & {*readable(viewer).kinds(), data.get("kind")})
        self._offer("character", "Anyone", dict(listed.values_list("key", "name")))
        self._offer("player", "Anyone", {member.key: member for member in campaign.members.all()})
        self._offer("kind", "Any", {kind: EntryKind(kind).label for kind in kinds})
        self._offer("night", "Any", self.nights)
        DateField.pick_from(self.fields["date"], campaign)

    def _offer(self, name: str, blank: str, options: dict[str, Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", blank), *((key, str(each)) for key, each in options.items())]
        field.error_messages["invalid_choice"] = "The history has no such thing. Choose another."

    def clean_q(self) -> Terms | None:
        typed = self.cleaned_data["q"]
        if len(typed.split()) > MOST_SOUGHT:
            raise forms.ValidationError(f"Search for {MOST_SOUGHT} words at most.")
        # The first attempt is the words as typed. A filter forgives no typo.
        sought = next(search_terms.attempts(typed), None)
        if typed and not sought:
            raise forms.ValidationError("Search for a word or a number. Punctuation is ignored.")
        return sought

    def clean_date(self) -> int | None:
        typed = self.cleaned_data["date"]
        return day_typed(self.viewer.campaign, typed) if typed else None

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "This is before the first date.")

    def page(self, before: str) -> LogSpan:
        """A common word fills a page from the nearest entries, so those are searched first."""
        viewer, end = self.viewer, number_of(self.viewer, before) or self.viewer.campaign.length
        if self.cleaned_data["q"] and end > RECENT:
            nearest = page_of(viewer, self.entries(Q(number__range=(end - RECENT, end))), before)
            if nearest.before:
                return nearest
        return page_of(viewer, self.entries(), before)

    def entries(self, *span: Q) -> EntryQuerySet:
        wanted = self.cleaned_data
        tests = [self._says(wanted["q"], *span)] if wanted["q"] else []
        if wanted["character"]:
            tests.append(self._concerns(self.characters.get(key=wanted["character"])))
        if wanted["player"]:
            tests.append(Q(author__key=wanted["player"]))
        if wanted["kind"]:
            tests.append(Q(kind=wanted["kind"]))
        if wanted["night"]:
            tests.append(self.nights[wanted["night"]].span)
        if (day := wanted["date"]) is not None:
            tests.append(Q(clock__gte=midnight(day), clock__lt=midnight(day + 1)))
        if wanted["since"]:
            tests.append(Q(at__gte=datetime.combine(wanted["since"], time.min, self.zone)))
        if wanted["until"]:
            tests.append(Q(at__lte=datetime.combine(wanted["until"], time.max, self.zone)))
        tests += self._went(wanted["character"], wanted["skill"], wanted["result"])
        entries = readable(self.viewer)
        if wanted["result"]:  # A ruling's result is found on the roll that it is about.
            entries = entries.exclude(kind=EntryKind.RULING).as_they_stand()
        return entries.filter(*tests, *span)

    def _says(self, sought: Terms, *span: Q) -> Q:
        """Where words were withdrawn, only what the latest withdrawal left of the card counts."""
        entries, has = self.viewer.campaign.entries, partial(indexes.entry_has, self.viewer, sought)
        as_logged = entries.filter(has(), *span).unwithdrawn()
        withdrawn = entries.filter(kind=EntryKind.WITHDRAWAL)
        later = withdrawn.filter(about=OuterRef("about"), number__gt=OuterRef("number"))
        remains = withdrawn.filter(has("result"), ~Exists(later))
        found = as_logged.values("pk").union(remains.values("about"), all=True)
        return Q(Among("pk", ArraySubquery(found)))

    def _concerns(self, character: Character) -> Q:
        in_cast = character.in_the_log(self.viewer)
        if character.is_held_by(self.viewer):
            return in_cast
        return in_cast & Q(shown__contains=[character.key])

    def _went(self, character: str, skill: str, result: str) -> list[Q]:
        """Character, skill and result describe one roll. A result alone is the card's verdict."""
        has = partial(has_part, self.viewer, report="stands" if result else "told")
        tests: list[Q] = []
        of_roll: list[Test] = []
        if skill:
            of_roll.append((NAMES_SKILL, self._meanings(skill)))
        if result in TOPICS:
            tests.append(has(("part->>'topic' = ANY(%s)", TOPICS[result])))
        elif result in ("success", "failure") and (character or skill):
            of_roll.append(("(part->'passed')::boolean = %s", result == "success"))
        elif result:
            # Require a roll that can pass or fail, since a wound has a bad tone too.
            tests += [Q(stands__tone=TONES[result]), has(("part ? %s", "passed"))]
        if of_roll and character:
            of_roll.append(("part->>'character' = %s", character))
        return [*tests, has(*of_roll)] if of_roll else tests

    def _meanings(self, name: str) -> list[str]:
        """The name, and the XP track of each skill now called that, to find rolls from before."""
        viewer, skills = self.viewer, catalogue.shelves(self.viewer, SKILL).get(SKILL, {})
        named = [(f"skill:{key}", skill) for key, skill in skills.items()]
        if section := GAMES[viewer.campaign.game].section_for(SKILL):
            for character in viewer.campaign.characters.party_and_companions().held_by(viewer):
                own = getattr(character.sheet, section.field)
                named += [(f"{character.key} skill:{key}", skill) for key, skill in own.items()]
        tracks = (track for track, skill in named if fold(skill.name) == fold(name))
        return [" ".join(name.lower().split()), *tracks]
