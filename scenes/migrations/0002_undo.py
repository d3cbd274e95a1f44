import django.db.models.deletion
from django.db import migrations, models

import campaigns.models.tracked

# How a scene was before it was shown is not known, so a reset covers all of it.
COVER_ON_RESET = "UPDATE scenes_scene SET prepared = '{}' WHERE known"
DESCRIBE_STROKES = """
UPDATE scenes_stroke SET
    key = left(md5(id::text), 10),
    verb = CASE
        WHEN token_id IS NOT NULL THEN 'remove'
        WHEN drawn <> '' THEN 'draw'
        WHEN erased <> '[]' THEN 'erase'
        ELSE 'fog'
    END,
    tokens = CASE
        WHEN token_id IS NULL THEN '{}'
        ELSE jsonb_build_object(token_id, '{"removed": false}'::jsonb)
    END;
SET CONSTRAINTS ALL IMMEDIATE;
"""


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_facts"),
        ("scenes", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="stroke",
            name="by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.member",
            ),
        ),
        migrations.AddField(
            model_name="stroke",
            name="carried",
            field=models.JSONField(
                default=dict, help_text="By fight, the scene that it had before."
            ),
        ),
        migrations.AddField(
            model_name="stroke",
            name="key",
            field=models.CharField(default=campaigns.models.tracked.new_key, max_length=10),
        ),
        migrations.AddField(
            model_name="stroke",
            name="layout",
            field=models.JSONField(default=dict, help_text="The grid that it replaced."),
        ),
        migrations.AddField(
            model_name="stroke",
            name="tokens",
            field=models.JSONField(default=dict, help_text="A `scenes.token_changes.Before`."),
        ),
        migrations.AddField(
            model_name="stroke",
            name="verb",
            field=models.CharField(
                choices=[
                    ("reveal", "revealing an area"),
                    ("cover", "covering an area"),
                    ("fog", "changing the fog"),
                    ("draw", "drawing a line"),
                    ("erase", "erasing"),
                    ("grid", "changing the grid"),
                    ("add", "adding"),
                    ("move", "moving"),
                    ("change", "changing"),
                    ("hide", "hiding"),
                    ("show", "showing"),
                    ("remove", "removing"),
                    ("reset", "resetting the scene"),
                ],
                default="fog",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="token",
            name="sneaking",
            field=models.BooleanField(
                default=False,
                help_text="It was hidden in a fight, so its own player still sees it.",
            ),
        ),
        migrations.AddField(
            model_name="stroke",
            name="reset",
            field=models.JSONField(
                default=dict, help_text="All that resetting the scene replaced."
            ),
        ),
        migrations.AddField(
            model_name="scene",
            name="prepared",
            field=models.JSONField(help_text="Read and write it through `opening`.", null=True),
        ),
        migrations.RunSQL(COVER_ON_RESET, migrations.RunSQL.noop),
        migrations.RunSQL(DESCRIBE_STROKES, migrations.RunSQL.noop),
        migrations.RemoveField(
            model_name="stroke",
            name="token",
        ),
        migrations.CreateModel(
            name="Cue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.PositiveIntegerField(help_text="Its number.")),
                (
                    "tokens",
                    models.JSONField(default=dict, help_text="A `scenes.token_changes.Before`."),
                ),
                (
                    "was_known",
                    models.BooleanField(default=False, help_text="Of the scene that it showed."),
                ),
                (
                    "replaced",
                    models.CharField(
                        blank=True, help_text="The scene that was on the table.", max_length=10
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cues",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "shown",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scenes.scene",
                    ),
                ),
            ],
        ),
    ]
