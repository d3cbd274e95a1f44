from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models

import campaigns.models.tracked
from transfer.upgrades.to_version_3 import EVERY_CALL_OBJECTION


def waive_all(apps: Any, schema_editor: Any) -> None:
    apps.get_model("play", "Call").objects.filter(overruled=True).update(
        waived=EVERY_CALL_OBJECTION
    )
    # Postgres alters no table that has checks waiting for the commit.
    schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("play", "0002_stores")]

    operations = [
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=campaigns.models.tracked.new_key, max_length=10)),
                ("void", models.BooleanField(default=False)),
                ("data", models.JSONField(help_text="Read and write it through `terms`.")),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="challenges", to="campaigns.campaign"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "key"), name="challenge_key")
                ],
            },
        ),
        migrations.AddField(
            model_name="call",
            name="waived",
            field=ArrayField(
                models.CharField(max_length=30),
                default=list,
                help_text="The codes of the objections that the RM overruled in asking for it.",
            ),
        ),
        migrations.AddField(
            model_name="encounter",
            name="plan",
            field=models.CharField(
                blank=True, help_text="The prepared fight of which it is a run.", max_length=10
            ),
        ),
        migrations.AddField(
            model_name="encounter",
            name="runs",
            field=models.PositiveIntegerField(
                default=0, help_text="How often a plan has been started."
            ),
        ),
        migrations.AddField(
            model_name="call",
            name="challenge",
            field=models.CharField(
                blank=True, help_text="The key of the challenge that it counts in.", max_length=10
            ),
        ),
        migrations.RunPython(waive_all, migrations.RunPython.noop),
        migrations.RemoveField(model_name="call", name="overruled"),
    ]
