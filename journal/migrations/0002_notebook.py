from typing import Any

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models
from django.utils.crypto import get_random_string

import campaigns.models.tracked
from transfer.upgrades.pages_v2 import indexing


def index_what_is_written(apps: Any, schema_editor: Any) -> None:
    page, night, link = (apps.get_model("journal", name) for name in ("Page", "Night", "Link"))
    for each in page.objects.iterator(100):
        indexing.derive(each)
        each.save()
    indexing.add_links(link, page.objects.all(), night.objects.all())
    written = apps.get_model("campaigns", "Campaign").objects.exclude(pages=None)
    written.update(edition=get_random_string(10, "abcdefghijkmnpqrstuvwxyz23456789"))
    # Postgres alters no table that has checks waiting.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_facts"),
        ("journal", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Reminder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=campaigns.models.tracked.new_key, max_length=10)),
                ("void", models.BooleanField(default=False)),
                ("text", models.CharField(max_length=200)),
                ("due", models.PositiveBigIntegerField(help_text="On the game clock.")),
                ("page", models.CharField(blank=True, help_text="Its key.", max_length=10)),
                (
                    "status",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("due", "Due"), ("done", "Done")],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reminders",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["due", "id"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "key"), name="reminder_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(help_text="The key of a page or a night.", max_length=10),
                ),
                (
                    "part",
                    models.CharField(
                        choices=[("body", "Body"), ("secret", "Secret"), ("veiled", "Veiled")],
                        default="body",
                        max_length=10,
                    ),
                ),
                ("name", models.TextField(help_text="Folded.")),
                ("leaf", models.CharField(blank=True, max_length=120)),
                (
                    "target",
                    models.CharField(
                        blank=True,
                        help_text="As `kind:key`. While blank, it goes by its name.",
                        max_length=40,
                    ),
                ),
                ("folder", models.TextField(blank=True)),
                ("writer", models.CharField(blank=True, max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=campaigns.models.tracked.new_key, max_length=10)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("title", models.CharField(max_length=200)),
                ("body", models.TextField(blank=True, max_length=150000)),
                ("secret", models.TextField(blank=True, max_length=150000)),
                (
                    "links",
                    models.JSONField(
                        default=dict, help_text="For each part, what its names meant then."
                    ),
                ),
                ("public", models.BooleanField(default=False)),
                ("readers", models.JSONField(default=list)),
                (
                    "quiet",
                    models.BooleanField(
                        default=False, help_text="It changed nothing that readers see."
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AlterModelOptions(
            name="page",
            options={"ordering": ["order", "id"]},
        ),
        migrations.AddField(
            model_name="image",
            name="checksum",
            field=models.CharField(blank=True, help_text="Of the file that it was.", max_length=64),
        ),
        migrations.AddField(
            model_name="image",
            name="path",
            field=models.CharField(
                blank=True, help_text="In the vault that it came from.", max_length=500
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="aliases",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="aside_writers",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="page",
            name="deleted",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="page",
            name="folder",
            field=models.CharField(blank=True, help_text="As `Places/North`.", max_length=400),
        ),
        migrations.AddField(
            model_name="page",
            name="kept",
            field=models.BooleanField(
                default=False, help_text="Deleted by a player, but the RM's still."
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="leaves",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="opening",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="page",
            name="order",
            field=models.TextField(db_collation="C", default=""),
        ),
        migrations.AddField(
            model_name="page",
            name="origin",
            field=models.CharField(blank=True, help_text="Its file in a vault.", max_length=700),
        ),
        migrations.AddField(
            model_name="page",
            name="pinned",
            field=models.BooleanField(
                default=False, help_text="Among the RM's tools at the table."
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="secret_opening",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="page",
            name="secret_tags",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="secret_terms",
            field=django.contrib.postgres.search.SearchVectorField(default=""),
        ),
        migrations.AddField(
            model_name="page",
            name="secret_words",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="page",
            name="state",
            field=models.CharField(
                choices=[("open", "Open"), ("done", "Done"), ("failed", "Failed")],
                default="open",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="steps",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="page",
            name="steps_done",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="page",
            name="tags",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="terms",
            field=django.contrib.postgres.search.SearchVectorField(default=""),
        ),
        migrations.AddField(
            model_name="page",
            name="words",
            field=models.TextField(default=""),
        ),
        migrations.AlterField(
            model_name="page",
            name="body",
            field=models.TextField(blank=True, help_text="Markdown.", max_length=150000),
        ),
        migrations.AlterField(
            model_name="page",
            name="secret",
            field=models.TextField(blank=True, help_text="The RM's part.", max_length=150000),
        ),
        migrations.AlterField(
            model_name="page",
            name="title",
            field=models.CharField(max_length=200),
        ),
        migrations.AddIndex(
            model_name="page",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["leaves"], name="page_leaves"
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["terms"], name="page_terms"
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["secret_terms"], name="page_secret_terms"
            ),
        ),
        migrations.AddField(
            model_name="link",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="links",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="editor",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="revisions",
                to="campaigns.member",
            ),
        ),
        migrations.AddField(
            model_name="revision",
            name="page",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="revisions",
                to="journal.page",
            ),
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(fields=["campaign", "source"], name="link_source"),
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(fields=["campaign", "target"], name="link_target"),
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(fields=["campaign", "leaf"], name="link_leaf"),
        ),
        migrations.RunPython(index_what_is_written, migrations.RunPython.noop),
        # The nights app takes this table over.
        migrations.AlterModelTable("Night", "nights_night"),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Night")]),
    ]
