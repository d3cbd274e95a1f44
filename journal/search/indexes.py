"""Search conditions. Each must match its index's expression, or Postgres will not use it."""

from django.contrib.postgres.search import SearchVectorField
from django.db.models import Func, Q, TextField, Value
from django.db.models.expressions import RawSQL
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce

from campaigns.viewer import Viewer
from common import sql
from journal.search_terms import Has, Terms

Sought = Terms | RawSQL
SOUGHT = sql.given("sought")  # A placeholder, in a statement that is compiled once.


class Words(Func):
    function, arg_joiner, output_field = "search_words", " || ' ' || ", SearchVectorField()


class LoggedWords(Words):
    arg_joiner = ", "


def entry_has(viewer: Viewer, sought: Terms) -> Q:
    sought = sought.marked(f"{viewer.campaign.pk}.")
    said = Q(Has(LoggedWords("words", "campaign"), sought))
    secret = Q(Has(LoggedWords("secret_words", "campaign"), sought)) & ~Q(secret_words="")
    return said | secret if viewer.is_rm else said


def character_has(sought: Sought) -> Q:
    return Q(Has(Words("name", "notes"), sought))


def name_has(sought: Sought) -> Q:
    """Names have no index, so use this only on short lists."""
    return Q(Has(Words("name"), sought))


def item_has(sought: Sought) -> Q:
    description = Coalesce(KT("data__description"), Value(""), output_field=TextField())
    return Q(Has(Words("name", description), sought))
