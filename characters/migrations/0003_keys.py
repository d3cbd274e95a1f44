from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from django.db import migrations, models

from transfer.upgrades import abilities_v2, changes_v2, ranks_v2, shops_v2, things_v2

BATCH = 500
Row = dict[str, Any]


def upgrade_things(apps: Any, schema_editor: Any) -> None:
    for campaign in apps.get_model("campaigns", "Campaign").objects.all():
        _upgrade(campaign)
        _upgrade_abilities(campaign)
        _upgrade_shops(campaign)


def _upgrade(campaign: Any) -> None:
    listed = campaign.items.filter(void=False).order_by("pk").values("kind", "data")
    characters = things_v2.Characters(listed)
    # Nothing vouches for an imported entry, so no undo or ruling ever reads it.
    entries = campaign.entries.filter(imported=False).order_by("number")
    log = changes_v2.Log(
        campaign.game,
        entries.values_list("key", "changes").iterator(BATCH),
        chain(
            _labelled(campaign.characters, "data"),
            _labelled(campaign.stores, "data"),
            _labelled(campaign.calls, "ask"),
        ),
    )
    _rewrite(entries, log.entry, "key", "changes")
    _rewrite(campaign.items, things_v2.item, "kind", "data")
    _rewrite(campaign.items, partial(ranks_v2.item, campaign.game), "kind", "data")
    _rewrite(campaign.characters, characters.upgraded, "data", "choices")
    _rewrite(campaign.stores, things_v2.store, "data")
    _rewrite(campaign.calls, partial(things_v2.call, campaign.game), "ask")


def _upgrade_abilities(campaign: Any) -> None:
    catalogue = abilities_v2.Catalogue(campaign.game, campaign.items.values("kind", "data"))
    character = partial(abilities_v2.character, campaign.game)
    _rewrite(campaign.items, catalogue.item, "kind", "data")
    _rewrite(campaign.characters, character, "key", "kind", "data")
    _rewrite(campaign.stores, partial(abilities_v2.store, campaign.game), "data")


def _upgrade_shops(campaign: Any) -> None:
    items = list(campaign.items.order_by("pk").values("kind", "data", "secret", "void"))
    stock = shops_v2.Stock(items)
    entries = campaign.entries.filter(imported=False, changes__contains=[{"model": "play.store"}])
    _rewrite(entries, stock.entry, "changes")
    _rewrite(campaign.stores, stock.store, "data")
    for market in shops_v2.markets(campaign.game, items):
        campaign.stores.create(**market)


def _labelled(rows: Any, field: str) -> Iterator[tuple[str, Row]]:
    for row in rows.order_by().values("key", field).iterator(BATCH):
        yield rows.model._meta.label_lower, row


def _rewrite(rows: Any, upgraded: Callable[[Row], Row], *fields: str) -> None:
    for old in rows.order_by().values("pk", *fields).iterator(BATCH):
        if changed := {name: new for name, new in upgraded(old).items() if new != old[name]}:
            rows.filter(pk=old["pk"]).update(**changed)


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0003_one_format"),
        ("characters", "0002_names_in_order"),
        ("play", "0002_stores"),
    ]

    operations = [
        migrations.RunSQL(
            [
                # Postgres alters no table that has deferred checks waiting.
                "SET CONSTRAINTS ALL IMMEDIATE",
                "ALTER TABLE campaigns_entry DISABLE TRIGGER USER",
            ],
            migrations.RunSQL.noop,
        ),
        migrations.RunPython(upgrade_things, migrations.RunPython.noop),
        migrations.RunSQL(
            "ALTER TABLE campaigns_entry ENABLE TRIGGER USER", migrations.RunSQL.noop
        ),
        migrations.AlterField(
            model_name="character",
            name="kind",
            field=models.CharField(
                choices=[
                    ("player", "Player's character"),
                    ("companion", "Companion"),
                    ("npc", "NPC"),
                    ("creature", "Creature"),
                ],
                default="player",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="companion_notes",
            field=models.TextField(
                blank=True,
                help_text="What a companion's player reads and writes. Its `notes` stay the RM's.",
                max_length=20000,
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="joined",
            field=models.PositiveIntegerField(
                default=0, help_text="The log's length when it became a companion, or else 0."
            ),
        ),
        migrations.RemoveConstraint(
            model_name="character", name="only_players_characters_have_players"
        ),
        migrations.AddConstraint(
            model_name="character",
            constraint=models.CheckConstraint(
                condition=models.Q(kind="player")
                | models.Q(kind="companion", borrower=None)
                | models.Q(player=None, borrower=None),
                name="only_the_party_has_players",
            ),
        ),
    ]
