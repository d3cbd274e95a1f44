import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import campaigns.models.tracked


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0003_one_format"),
    ]

    operations = [
        migrations.CreateModel(
            name="Arrival",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("delivery", models.CharField(help_text="Its key.", max_length=10)),
                ("kind", models.SlugField(db_index=False, max_length=20)),
                ("source", models.CharField(help_text="Its key in the pack.", max_length=10)),
                ("target", models.CharField(help_text="Its key here.", max_length=10)),
                ("offered", models.JSONField(help_text="The piece, as the pack had it.")),
                (
                    "unrelated",
                    models.BooleanField(default=False, help_text="The RM kept a namesake instead."),
                ),
                (
                    "written",
                    models.CharField(
                        blank=True, help_text="Its fingerprint, if stored.", max_length=64
                    ),
                ),
                (
                    "replaced",
                    models.JSONField(
                        default=dict, help_text="The piece that was here before, if any."
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=campaigns.models.tracked.new_key, max_length=10)),
                ("title", models.CharField(max_length=80)),
                ("author", models.CharField(blank=True, max_length=80)),
                ("licence", models.CharField(blank=True, max_length=200)),
                ("version", models.CharField(blank=True, max_length=20)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entry",
                    models.PositiveIntegerField(
                        help_text="The log's length once it had been written."
                    ),
                ),
                ("summary", models.CharField(max_length=400)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "key"), name="delivery_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="Recipe",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=campaigns.models.tracked.new_key, max_length=10)),
                ("title", models.CharField(max_length=80)),
                ("author", models.CharField(blank=True, max_length=80)),
                ("licence", models.CharField(blank=True, max_length=200)),
                ("version", models.CharField(blank=True, max_length=20)),
                (
                    "chosen",
                    models.JSONField(
                        default=list, help_text="Keys, and groups such as `all:pages`."
                    ),
                ),
                (
                    "linked",
                    models.BooleanField(
                        default=False, help_text="With the pages that they link to."
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "key"), name="recipe_key")
                ],
            },
        ),
    ]
