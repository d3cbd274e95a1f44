"""Search conditions. Each must match its index's expression, or Postgres will not use it."""

from django.contrib.postgres.search import SearchVectorField
from django.db.models import Func, Q, TextField, Value
from django.db.models.expressions import RawSQL
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce

from campaigns.viewer import Viewer
from common import sql
from journal.search_terms import Has, Terms
from rules.report import EVERYONE, RM

Sought = Terms | RawSQL
SOUGHT = sql.given("sought")  # A placeholder, in a statement that is compiled once.


class Words(Func):
    function, arg_joiner, output_field = "search_words", " || ' ' || ", SearchVectorField()


class ReportWords(Func):
    """Each word is marked with its campaign, and with who may see the part that it is in."""

    function, output_field = "report_words", SearchVectorField()


def entry_has(viewer: Viewer, sought: Terms, report: str = "facts") -> Q:
    """Only the parts that the viewer may see count. Of an entry's reports, `facts` is indexed."""
    readers = [EVERYONE, *([RM] if viewer.is_rm else sorted(viewer.keys))]
    marks = [f"{viewer.campaign.pk}.{reader}." for reader in readers]
    return Q(Has(ReportWords(report, "campaign"), sought.marked(marks)))


def character_has(sought: Sought) -> Q:
    return Q(Has(Words("name", "notes"), sought))


def companion_has(sought: Sought) -> Q:
    """What its player may search. It has no index, since a party has few companions."""
    return Q(kind="companion") & Q(Has(Words("name", "companion_notes"), sought))


def name_has(sought: Sought) -> Q:
    """Names have no index, so use this only on short lists."""
    return Q(Has(Words("name"), sought))


def item_has(sought: Sought) -> Q:
    description = Coalesce(KT("data__description"), Value(""), output_field=TextField())
    return Q(Has(Words("name", description), sought))
