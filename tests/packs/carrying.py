"""An adventure to pack, and carrying packs about as a browser does."""

import re
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.commands import execute
from campaigns.models import Campaign
from campaigns.viewer import Viewer
from characters.catalogue_edits import SaveItem
from characters.npcs import MakeNpc
from journal.counters import AddCounter
from journal.editing import CreatePage, Draft
from play.combat.combatants import Reinforcements
from play.combat.fights import PrepareFight
from play.trade.shops import CreateShop, EditShop
from rules.counters import Counter
from samples.founding import found_campaign
from scenes.tokens import AddPin, AddTokens
from tests.cast import Person, text_of
from tests.journal.desk import picture, upload

HIDDEN = re.compile(r'type="hidden" name="(upload|source|keys|linked)" value="([^"]*)"')


def send(person, command):
    return execute(Viewer(person.member), command).value


def campaign_of(person):
    return Campaign.objects.get(pk=person.member.campaign_id)


def elsewhere(person, game="talishar", name="Elsewhere", **options):
    """The same account, as the RM of a new campaign."""
    return Person(found_campaign(person.member.user, name, game, **options))


def page(person, title, body="", **more):
    return send(person, CreatePage(Draft(title, body=body, **{"audience": "secret"} | more)))


def item(person, name):
    return campaign_of(person).items.get(name=name)


def change(person, name, /, **values):
    row = item(person, name)
    return send(person, SaveItem(row.kind, values, row.key, copies=True))


def prepare(rm):
    """The Bell Tower: a boss, a trap, a map, a shop, an NPC and pages that link to them."""
    campaign = campaign_of(rm)
    send(rm, SaveItem("creature", {"name": "Bell warden", "description": "Tolls."}))
    send(rm, SaveItem("hazard", {"name": "Rotten stair"}))
    send(rm, SaveItem("gear", {"name": "Ear wax", "price": 3}))
    npc = send(rm, MakeNpc("The sexton", "creature", "bell warden"))
    joining = Reinforcements("bell warden", 2, others=[npc.key])
    fight = send(rm, PrepareFight(joining, "In the belfry"))
    rm.does("scene-new", name="The belfry", picture=picture((700, 700), colour="tan"))
    scene = campaign.scenes.get(name="The belfry")
    send(rm, AddTokens(scene.key, 350, 350, fight=fight.key))
    shop = send(rm, CreateShop("The chandler", 10))
    send(rm, EditShop(shop.key, wares=["gear:ear wax"], count=5))
    crypt = page(rm, "The crypt", "Cold.\n\nDark.\n\nBack to [[The tower]].", secret="A ghost.")
    links = "[[In the belfry]], [[Rotten stair]], [[The chandler]] and [[The crypt]]"
    tower = page(rm, "The tower", f"![A bell](image:{upload(rm)})\n\n{links}\n\n- [ ] Climb it")
    send(rm, AddCounter(Counter(name="Alarm", value=1, most=6), tower.key))
    send(rm, AddPin(scene.key, 60, 60, f"page:{crypt.key}"))
    return SimpleNamespace(npc=npc, fight=fight, scene=scene, shop=shop, crypt=crypt, tower=tower)


def packed(rm, *chosen, **about):
    keys = [getattr(each, "key", each) for each in chosen]
    saved = rm.does("pack-new", keys=keys, **{"title": "The Bell Tower", "version": "1"} | about)
    response = rm.client.get(saved.url)
    assert response.status_code == 200, text_of(response)
    return response.getvalue()


def parts(content):
    with ZipFile(BytesIO(content)) as file:
        return {name: file.read(name) for name in file.namelist()}


def previewed(rm, content):
    return rm.post("pack-import", file=SimpleUploadedFile("pack.zip", content))


def confirm(rm, preview, choices=()):
    """Press Import, after answering for the pieces in `choices`."""
    assert preview.status_code == 200, text_of(preview)
    answers = {f"choice-{getattr(piece, 'key', piece)}": to for piece, to in dict(choices).items()}
    return rm.post("pack-import", verb="import", **dict(HIDDEN.findall(preview.text)), **answers)


def bring(rm, content, choices=()):
    """Returns what the preview said."""
    preview = previewed(rm, content)
    done = confirm(rm, preview, choices)
    assert done.status_code == 302, text_of(done)
    return text_of(preview)
