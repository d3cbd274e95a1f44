from typing import Any

from django.db import migrations, models

from transfer.upgrades import entries_v2, revisions_v2

BATCH = 500
# Those whose changes raise their campaign's revision.
WATCHED = (
    "campaigns_member",
    "characters_character",
    "characters_item",
    "journal_reminder",
    "nights_night",
    "play_call",
    "play_encounter",
    "play_store",
)
# Rows that version 1 wrote, and that never changed since, gave their table no revision.
REVISE = """
    UPDATE campaigns_campaign SET revisions = jsonb_build_object(
        '{table}', (extract(epoch FROM created) * 1000000)::bigint
    ) || revisions
    WHERE id IN (SELECT campaign_id FROM {table})
"""
# As `campaigns.log.dependence.grounds`. Its cost is stated so that the planner never prefers
# working it out for every row to reading the index.
GROUNDS = r"""
    CREATE FUNCTION entry_grounds(reads text[], concerns varchar[], about bigint, changes jsonb)
    RETURNS text[] LANGUAGE plpgsql IMMUTABLE COST 10000 AS $$
    DECLARE
        grounds text[] := array_remove(reads || concerns::text[] || ('#' || about), NULL);
        change jsonb;
        place text;
    BEGIN
        FOR change IN SELECT jsonb_array_elements(changes) LOOP
            place := change ->> 'key';
            grounds := grounds || place;
            FOR step IN 0 .. jsonb_array_length(change -> 'path') - 1 LOOP
                place := place || E'\n' || (change -> 'path' ->> step);
                grounds := grounds || place;
            END LOOP;
            grounds := grounds || ('=' || place);
        END LOOP;
        RETURN grounds;
    END $$
"""
# The list of pending rows is short, since each search reads it whole.
GROUNDS_INDEX = """
    CREATE INDEX entry_grounds ON campaigns_entry
    USING gin (entry_grounds(reads, "cast", about_id, changes))
    WITH (gin_pending_list_limit = 64) WHERE undoable
"""


def upgrade_entries(apps: Any, schema_editor: Any) -> None:
    entries = apps.get_model("campaigns", "Entry").objects
    columns = ("facts", "result", "event")
    for campaign in apps.get_model("campaigns", "Campaign").objects.all():
        skills = entries_v2.skill_keys(
            campaign.items.order_by().values_list("kind", "data"),
            campaign.characters.order_by().values_list("data", flat=True).iterator(BATCH),
        )
        pending = []
        for entry in campaign.entries.only("campaign", "kind", "audience", *columns).iterator(
            BATCH
        ):
            new = entries_v2.upgraded(vars(entry), campaign.game, skills)
            if not new.items() <= vars(entry).items():
                vars(entry).update(new)
                pending.append(entry)
            if len(pending) == BATCH:
                entries.bulk_update(pending, columns)
                pending = []
        entries.bulk_update(pending, columns)


def add_first_revisions(apps: Any, schema_editor: Any) -> None:
    pages, links = (apps.get_model("journal", name).objects for name in ("Page", "Link"))
    for page in pages.filter(revisions=None).select_related("author").iterator(100):
        own = links.filter(campaign=page.campaign_id, source=page.key)
        row = vars(page) | {"author": page.author.key}
        first = revisions_v2.first(row, own.values_list("part", "name", "target"))
        page.revisions.create(editor=page.author, **first)


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_facts"),
        ("characters", "0002_names_in_order"),
        ("journal", "0002_notebook"),
        ("nights", "0001_initial"),
        ("play", "0002_stores"),
        ("search", "0001_indexes"),
    ]

    operations = [
        migrations.AddField(
            "campaign",
            "calendar",
            models.JSONField(blank=True, help_text="Null for plain days.", null=True),
        ),
        migrations.AddIndex(
            "entry", models.Index(fields=["campaign", "clock"], name="entry_clock")
        ),
        # Their indexes go with them. The search now has an index of the facts themselves.
        migrations.RemoveField("entry", "words"),
        migrations.RemoveField("entry", "secret_words"),
        migrations.RunSQL(
            [
                # Postgres alters no table that has deferred checks waiting.
                "SET CONSTRAINTS ALL IMMEDIATE",
                "ALTER TABLE campaigns_entry DISABLE TRIGGER USER",
                "ALTER TABLE campaigns_campaign DISABLE TRIGGER USER",
                *(REVISE.format(table=table) for table in WATCHED),
            ],
            migrations.RunSQL.noop,
        ),
        migrations.RunPython(upgrade_entries, migrations.RunPython.noop),
        migrations.RunPython(add_first_revisions, migrations.RunPython.noop),
        migrations.RunSQL(
            [
                "ALTER TABLE campaigns_entry ENABLE TRIGGER USER",
                "ALTER TABLE campaigns_campaign ENABLE TRIGGER USER",
            ],
            migrations.RunSQL.noop,
        ),
        migrations.RunSQL([GROUNDS, GROUNDS_INDEX], "DROP FUNCTION entry_grounds CASCADE"),
    ]
