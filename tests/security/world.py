"""A campaign in the middle of a fight, with one of everything that a route can name."""

from contextlib import contextmanager
from functools import cached_property

from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from accounts.models import Site, User
from campaigns.game import GAMES
from characters.spreadsheets.reading import Grid, Row
from journal.markdown.document import Document
from journal.markdown.passages import passages
from journal.markdown.tables import tables
from talishar_site.benchmark.sweep.forms import Filled
from tests.cast import PASSWORD
from tests.journal.desk import picture, upload, write
from tests.nights import PLANNED, RUNNING
from tests.notices.services import Browser
from tests.play.games import CASTS
from transfer.archive.characters import export_character
from transfer.packs.models import Delivery, Recipe
from transfer.shared.text import Text
from transfer.vaults.models import Version

UNKNOWN = "zzzzzzzzzz"
HTMX = {"HX-Request": "true"}


class World:
    def __init__(self, game):
        self.game, self.cast = game, CASTS[game]()
        self.rm, self.ana, self.ben = self.cast.rm, self.cast.ana, self.cast.ben
        self.hero, self.other = (p.member.characters.get() for p in (self.ana, self.ben))
        self.keys = {"game": game, "hero": self.hero.key, "setup": UNKNOWN}
        self.keys |= {"seat": self.ana.member.key, "rm_seat": self.rm.member.key}
        self._between_fights()
        self._in_trade()
        self._in_the_journal()
        self._with_counters()
        self._in_a_fight()
        self._on_a_scene()

    def fills(self, person, name, /, *args, query="", **typed):
        """Open a form, change some of it, and send it."""
        opened = person.client.get(f"{person.url(name, *args)}?{query}")
        person.does(name, *args, query=query, **Filled(opened.text).values | typed)

    def rename_accounts(self):
        """So that another world can be made beside this one."""
        for person in (self.rm, self.ana, self.ben):
            User.objects.filter(pk=person.member.user_id).update(username=f"{person.member} II")

    def open_the_site(self, outsider):
        host = User.objects.create_user("Hal", PASSWORD, is_host=True)
        Site.objects.update_or_create(defaults={"open_sign_up": True})
        self.clients = {"stranger": Client(), "outsider": outsider, "host": Client()}
        self.clients["host"].force_login(host)
        self.clients |= {name: getattr(self, name).client for name in ("ben", "ana", "rm")}
        for client in self.clients.values():
            client.raise_request_exception = False
        account = User.objects.create_user("Forgetful", PASSWORD)
        self.keys |= {"account": account.pk, "reset": default_token_generator.make_token(account)}
        self.keys["invitation"] = self.cast.campaign.invitation

    def url(self, route, **keys):
        keys = self.keys | keys
        args = [] if route.of_site else [self.rm.member.campaign_id]
        path = reverse(route.name, args=args + route.path.format_map(keys).split())
        return f"{path}?{route.query.format_map(keys)}"

    def client_for(self, allowed):
        """The last of these, which is the RM if they are among them."""
        return self.clients[max(allowed, key=list(self.clients).index)]

    def form_of(self, route):
        if (
            route.name not in ("campaign-export", "journal-export", "pack-export", "image", "pdf")
            and route.get
        ):
            opened = self.client_for(route.get).get(self.url(route), headers=HTMX)
            return Filled(opened.getvalue().decode(errors="replace"))
        return Filled("")

    def data(self, route, filled, **keys):
        given = {name: value.format_map(self.keys | keys) for name, value in route.data.items()}
        if route.name in ("portrait", "image-new", "creature-picture"):
            given["picture"] = picture()
        elif route.name == "character-import":
            given["file"] = SimpleUploadedFile("hero.json", export_character(self.hero))
        elif route.name == "catalogue-import":
            grid = Grid(["Name"], [Row(2, ["A feather"])])
            given["previewed"] = signing.dumps(grid, salt="characters.spreadsheets.views")
        return filled.values | given

    @cached_property
    def creature(self):
        return self.cast.campaign.items.filter(kind="creature").first().name

    def _between_fights(self):
        game, rm, ana, hero, keys = self.game, self.rm, self.ana, self.hero, self.keys
        campaign = self.cast.campaign
        rm.does("night-begin")
        keys["last_night"] = campaign.nights.get().key
        rm.does("night-end", keys["last_night"], recap="They set out.")
        rm.does("night-begin")
        keys["night"] = campaign.nights.filter(RUNNING).get().key
        year = campaign.created.year + 1
        rm.does("night-add", date=f"{year}-02-01T19:00", repeats="monthly")
        keys["planned"], keys["skipped"] = (
            each.key for each in campaign.nights.filter(PLANNED)[:2]
        )
        rm.does("night-call-off", keys["skipped"])
        rm.does("night-poll", time1=f"{year}-01-20T19:00")
        proposed = campaign.nights.get(standing="proposed")
        keys |= {"proposed": proposed.key, "starts": f"{proposed.date.timestamp():.0f}"}
        self.ben.does("calendar")
        keys["device"] = Browser().subscribe(ana).key
        keys["feed"] = campaign.feeds.get().token
        rm.does("item-new", "gear", name="A zither")  # Nothing uses it, so it can be removed.
        keys["item"] = campaign.items.get(name="A zither").key
        keys["hazard"] = campaign.items.filter(kind="hazard").first().key
        keys["creature_item"] = campaign.items.filter(kind="creature").first().key
        keys["npc"] = self.cast.add(rm, "The ferryman", self.other.sheet, npc=True).key
        ana.does(f"{game}-create", name="Unfinished")
        keys["draft"] = self.cast.named("Unfinished").key
        # As a ready character, the draft can be finished with one press.
        ready = campaign.items.filter(kind__in=["kit", "archetype"]).first()
        keys["concept"] = ready.data["key"] if ready else "archer"
        step = ["attributes"] if game == "terrisi" else []
        ana.does(f"{game}-draft", keys["draft"], *step, concept=keys["concept"])
        self.ben.does(f"{game}-create", name="Unbegun")
        self.bens = {"hero": self.other.key, "draft": self.cast.named("Unbegun").key}
        if game == "talishar":
            self.fills(ana, "sheet-add", hero, "powers")
            self.fills(ana, "talishar-train", hero)
        elif game == "talislanta":
            self.fills(rm, "talislanta-xp", amount=50, reason="A long road")
            self.fills(ana, "talislanta-learn", hero)
            [keys["study"]] = self.cast.sheet(hero).studies
            self.fills(ana, "talislanta-check", hero, verb="intent", intent="Listen at the door")
            keys["intent"] = campaign.calls.get().key
        else:
            self.fills(ana, "sheet-edit", hero, "gear", name="Black ring", curse=4)
            self.fills(rm, "sheet-edit", hero, "spells", name="Kindle", overrule="yes")
        self.fills(rm, "call", who=hero.key)
        keys["call"] = campaign.calls.last().key
        ana.does("say", text="Well met, at [[the inn]].")
        keys["message"] = self.cast.last.key
        ana.does("say", text="d20", to="private")
        keys["private_roll"] = self.cast.last.key
        self.fills(ana, f"{game}-check", hero)
        keys["check"] = self.cast.last.key

    def _in_trade(self):
        campaign = self.cast.campaign
        self.rm.does("give", item=campaign.items.get(name="Antidote").key, to=self.hero.key)
        if self.game == "talislanta":
            self.rm.does("give", item=campaign.items.get(name="Dazzle").key, to=self.hero.key)
        self.rm.does("shops", name="The tinker", kinds="gear")
        self.keys["shop"] = campaign.stores.get().key
        self.keys["loot"] = campaign.stores.create(status="loot", data={"type": "stash"}).key

    def _in_the_journal(self):
        ford = write(
            self.ana, "The ford", "It is deep.\n- [ ] Cross\n\n|d2|Eels|\n|-|-|\n|1-2|Yes|"
        )
        document = Document(ford.body)
        [(_, table)], [passage] = (each(document, document.tokens) for each in (tables, passages))
        self.rm.does("reminders", text="The tide turns.", amount=400)
        self.keys |= {"table_mark": table.mark, "passage_mark": passage.mark}
        self.keys["reminder"] = self.cast.campaign.reminders.get().key
        self.keys |= {"page": ford.key, "revision": ford.revisions.get().key}
        self.rm.does("property-new", name="Depth", kind="number", public="on")
        self.keys["property"] = self.cast.campaign.properties.get().key
        self.keys["image"] = upload(self.ana)
        clash = Version.of(ford, "The ford.md", Text("It is dry."), clash=Version.Clash.BASE)
        clash.save()
        self.keys["clash"] = clash.key
        pack = {"campaign": self.cast.campaign, "title": "The ford"}
        self.keys["recipe"] = Recipe.objects.create(chosen=["all:hazard"], **pack).key
        self.keys["delivery"] = Delivery.objects.create(entry=0, **pack).key

    def _with_counters(self):
        rm, campaign = self.rm, self.cast.campaign
        rm.does("sheet-add", self.hero, "counters", item="luck")
        self.ana.does("saved-roll-edit", self.hero, name="Guess", dice="2d6")
        rm.does("counter-new", name="Supplies", seen_by="holder")
        rm.does("challenge-new")
        self.keys["counter"] = campaign.shared_counters.get().key
        self.keys["challenge"] = campaign.challenges.get().key

    def _on_a_scene(self):
        for name in ("scene", "unshown"):
            self.rm.does("scene-new", name=name, columns=8, rows=6)
            self.keys[name] = self.cast.campaign.scenes.get(name=name).key
        self.rm.does("scene-show", self.keys["scene"])
        self.rm.does("token-new", self.keys["scene"], who=self.hero.key)
        self.keys["token"] = self.hero.tokens.get().key
        self.keys["stroke"] = self.hero.tokens.get().scene.strokes.get().key

    def _in_a_fight(self):
        self.rm.does("fight-new", name="Later")
        self.keys["prepared"] = self.cast.campaign.encounters.get().key
        self.rm.does("fight-new", creature=self.creature.lower(), verb="start")
        self.keys["fought"] = self.cast.fight.key
        self.rm.does("fight-end", self.keys["fought"])
        self.rm.does("fight-new", creature=self.creature.lower(), verb="start")
        self.keys |= {"fight": self.cast.fight.key, "foe": self.cast.named(self.creature).key}
        self.rm.does("round-new")
        for character in (self.keys["foe"], self.other):
            self.rm.does("combatant-move", self.keys["fight"], character, to="last")
        actions = GAMES[self.game].actions(self.cast.campaign.house, self.hero.sheet)
        self.keys["weapon"] = next(iter(actions))
        given = {"who": f"creature:{self.creature.lower()}", "player": self.ben.member.key}
        self.rm.does("companions", name="A pet", **given)
        self.keys["companion"] = self.cast.named("A pet").key


@contextmanager
def undone(client):
    """Whatever is done within, such as deleting the campaign or signing out, is taken back."""
    cookies = type(client.cookies)({name: c.value for name, c in client.cookies.items()})
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies = cookies


class Database:
    """Tells whether anything has been written to any table."""

    def __init__(self):
        # Postgres stores each new version of a row at a new `ctid`.
        # An export is a download, and yet it notes what went out.
        tables = set(connection.introspection.table_names()) - {Version._meta.db_table}
        rows = (f"(SELECT md5(array_agg(ctid ORDER BY ctid)::text) FROM {t})" for t in tables)
        self._query = f"SELECT {', '.join(rows)}"
        self._before = self._now()

    def is_unchanged(self):
        return self._now() == self._before

    def _now(self):
        with connection.cursor() as cursor:
            cursor.execute(self._query)
            return cursor.fetchone()
