"""The people of every test over HTTP: an RM, and the players Ana and Ben."""

import html
import re
from unittest import mock
from urllib.parse import urlencode

from django.test import Client
from django.urls import reverse

from accounts.models import User
from campaigns import membership, responses
from campaigns.commands import execute
from campaigns.models import Campaign
from campaigns.viewer import Viewer
from characters.editor.forms import PartForm
from common.record_forms import RecordForm
from samples.founding import found_campaign
from samples.stage import AddCharacter
from talishar_site.benchmark.sweep.forms import PASSWORD, Filled
from tests.games.talishar import cast as talishar

HTMX = {"HX-Request": "true"}
WAIVE = re.compile(r'name="waive" value="([^"]+)"')
QUOTED = re.compile(r'name="((?:number|price):[^"]+)" value="(\d+)"')
ERRORS = re.compile(r'(?:errorlist|notice error)"[^>]*>(?:<li>)?([^<]+)')
# Forms that send defaults, or what their user saw, so they must be opened before they are sent.
OPENED_FIRST = {
    *("settings", "house-rules", "written-rules", "item-new", "item-edit", "combatant", "token"),
    *("sheet-name", "sheet-notes", "sheet-rm-notes", "sheet-holders", "sheet-edit", "shop-edit"),
    *("counter-new", "counter-edit", "challenge-new", "challenge-edit"),
    *("page-edit", "reminders", "night-add", "night-plan", "night-move"),
}


class Person:
    """A signed-in member. `get` and `post` take a route's name, and act as htmx does."""

    def __init__(self, member):
        self.member, self.client = member, Client()
        self.client.force_login(member.user)

    def url(self, name, *args):
        return reverse(name, args=[self.member.campaign_id, *(getattr(a, "key", a) for a in args)])

    def get(self, name, /, *args, **query):
        return self.client.get(self.url(name, *args), query)

    def read(self, name, /, *args, **query):
        response = self.get(name, *args, **query)
        assert response.status_code == 200
        return text_of(response)

    def post(self, name, /, *args, query="", **data):
        url = self.url(name, *args) + (query and f"?{query}")
        if name in OPENED_FIRST and not any(field.startswith("initial-") for field in data):
            data = self._prefilled(url) | data
        if name == "shop":
            data = self._quoted(url, data) | data
        if name in ("say", "say-preview"):
            data = {"to": ""} | data  # "Everyone" is ticked to begin with.
        if "overrule" in data and "waive" not in data:
            return self._overruling(url, data)
        return self.client.post(url, data, headers=HTMX)

    def _prefilled(self, url):
        """What the form there sends untouched, but for ticks and optional fields."""
        with mock.patch.object(responses, "render", wraps=responses.render) as render:
            page = self.client.get(url)
        form, values = render.call_args and render.call_args.args[2].get("form"), {}
        if isinstance(form, PartForm):
            return Filled(page.text).values
        for field in form or ():
            value = "" if field.value() is None else field.value()
            if field.field.show_hidden_initial:
                values[field.html_initial_name] = value
            is_kept = field.field.required or isinstance(form, RecordForm)
            if is_kept and field.widget_type != "checkbox":
                values[field.html_name] = value
        return values

    def _quoted(self, url, data):
        """The number and the price that a shop shows beside the button that is pressed."""
        typed = urlencode({k: v for k, v in data.items() if k.startswith("number:") or k == "q"})
        page = self.client.get(f"{url}{'&' if '?' in url else '?'}{typed}").text
        return {html.unescape(name): value for name, value in QUOTED.findall(page)}

    def _overruling(self, url, data):
        """Send it, and press Overrule for as long as that is offered with something new."""
        response, waived = self.client.post(url, data, headers=HTMX), set()
        while response.status_code == 422 and (new := set(WAIVE.findall(response.text)) - waived):
            waived |= new
            response = self.client.post(url, data | {"waive": sorted(waived)}, headers=HTMX)
        return response

    def does(self, name, /, *args, **data):
        response = self.post(name, *args, **data)
        done = response.status_code in (204, 302) or "HX-Redirect" in response
        assert done, f"{response.status_code}: {ERRORS.findall(text := text_of(response)) or text}"
        return response

    def is_refused(self, name, /, *args, **data):
        """What they are told. Nothing may have been logged."""
        length = Campaign.objects.get(pk=self.member.campaign_id).length
        response = self.post(name, *args, **data)
        assert response.status_code == 422
        assert Campaign.objects.get(pk=self.member.campaign_id).length == length
        return text_of(response)


def text_of(response):
    """With any term of the rules as the plain word that it shows."""
    page = re.sub(r'<a class="term"[^>]*>(.*?)</a>', r"\1", response.getvalue().decode())
    return " ".join(html.unescape(page).split())


class Cast:
    def __init__(self, game, suffix=""):
        """A second cast in one test needs a `suffix` for its accounts' names."""
        rm, ana, ben = (
            User.objects.create_user(n + suffix, PASSWORD) for n in ("Rae", "Ana", "Ben")
        )
        self.rm = Person(found_campaign(rm, "The Salt Road", game))
        self.ana = Person(membership.join(self.campaign, ana))
        self.ben = Person(membership.join(self.campaign, ben))

    @classmethod
    def talishar(cls, suffix=""):
        return talishar.seat_the_party(cls("talishar", suffix))

    @property
    def campaign(self):
        return Campaign.objects.get(pk=self.rm.member.campaign_id)

    @property
    def last(self):
        """The newest entry."""
        return self.campaign.entries.latest("number")

    @property
    def fight(self):
        return self.campaign.encounters.get(key=self.campaign.fight)

    def named(self, name):
        return self.campaign.characters.existing().filter(name=name).latest("id")

    def sheet(self, character):
        """As it is stored now."""
        return self.campaign.characters.get(pk=character.pk).sheet

    def add(self, person, name, sheet, npc=False):
        return execute(Viewer(person.member), AddCharacter(name, sheet, npc=npc)).value

    def talishar_sheet(self, attributes, kit=None, **skills):
        return talishar.sheet(self, attributes, kit, **skills)
