from typing import Any

import django.contrib.postgres.fields
import django.contrib.postgres.search
from django.db import migrations, models

import campaigns.models.tracked
from transfer.upgrades.aliases_v2 import Aliases


def loosen_aliases(apps: Any, schema_editor: Any) -> None:
    page, link, revision = (apps.get_model("journal", n) for n in ("Page", "Link", "Revision"))
    aliased = page.objects.exclude(aliases=[]).order_by()
    # Keys are unique only within a campaign.
    for campaign in aliased.values_list("campaign", flat=True).distinct():
        pages = aliased.filter(campaign=campaign)
        earlier = revision.objects.filter(page__in=pages).values_list("page__key", "title")
        titles = [*pages.values_list("key", "title"), *earlier]
        aliases = Aliases(dict(pages.values_list("key", "aliases")), titles)
        for target, leaves in aliases.leaves.items():
            link.objects.filter(campaign=campaign, target=target, leaf__in=leaves).update(target="")
        revisions = revision.objects.filter(page__campaign=campaign).exclude(links={})
        for pk, links in revisions.values_list("pk", "links").iterator():
            if (kept := aliases.taken_from(links)) != links:
                revision.objects.filter(pk=pk).update(links=kept)


class Migration(migrations.Migration):
    dependencies = [
        ("journal", "0002_notebook"),
    ]

    operations = [
        migrations.AddField(
            model_name="page",
            name="day",
            field=models.IntegerField(
                blank=True, help_text="Its date, on the game clock.", null=True
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="author_aliases",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="author_tags",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), default=list, size=None
            ),
        ),
        migrations.AddField(
            model_name="page",
            name="author_terms",
            field=django.contrib.postgres.search.SearchVectorField(default=""),
        ),
        migrations.AddField(
            model_name="page",
            name="reader",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="The version that read it."
            ),
        ),
        # With room beside each row for its next version, an update that changes no indexed column
        # skips the indexes of words. Hiding or moving a folder is then many times quicker.
        migrations.RunSQL(
            "ALTER TABLE journal_page SET (fillfactor = 45)",
            "ALTER TABLE journal_page RESET (fillfactor)",
        ),
        migrations.CreateModel(
            name="WrittenRules",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=campaigns.models.tracked.new_key, max_length=10)),
                ("void", models.BooleanField(default=False)),
                ("text", models.TextField(blank=True, max_length=20000)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=models.CASCADE,
                        related_name="written_rules",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "written rules",
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "key"), name="writtenrules_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="SharedCounter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=campaigns.models.tracked.new_key, max_length=10)),
                ("void", models.BooleanField(default=False)),
                ("page", models.CharField(blank=True, help_text="Its key.", max_length=10)),
                ("data", models.JSONField(help_text="Read and write it through `counter`.")),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=models.CASCADE,
                        related_name="shared_counters",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "key"), name="sharedcounter_key")
                ],
            },
        ),
        migrations.AddField(
            model_name="page",
            name="character",
            field=models.CharField(blank=True, help_text="Its NPC's key.", max_length=10),
        ),
        migrations.AddField(model_name="page", name="fields", field=models.JSONField(default=dict)),
        migrations.AddField(
            model_name="page", name="secret_fields", field=models.JSONField(default=dict)
        ),
        migrations.AlterField(
            model_name="page",
            name="kind",
            field=models.CharField(
                choices=[
                    ("note", "Note"),
                    ("place", "Place"),
                    ("person", "Person"),
                    ("faction", "Faction"),
                    ("quest", "Quest"),
                ],
                default="note",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Property",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=campaigns.models.tracked.new_key, max_length=10)),
                ("name", models.CharField(max_length=60)),
                (
                    "field",
                    models.CharField(help_text="Its name in front matter, folded.", max_length=60),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("text", "Text"),
                            ("number", "Number"),
                            ("choice", "Choice"),
                            ("flag", "Yes or no"),
                            ("link", "Link"),
                        ],
                        default="text",
                        max_length=10,
                    ),
                ),
                (
                    "options",
                    models.JSONField(
                        blank=True, default=list, help_text="Of a choice, in their order."
                    ),
                ),
                (
                    "public",
                    models.BooleanField(
                        default=False, help_text="Whoever reads a page sees its value."
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="properties", to="campaigns.campaign"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "properties",
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "key"), name="property_key"),
                    models.UniqueConstraint(fields=("campaign", "field"), name="property_field"),
                ],
            },
        ),
        migrations.RunPython(loosen_aliases, migrations.RunPython.noop),
    ]
