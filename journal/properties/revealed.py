"""What players may know of front matter, for queries that search it or follow its links."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.contrib.postgres.search import SearchVectorField
from django.db.models import (
    BooleanField,
    Exists,
    F,
    Func,
    JSONField,
    OuterRef,
    Q,
    QuerySet,
    TextField,
    Value,
)
from django.db.models.functions import Cast

from campaigns.models import Campaign
from journal.indexing import StoredField
from journal.markdown.references import leaf
from journal.markdown.values import plain, wording
from journal.models import Link, Page, Property
from journal.models.page import PageQuerySet

MOST_FOLLOWED = 50


def defined(campaign: Campaign) -> tuple[Property, ...]:
    """They are shared between requests, so never alter one."""
    return _defined(campaign.pk, campaign.edition) if campaign.edition else ()


def public(campaign: Campaign) -> list[Property]:
    return [each for each in defined(campaign) if each.public]


def values(campaign: Campaign, fields: Mapping[str, StoredField]) -> dict[str, list[str]]:
    """Those of a page's fields that all its readers see, by their properties' names."""
    found = ((each, fields.get(each.field)) for each in public(campaign))
    return {each.name: field["values"] for each, field in found if field and field["values"]}


def lines(campaign: Campaign, fields: Mapping[str, StoredField]) -> list[str]:
    """The same, as `Ruler: Mab`, for the RM. They may name pages that are hidden."""
    shown = values(campaign, fields).items()
    return [f"{name}: {', '.join(map(plain, texts))}" for name, texts in shown]


def text(campaign: Campaign, fields: Mapping[str, StoredField]) -> str:
    """The same in one line, without the values that are only links."""
    said = ((name, wording(texts)) for name, texts in values(campaign, fields).items())
    return " · ".join(f"{name}: {', '.join(words)}" for name, words in said if words)


def linking_to(campaign: Campaign, pages: PageQuerySet) -> QuerySet[Link, Any]:
    """The keys of the pages whose public properties lead to any of these, or to the first few."""
    named = list(pages.values_list("key", "title")[:MOST_FOLLOWED])
    leading = Q(target__in=[f"page:{key}" for key, _ in named])
    leading |= Q(target="", leaf__in=[leaf(title) for _, title in named], name=F("leaf"))
    return campaign.links.filter(leading, links(campaign), part=Link.VEILED).values("source")


def terms(campaign: Campaign) -> Any:
    """A page's `terms`, with the words of its public properties."""
    if not (words := [_part(each, "words", as_text=True) for each in public(campaign)]):
        return F("terms")
    every = Func(*words, template="array_to_string(ARRAY[%(expressions)s], ' ')")
    both = F("terms"), Cast(every, SearchVectorField())
    return Func(*both, function="tsvector_concat", output_field=SearchVectorField())


def links(campaign: Campaign) -> Q:
    """The `Link` rows that every reader of their page sees."""
    having = [
        Func(
            _part(each, "links"),
            OuterRef("name"),
            function="jsonb_exists",
            output_field=BooleanField(),
        )
        for each in public(campaign)
    ]
    in_text = Q(part=Link.Part.BODY)
    if not having:
        return in_text
    page = Page.objects.filter(
        Q(*having, _connector=Q.OR), campaign=campaign, key=OuterRef("source")
    )
    return in_text | Q(Exists(page), part=Link.VEILED)


def _part(of: Property, name: str, *, as_text: bool = False) -> Func:
    function = "jsonb_extract_path_text" if as_text else "jsonb_extract_path"
    kind = TextField() if as_text else JSONField()
    return Func("fields", Value(of.field), Value(name), function=function, output_field=kind)


@lru_cache(maxsize=500)
def _defined(campaign_id: int, edition: str) -> tuple[Property, ...]:
    return tuple(Property.objects.filter(campaign_id=campaign_id))
