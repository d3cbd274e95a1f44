from typing import Any

import django.contrib.postgres.fields
import django.utils.timezone
from django.db import migrations, models

import campaigns.models.entry
import common.ordering
from transfer.upgrades import entries_v1

BATCH = 500
FILLED = (*entries_v1.COLUMNS, "secret_words")


def read_version_1(apps: Any, schema_editor: Any) -> None:
    """Fill the new columns. Nothing that an entry already held is changed."""
    entries = apps.get_model("campaigns", "Entry").objects
    schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")
    schema_editor.execute("ALTER TABLE campaigns_entry DISABLE TRIGGER entry_never_changes")
    for campaign in apps.get_model("campaigns", "Campaign").objects.all():
        people = campaign.characters.order_by().values_list("key", "name", "player__key")
        members = dict(campaign.members.order_by().values_list("pk", "key"))
        rms = set(campaign.members.order_by().filter(is_rm=True).values_list("key", flat=True))
        reader = entries_v1.Reader({key: entries_v1.Person(*rest) for key, *rest in people}, rms)
        pending: list[Any] = []
        for entry in campaign.entries.order_by("number").iterator(BATCH):
            about = None
            if entry.about_id or len(pending) >= BATCH:
                entries.bulk_update(pending, FILLED)
                pending = []
            if entry.about_id:
                about = entries.values("facts", *entries_v1.COLUMNS).get(pk=entry.about_id)
            row = vars(entry) | {"author": members[entry.author_id]}
            vars(entry).update(reader.read(row, about))
            secret = (part for part in entry.facts.get("parts", ()) if part.get("seen_by") == "rm")
            entry.secret_words = "\n".join(part["text"] for part in secret if "text" in part)
            pending.append(entry)
        entries.bulk_update(pending, FILLED)
    schema_editor.execute("ALTER TABLE campaigns_entry ENABLE TRIGGER entry_never_changes")


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
        ("characters", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="scene",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AlterModelOptions(
            name="member",
            options={"ordering": ["-is_rm", common.ordering.InOrder("name")]},
        ),
        migrations.AddField(
            model_name="campaign",
            name="edition",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("digest", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "status",
                    models.PositiveSmallIntegerField(
                        help_text="Null while it is worked on.", null=True
                    ),
                ),
                ("headers", models.JSONField(default=dict)),
                ("body", models.BinaryField(default=bytes)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="entry",
            name="entry_once",
        ),
        migrations.RemoveField(
            model_name="entry",
            name="once",
        ),
        migrations.AddField(
            model_name="entry",
            name="affects",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="event",
            field=models.JSONField(default=dict, help_text="Read it through `happened`."),
        ),
        migrations.AddField(
            model_name="entry",
            name="fight",
            field=models.CharField(blank=True, help_text="The one that was on.", max_length=10),
        ),
        migrations.AddField(
            model_name="entry",
            name="reads",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="result",
            field=models.JSONField(
                help_text="The report to count in its place. A ruling's is for the entry that it is about.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="rollers",
            field=models.JSONField(
                default=dict, help_text="By character, the member whose luck it was."
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="secret_words",
            field=models.TextField(default="", help_text="What is for the RM alone, likewise."),
        ),
        migrations.AddField(
            model_name="entry",
            name="shown",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(max_length=10), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="claimed_from",
            field=models.CharField(blank=True, help_text="Whose seat it was.", max_length=80),
        ),
        migrations.AlterField(
            model_name="entry",
            name="facts",
            field=models.JSONField(help_text="Read it through `report`."),
        ),
        migrations.AlterField(
            model_name="entry",
            name="kind",
            field=models.SlugField(
                choices=campaigns.models.entry.kind_choices, db_index=False, max_length=20
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("fight", ""), _negated=True),
                fields=["campaign", "fight"],
                name="entry_fight",
            ),
        ),
        migrations.AlterField(
            model_name="entry",
            name="about",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=models.DO_NOTHING,
                related_name="sequels",
                to="campaigns.entry",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("about__isnull", False)), fields=["about"], name="entry_about"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("undoable", True)),
                fields=["campaign", "number"],
                name="entry_undoable",
            ),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="players_edit_numbers",
            field=models.BooleanField(
                default=True,
                help_text="Every edit is logged. They may always edit a character's name and notes.",
                verbose_name="Players edit their own numbers",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="revision",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="campaign",
            name="revisions",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.RunSQL(
            # Three to a page. Most entries are just past the size at which Postgres compresses.
            "ALTER TABLE campaigns_entry SET (toast_tuple_target = 2700)",
            "ALTER TABLE campaigns_entry RESET (toast_tuple_target)",
        ),
        migrations.RunPython(read_version_1, migrations.RunPython.noop),
    ]
