"""Tables to measure. One is set up by commands, and the rest are copies of its rows."""

from collections.abc import Sequence
from copy import copy
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone
from django.utils.crypto import get_random_string

from accounts.models import User
from campaigns.commands import Command, execute
from campaigns.models import Audience, Campaign, Entry, Member, new_key
from campaigns.viewer import Viewer
from characters.models import Character, Item
from games.talishar import sample as talishar
from journal.editing import CreatePage, Draft
from journal.pages import PinPage
from play import effects
from play.combat import rounds
from play.models import Encounter
from play.table import TableState
from rules.talishar import arms
from samples.stage import Stage
from scenes.lifecycle import CreateBlankScene, ShowScene
from scenes.models import Token
from scenes.tokens import AddPin, AddTokens, SetFightScene
from scenes.tools import PaintFog

PARTY = [*talishar.PARTY, talishar.PARTY[0]._replace(name="Hild")]
FOES = {"Goblin": 5}
TOKENS = 60

RowT = TypeVar("RowT", bound=Model)


class Seat(NamedTuple):
    session: str
    character: str  # Its key. The RM has none.


class Seeded(NamedTuple):
    """An RM and five players, at the start of a fight's first round."""

    campaign_id: int
    fight: str
    cursor: str
    length: int
    seats: list[Seat]  # The RM's first.
    attacks: dict[str, str]  # Each combatant's usual one.


def first_table() -> Campaign:
    return _fighting(PARTY, FOES)


def crowded_table(players: int, creatures: int) -> Campaign:
    """Everyone in its fight bears an effect."""
    party = [PARTY[n % len(PARTY)]._replace(name=f"Hero {n + 1}") for n in range(players)]
    return _fighting(party, {"Goblin": creatures}, "blessed")


def show_map(campaign: Campaign) -> Campaign:
    """Show a scene that is half in fog, with `TOKENS` on it. One is a pin to a pinned page."""
    rm = Viewer(campaign.members.get(is_rm=True))

    def send(command: Command) -> Any:
        return execute(rm, command).value

    page = send(CreatePage(Draft(title="The camp", body="Smoke.", audience=Audience.PUBLIC)))
    send(PinPage(page.key))
    scene = send(CreateBlankScene("The camp", 30, 20))
    send(PaintFog(scene.key, True, x=0, y=0, width=scene.width, height=scene.height * 0.6))
    send(ShowScene(scene.key))
    send(SetFightScene(campaign.fight, scene.key))
    send(AddPin(scene.key, 0, 0, f"page:{page.key}"))
    for number in range(scene.tokens.count(), TOKENS):
        x, y = (number * 211 % side for side in (scene.width, scene.height))
        send(AddTokens(scene.key, x, y, label=f"Marker {number}"))
    return Campaign.objects.get(pk=campaign.pk)


def _fighting(party: Sequence[talishar.Hero], foes: dict[str, int], effect: str = "") -> Campaign:
    rm, *players = _users(1 + len(party))
    stage = Stage("talishar", talishar.NAME, rm, players)
    for player, hero in zip(stage.players, party, strict=True):
        talishar.create_hero(stage, player, hero)
    stage.begin("The goblin camp", foes)
    if effect:
        everyone = TableState(stage.campaign).fighting().fight.order
        stage.send(stage.rm, effects.LayEffect(everyone, effect))
    stage.send(stage.rm, rounds.NewRound())
    return stage.campaign


@transaction.atomic
def copies(model: Campaign, count: int) -> list[Seeded]:
    """Keys need differ only within a campaign, so each copy keeps the model's."""
    members, characters = list(model.members.all()), list(model.characters.all())
    entries = list(model.entries.order_by("number"))
    others: list[Any] = [*model.items.all(), *model.encounters.all()]
    pages, scenes = list(model.pages.all()), list(model.scenes.all())
    tokens = list(Token.objects.filter(scene__in=scenes))
    played = {character.player_id: character.key for character in characters}
    attacks = {character.key: arms.declared(character.sheet, "") for character in characters}
    cursor, tables = entries[-1].key, []
    for _ in range(count):
        [campaign] = _insert([_copy(model, invitation=None)])
        users, there = _users(len(members)), {"campaign": campaign}
        pairs = list(zip(members, users, strict=True))
        seated = _insert([_copy(member, user=user, **there) for member, user in pairs])
        twin: dict[int | None, Member] = {m.pk: s for m, s in zip(members, seated, strict=True)}
        cast = _insert([_copy(c, player=twin.get(c.player_id), **there) for c in characters])
        double: dict[int | None, Character] = dict(
            zip((c.pk for c in characters), cast, strict=True)
        )
        _insert([_copy(page, author=twin[page.author_id], **there) for page in pages])
        for scene in _insert([_copy(scene, **there) for scene in scenes]):
            _insert([_copy(t, scene=scene, character=double.get(t.character_id)) for t in tokens])
        _insert([_copy(e, author=twin[e.author_id], **there) for e in entries])
        for kind in (Item, Encounter):
            _insert([_copy(row, **there) for row in others if isinstance(row, kind)])
        sessions = _insert([_session(user) for user in users])
        seats = [Seat(s.pk, played.get(m.pk, "")) for s, m in zip(sessions, members, strict=True)]
        tables.append(Seeded(campaign.pk, model.fight, cursor, model.length, seats, attacks))
    return tables


def lengthen(played: Seeded, table: Seeded, length: int) -> Seeded:
    """Fill a table's log to `length` by repeating what has been `played` at another."""
    columns = (
        'kind, at, clock, audience, readers, "cast", facts, changes, undoable, imported, '
        "shown, rollers, fight, event, result, reads, affects"
    )
    with connection.cursor() as cursor:
        # Building 100,000 rows in Python would take a tenth of the whole run.
        cursor.execute(
            f"""
            WITH played AS (
                SELECT e.*, twin.id AS twin,
                    row_number() OVER (ORDER BY number) - 1 AS place, count(*) OVER () AS total
                FROM campaigns_entry e
                JOIN campaigns_member author ON author.id = e.author_id
                JOIN campaigns_member twin ON twin.key = author.key AND twin.campaign_id = %(to)s
                WHERE e.campaign_id = %(from)s AND number > %(seeded)s
            )
            INSERT INTO campaigns_entry (campaign_id, number, key, author_id, {columns})
            SELECT %(to)s, n, translate(lpad(n::text, 10, 'k'), '01', 'ab'), twin, {columns}
            FROM generate_series(%(start)s + 1, %(end)s::int) n
            JOIN played ON place = n %% (SELECT max(total) FROM played)
            ORDER BY n
            """,
            {"to": table.campaign_id, "from": played.campaign_id}
            | {"seeded": played.length, "start": table.length, "end": length},
        )
    Campaign.objects.filter(pk=table.campaign_id).update(length=length)
    last = Entry.objects.get(campaign_id=table.campaign_id, number=length)
    return table._replace(cursor=last.key, length=length)


def settle() -> None:
    """Do now what Postgres would otherwise do, after so many inserts, while we measure."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")


def logged_since(table: Seeded) -> list[str]:
    entries = Entry.objects.filter(campaign_id=table.campaign_id, number__gt=table.length)
    return list(entries.order_by("number").values_list("key", flat=True))


def _users(count: int) -> list[User]:
    return _insert([User(username=new_key(), password=make_password(None)) for _ in range(count)])


def _session(user: User) -> Session:
    """What signing in would store."""
    data = {
        auth.SESSION_KEY: str(user.pk),
        auth.BACKEND_SESSION_KEY: settings.AUTHENTICATION_BACKENDS[-1],
        auth.HASH_SESSION_KEY: user.get_session_auth_hash(),
    }
    expiry = timezone.now() + timedelta(days=1)
    return Session(get_random_string(32), SessionStore().encode(data), expiry)


def _copy(row: RowT, **fields: Any) -> RowT:
    twin = copy(row)
    for name, value in {"pk": None, **fields}.items():
        setattr(twin, name, value)
    return twin


def _insert(rows: Sequence[RowT]) -> list[RowT]:
    return type(rows[0])._base_manager.bulk_create(rows) if rows else []
